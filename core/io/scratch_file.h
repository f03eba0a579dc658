// A file in a private temporary folder, for a library or a program that can only write to a path.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <ostream>
#include <string>

namespace railyard {

class ScratchFile {
public:
    explicit ScratchFile(const std::string& name);
    ~ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;

    std::string path() const { return path_.string(); }
    void copyTo(std::ostream& out) const;

private:
    std::filesystem::path path_;
};

} // namespace railyard
