// Writing a file so that nothing is lost: neither the old file, nor an input, nor another writer's work.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/scratch_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ostream>

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

namespace railyard {
namespace {

namespace fs = std::filesystem;

void checkWritten(bool succeeded) {
    if (!succeeded) {
        fail("cannot be written ({})", lastSystemError());
    }
}

/// Hands a stream's bytes to a C file. It keeps the first of them, and the cause of the first failure.
class FileSink : public std::streambuf {
public:
    explicit FileSink(std::FILE* file) : file_(file) {}

    /// Returns the first bytes.
    std::string fill(const std::function<void(std::ostream&)>& write) {
        checkWritten(file_ != nullptr);
        std::ostream out(this);
        write(out);
        errno = cause_;
        checkWritten(cause_ == 0 && out && std::fflush(file_) == 0);
        return start_;
    }

private:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override {
        constexpr std::streamsize kept = 64;
        start_.append(bytes, std::min(count, kept - std::ssize(start_)));
        if (cause_ == 0 && std::fwrite(bytes, 1, count, file_) != static_cast<std::size_t>(count)) {
            cause_ = errno;
        }
        return cause_ == 0 ? count : 0;
    }

    int_type overflow(int_type letter) override {
        const char byte = traits_type::to_char_type(letter);
        return xsputn(&byte, 1) == 1 ? letter : traits_type::eof();
    }

    std::FILE* file_;
    std::string start_;
    int cause_ = 0;
};

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

bool namesDescriptor(const fs::path& path) {
    return isSameFile(path.parent_path(), "/dev/fd") && toNumber(path.filename().string());
}

/// Follows symbolic links to their end, which need not exist, or as far as one of the program's descriptors.
fs::path endOfLinks(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code error;
    for (int links = 0; !namesDescriptor(path) && fs::is_symlink(path, error); ++links) {
        if (links == mostLinks) {
            fail("is a loop of symbolic links");
        }
        path = path.parent_path() / fs::read_symlink(path, error);
    }
    return path;
}

/// A copy of a descriptor writes where the shell has left off, so `>>` appends.
OpenFile openDescriptor(int descriptor) {
    OpenFile file(::fdopen(::dup(descriptor), "wb"), std::fclose);
    if (file && descriptor == STDOUT_FILENO) {
        ::dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return file;
}

/// Opens the file that has the path now, and holds off other writers until it is closed. Null if there is no file.
OpenFile lockFile(const fs::path& path) {
    while (true) {
        const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor < 0) {
            checkWritten(errno == ENOENT);
            return {nullptr, std::fclose};
        }
        OpenFile file(::fdopen(descriptor, "wb"), std::fclose);
        // A file system that has no locks must still take a save.
        [[maybe_unused]] const int locked = ::lockf(descriptor, F_LOCK, 0);
        struct stat held {};
        struct stat named {};
        checkWritten(::fstat(descriptor, &held) == 0);
        // The writer that had the lock may have put another file in this one's place.
        if (::stat(path.c_str(), &named) == 0 && named.st_ino == held.st_ino) {
            return file;
        }
    }
}

/// Gives a new file the old one's owner, group and permissions, as far as this user may.
void copyAccess(int from, int to) {
    struct stat old {};
    checkWritten(::fstat(from, &old) == 0);
    mode_t mode = old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    if (::fchown(to, old.st_uid, old.st_gid) != 0 && ::fchown(to, -1, old.st_gid) != 0) {
        // The file has another group now, which gets no more than everyone had.
        ::fchmod(to, mode & (~S_IRWXG | (mode & S_IRWXO) << 3U));
        return;
    }
#ifdef __linux__
    constexpr const char* accessList = "system.posix_acl_access";
    std::string entries(XATTR_SIZE_MAX, '\0');
    const ssize_t size = ::fgetxattr(from, accessList, entries.data(), entries.size());
    size > 0 ? ::fsetxattr(to, accessList, entries.data(), size, 0) : ::fremovexattr(to, accessList);
#endif
    ::fchmod(to, mode);
}

void checkSources(std::vector<SourceFile> sources, const fs::path& target, bool writesDesign) {
    std::ranges::copy(filesRead(), std::back_inserter(sources));
    for (const SourceFile& source : sources) {
        if (source.stamp.empty() || !isSameFile(source.path, target)) {
            continue;
        }
        if (!source.isAmended && !(source.isDesign && writesDesign)) {
            fail("is also an input, which this output would destroy; write to another file");
        }
        if (source.stamp != stampOf(target)) {
            fail("another program has changed it since it was read, so nothing was written; try again");
        }
    }
}

std::string replaceFile(const fs::path& target, const std::function<void(std::ostream&)>& write,
                        const std::vector<SourceFile>& sources) {
    using enum fs::perms;
    constexpr fs::perms anyWrite = owner_write | group_write | others_write;
    std::error_code error;
    const fs::file_status status = fs::status(target, error);
    const bool isNew = !fs::exists(status);
    // The system would let root write a file that is read-only for everyone.
    if (!isNew && ((status.permissions() & anyWrite) == none || ::access(target.c_str(), W_OK) != 0)) {
        fail("is read-only");
    }
    const ScratchFile temporary(target.parent_path(), "tmp",
                                isNew ? anyWrite | owner_read | group_read | others_read
                                      : status.permissions() & owner_all);
    const std::string start = FileSink(temporary.stream()).fill(write);
    // Without this, a power cut soon after the rename could leave an empty file.
    checkWritten(::fsync(::fileno(temporary.stream())) == 0 || errno == EINVAL);

    const OpenFile old = lockFile(target);
    checkSources(sources, target, holdsDesign(start));
    if (old) {
        copyAccess(::fileno(old.get()), ::fileno(temporary.stream()));
    }
    std::string stamp = stampOf(temporary.path());
    checkWritten(std::rename(temporary.path().c_str(), target.c_str()) == 0);
    return stamp;
}

} // namespace

std::string writeFileAtomically(const fs::path& path, const std::function<void(std::ostream&)>& write,
                                const std::vector<SourceFile>& sources) {
    const fs::path target = path == "-" ? "/dev/fd/1" : endOfLinks(path);
    const bool isDescriptor = path == "-" || namesDescriptor(target);
    std::error_code ignored;
    if (!isDescriptor && (!fs::exists(path, ignored) || fs::is_regular_file(path, ignored))) {
        return replaceFile(target, write, sources);
    }
    // A pipe or a terminal has no old content to keep, and must not be replaced by a file.
    checkSources(sources, target, false);
    OpenFile file = isDescriptor ? openDescriptor(std::atoi(target.filename().c_str()))
                                 : OpenFile(std::fopen(path.c_str(), "wb"), std::fclose);
    FileSink(file.get()).fill(write);
    checkWritten(std::fclose(file.release()) == 0);
    return {};
}

} // namespace railyard
