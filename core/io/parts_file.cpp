#include "core/io/parts_file.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/catalog/calibration.h"
#include "core/catalog/part_json.h"
#include "core/io/files.h"

#include <nlohmann/json.hpp>

#include <set>

namespace railyard {

void checkOwnParts(const std::vector<Part>& parts, const Catalog& catalog) {
    const Catalog joined = catalog.with(parts);
    std::set<std::string> ids;
    for (const Part& part : parts) {
        within(fmt::format("part '{}'", part.id), [&] {
            if (builtInCatalog().findPart(part.id) != nullptr) {
                fail("a built-in part has this id; choose another");
            }
            if (!ids.insert(part.id).second) {
                fail("the id is used twice");
            }
            if (part.plain) {
                fail("only built-in parts are plain");
            }
            if (part.kind == PartKind::Nic && !part.nic().transport.empty()) {
                entryWithId(builtInCalibration().transports, "transport", part.nic().transport);
            }
            if (part.kind != PartKind::Server) {
                return;
            }
            if (!part.server().gpu.generation.empty()) {
                builtInCalibration().checkGeneration(part.server().gpu.generation);
            }
            for (const NicSlot& slot : part.server().slots) {
                if (!slot.nic.empty() && joined.part(slot.nic, PartKind::Nic).id != slot.nic) {
                    fail("write the id '{}' in small letters", slot.nic);
                }
            }
        });
    }
}

std::vector<Part> readParts(std::string_view text, const Catalog& catalog) {
    const Json json = parseJson(text);
    if (!json.contains("parts")) {
        fail("this is not a file of parts: it has no list named 'parts'");
    }
    checkKeys(json, {"parts"});
    std::vector<Part> parts;
    for (const Json& entry : arrayField(json, "parts")) {
        if (std::ssize(parts) == limits::ownParts) {
            fail("a file holds at most {}", counted(limits::ownParts, "part"));
        }
        parts.push_back(within(fmt::format("entry {}", parts.size() + 1), [&] { return partFromJson(entry); }));
    }
    checkOwnParts(parts, catalog);
    return parts;
}

std::vector<Part> loadParts(const std::filesystem::path& path, const Catalog& catalog) {
    return within(path.string(), [&] { return readParts(decodeText(readFile(path)), catalog); });
}

void addToParts(const std::filesystem::path& path, const Part& part, const Catalog& catalog) {
    std::vector<Part> parts = within(path.string(), [&] {
        const std::string old = stampOf(path).empty() ? std::string() : readFileToAmend(path);
        return old.empty() ? std::vector<Part>() : readParts(decodeText(old), catalog);
    });
    std::erase_if(parts, [&](const Part& own) { return own.id == part.id; });
    parts.push_back(part);
    saveParts(path, parts);
}

void saveParts(const std::filesystem::path& path, const std::vector<Part>& parts) {
    Json json = {{"parts", Json::array()}};
    for (const Part& part : parts) {
        json["parts"].push_back(partToJson(part));
    }
    within(path.string(), [&] { writeFileAtomically(path, [&](std::ostream& out) { out << json.dump(2) << '\n'; }); });
}

} // namespace railyard
