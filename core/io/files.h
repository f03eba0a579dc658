// Reading and writing whole files. Errors name the cause; callers add the file's name with `within`.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace railyard {

/// The file's bytes, within the limit on size.
std::string readFile(const std::filesystem::path& path);

/// UTF-8 from UTF-8, from UTF-16 with a byte-order mark, or failing those from Windows-1252. Refuses binary data.
std::string decodeText(std::string bytes);

/// Writes a temporary file beside `path` and renames it, so a failure leaves the old file as it was.
void writeFileAtomically(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

} // namespace railyard
