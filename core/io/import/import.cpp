#include "core/io/import/import.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/io/import/ib_dump.h"
#include "core/io/import/readers.h"

namespace railyard {

Imported importText(std::string_view text, const ImportOptions& options, const Catalog& catalog) {
    struct Format {
        std::string id;
        bool (*recognises)(std::string_view);
        Survey (*read)(std::string_view, const Catalog&);
    };
    static const std::vector<Format> table = {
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
    fail("this is neither ibnetdiscover's output nor a cable list with the columns A-Node, A-Port, Z-Node and Z-Port");
}

Imported importFile(const std::filesystem::path& path, const ImportOptions& options, const Catalog& catalog) {
    return within(path.string(), [&] { return importText(decodeText(readFile(path)), options, catalog); });
}

} // namespace railyard
