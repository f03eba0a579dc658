#include "core/io/import/import.h"

#include "core/base/error.h"
#include "core/io/design_file.h"
#include "core/io/files.h"
#include "core/io/import/ib_dump.h"
#include "core/io/import/readers.h"

#include <fstream>

namespace railyard {

Imported importText(std::string_view text, const ImportOptions& options, const Catalog& catalog) {
    struct Format {
        std::string id;
        bool (*recognises)(std::string_view);
        Survey (*read)(std::string_view, const Catalog&);
    };
    static const std::vector<Format> table = {
        {"containerlab", looksLikeContainerlab, readContainerlab},
        {"dot", looksLikeDot, readDot},
        {"cables", looksLikeCableList, readCableList},
        {"ibnetdiscover", looksLikeIbDump, readIbnetdiscover},
        {"ibsim", looksLikeIbDump, readIbnetdiscover},
    };
    std::vector<std::string> known;
    for (const Format& format : table) {
        if (options.format.empty() ? format.recognises(text) : format.id == options.format) {
            Imported imported = assembleDesign(format.read(text, catalog), options, catalog);
            imported.format = format.id;
            return imported;
        }
        known.push_back(format.id);
    }
    if (!options.format.empty()) {
        failUnknown("format", options.format, known);
    }
    fail("this is neither ibnetdiscover's output, DOT, a containerlab topology nor a cable list with columns such as "
         "A-Node, A-Port, Z-Node and Z-Port");
}

Imported importFile(const std::filesystem::path& path, const ImportOptions& options, const Catalog& catalog) {
    return within(path.string(), [&] {
        std::string bytes = readFile(path);
        if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
            fail("this is a workbook or an archive; open it, and save the list of cables as CSV");
        }
        return importText(decodeText(std::move(bytes)), options, catalog);
    });
}

bool isDesignFile(const std::filesystem::path& path) {
    if (lowercased(path.filename().string()).ends_with(".railyard")) {
        return true;
    }
    // What is read from a pipe cannot be read again.
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
        return false;
    }
    std::string start(64, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return trimmed(start).starts_with('{');
}

Imported loadOrImport(const std::filesystem::path& path, const Catalog& catalog) {
    if (isDesignFile(path)) {
        return {.design = loadDesign(path)};
    }
    return importFile(path, {}, catalog);
}

} // namespace railyard
