#include "core/io/scratch_file.h"

#include "core/base/error.h"

#include <fstream>
#include <random>

namespace railyard {

namespace fs = std::filesystem;

ScratchFile::ScratchFile(const std::string& name) {
    std::error_code error;
    std::random_device random;
    const fs::path folder = fs::temp_directory_path(error) / fmt::format("railyard-{:08x}{:08x}", random(), random());
    if (error || !fs::create_directory(folder, error)) {
        fail("no temporary folder can be made ({})", error.message());
    }
    fs::permissions(folder, fs::perms::owner_all, error);
    path_ = folder / name;
}

ScratchFile::~ScratchFile() {
    std::error_code ignored;
    fs::remove_all(path_.parent_path(), ignored);
}

void ScratchFile::copyTo(std::ostream& out) const {
    const std::ifstream file(path_, std::ios::binary);
    if (!file) {
        fail("the temporary file cannot be read back");
    }
    out << file.rdbuf();
}

} // namespace railyard
