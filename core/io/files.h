// Reading and writing whole files. Errors name the cause; callers add the file's name with `within`.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

namespace railyard {

/// The file's bytes, within the limit on size.
std::string readFile(const std::filesystem::path& path);

/// The same, for a file that will be written again with what it holds now, and more.
std::string readFileToAmend(const std::filesystem::path& path);

/// The regular files of a folder but for hidden ones, in the natural order of their names. Errors begin with its path.
std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder);

/// UTF-8 from UTF-8, from UTF-16 with a byte-order mark, or failing those from Windows-1252. Refuses binary data.
std::string decodeText(std::string bytes);

/// The stamp differs once the file has been written again. It is empty if there is no regular file.
std::string stampOf(const std::filesystem::path& path);
/// Whether the bytes, or the first of them, say that they are a design.
bool holdsDesign(std::string_view bytes);
/// The cause that `errno` names.
std::string lastSystemError();

/// A file that an output is made from, as it was when it was read.
struct SourceFile {
    std::filesystem::path path;
    std::string stamp;
    bool isDesign = false;
    bool isAmended = false;
};

/// A program that does one job calls this first. From then on, `filesRead` has the latest reading of each file.
void rememberFilesRead();
std::vector<SourceFile> filesRead();

/// Writes a temporary file beside `path` and renames it, so a failure leaves the old file as it was. Links are
/// followed, and permissions, owner and group are kept. Returns the new file's stamp.
///
/// One of the `sources`, or of `filesRead`, is replaced only if it was read to be amended or both it and the output are
/// designs, and only if nobody has changed it since.
///
/// A pipe, a device or a name such as /dev/stdout is written as it is. The path "-" is standard output, and whatever
/// else the program prints there goes to standard error from then on.
std::string writeFileAtomically(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write,
                                const std::vector<SourceFile>& sources = {});

} // namespace railyard
