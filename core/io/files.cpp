#include "core/io/files.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <sys/stat.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <ranges>

namespace railyard {
namespace {

namespace fs = std::filesystem;

/// What `filesRead` gives.
struct ReadingLog {
    std::mutex mutex;
    bool isKept = false;
    std::vector<SourceFile> files;
};

ReadingLog& readingLog() {
    static ReadingLog log;
    return log;
}

void logReading(const fs::path& path, const std::string& stamp, std::string_view bytes) {
    ReadingLog& log = readingLog();
    const std::scoped_lock lock(log.mutex);
    if (log.isKept) {
        std::erase_if(log.files, [&](const SourceFile& file) { return file.path == path; });
        log.files.push_back({path, stamp, holdsDesign(bytes)});
    }
}

} // namespace

std::string lastSystemError() {
    return errno == 0 ? "unknown error" : std::generic_category().message(errno);
}

std::string stampOf(const fs::path& path) {
    std::error_code error;
    const auto time = fs::last_write_time(path, error).time_since_epoch().count();
    struct stat status {};
    if (::stat(path.string().c_str(), &status) != 0 || !fs::is_regular_file(path, error)) {
        return {};
    }
    // Each save makes a new inode, which tells two saves apart where the file system's clock is coarse.
    return fmt::format("{} {} {}", status.st_size, time, status.st_ino);
}

bool holdsDesign(std::string_view bytes) {
    constexpr std::string_view mark = R"("format":"railyard")";
    // This passes over spaces, a byte-order mark and the zeros of UTF-16.
    auto letters = bytes | std::views::filter([](unsigned char byte) { return byte > ' ' && byte < 0x7F; });
    return !letters.empty() && letters.front() == '{' && !std::ranges::search(letters, mark).empty();
}

void rememberFilesRead() {
    const std::scoped_lock lock(readingLog().mutex);
    readingLog().isKept = true;
}

std::vector<SourceFile> filesRead() {
    const std::scoped_lock lock(readingLog().mutex);
    return readingLog().files;
}

std::string readFile(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        fail("is a folder, not a file");
    }
    // The stamp is taken first, so that it is never newer than the bytes.
    const std::string stamp = stampOf(path);
    errno = 0;
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        fail("cannot be read ({})", lastSystemError());
    }
    const auto checkSize = [](std::uintmax_t size) {
        if (size > limits::fileBytes) {
            fail("is larger than the limit of {} MiB", limits::fileBytes >> 20U);
        }
    };
    std::string bytes;
    if (const std::uintmax_t size = fs::file_size(path, ignored); !ignored) {
        checkSize(size);
        bytes.reserve(size);
    }
    std::array<char, 1 << 16> block{};
    while (file.read(block.data(), block.size()) || file.gcount() > 0) {
        checkSize(bytes.size() + file.gcount());
        bytes.append(block.data(), file.gcount());
    }
    if (file.bad()) {
        fail("cannot be read ({})", lastSystemError());
    }
    logReading(path, stamp, bytes);
    return bytes;
}

std::string readFileToAmend(const fs::path& path) {
    std::string bytes = readFile(path);
    const std::scoped_lock lock(readingLog().mutex);
    for (SourceFile& file : readingLog().files) {
        file.isAmended = file.isAmended || file.path == path;
    }
    return bytes;
}

std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> paths;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (std::error_code ignored;
            entry.is_regular_file(ignored) && !entry.path().filename().string().starts_with('.')) {
            paths.push_back(entry.path());
        }
    }
    if (error) {
        fail("{}: cannot be read as a folder: {}", folder.string(), error.message());
    }
    std::ranges::sort(paths, naturalLess, [](const std::filesystem::path& path) { return path.string(); });
    return paths;
}

std::string decodeText(std::string bytes) {
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        fail("this is a workbook or an archive; save it as CSV or unpack it first");
    }
    if (bytes.starts_with("\x1F\x8B")) {
        fail("this file is compressed with gzip; unpack it first");
    }
    // ICU's detector of character sets is not used, since it takes English in UTF-8 with a few other letters for
    // Latin-1.
    UErrorCode status = U_ZERO_ERROR;
    const int size = static_cast<int>(bytes.size());
    int mark = 0;
    const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
    if (marked != nullptr || !isValidUtf8(bytes)) {
        const icu::UnicodeString text(bytes.data() + mark, size - mark, marked != nullptr ? marked : "windows-1252");
        bytes.clear();
        text.toUTF8String(bytes);
    }
    if (bytes.ends_with('\x1A')) {
        bytes.pop_back(); // The end-of-file mark of DOS.
    }
    if (bytes.find('\0') != std::string::npos) {
        fail("this is binary data, not text");
    }
    if (trimmed(bytes).empty()) {
        fail("the file is empty");
    }
    return bytes;
}

} // namespace railyard
