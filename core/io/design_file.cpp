// Reading a design. Nothing in the file is trusted.
#include "core/io/design_file.h"

#include "core/base/limits.h"
#include "core/catalog/part_json.h"
#include "core/catalog/prices_json.h"
#include "core/io/files.h"
#include "core/io/hall_json.h"
#include "core/io/proposal_json.h"
#include "core/model/spellings.h"
#include "core/model/tenants.h"

#include <nlohmann/json.hpp>

#include <set>

namespace railyard {
namespace {

/// Reads only as far as the format's name and version, which Railyard writes first.
void checkHeader(std::string_view text) {
    struct Found {};
    Json header = Json::object();
    try {
        parseJson(text, [&](int depth, const std::string& key, const Json& value) {
            if (depth == 1 && (key == "format" || key == "version")) {
                header[key] = value;
            }
            if (header.size() == 2) {
                throw Found();
            }
            return depth == 2;
        });
    } catch (const Found&) {
        // The rest is for the reader of this version.
    }
    if (header["format"] != "railyard") {
        fail(R"(this is not a Railyard design: it lacks "format": "railyard")");
    }
    if (const int version = integerField(header, "version", 1, 1'000'000); version > designFormatVersion) {
        fail("this design is in format {}, from a newer Railyard; this one reads up to format {}", version,
             designFormatVersion);
    }
}

const Json& tuple(const Json& value, std::size_t least, std::size_t most, std::string_view shape) {
    if (!value.is_array() || value.size() < least || value.size() > most) {
        fail("expected {}, not {}", shape, excerpt(value.dump()));
    }
    return value;
}

int asId(const Json& value) {
    return asInteger(value, "id", 1, limits::largestId);
}

double healthOf(const Json& object) {
    const double health = object.contains("health") ? numberField(object, "health", 0, 1) : 1;
    return health == 0 ? 0 : std::max(health, limits::leastHealth);
}

IbAddress readAddress(const Json& json) {
    tuple(json, 3, 3, "[port, GUID, LID]");
    const std::string guid = asText(json[1], "GUID");
    const std::optional<std::uint64_t> number = toGuid(guid);
    if (!number) {
        fail("'{}' is not a GUID", excerpt(guid));
    }
    return {asText(json[0], "port"), *number, asInteger(json[2], "LID", 0, limits::largestLid)};
}

Position positionOf(const Json& object) {
    const Json& at = tuple(field(object, "at"), 2, 2, "[x, y]");
    const auto coordinate = [](const Json& value) {
        return asNumber(value, "at", -limits::coordinate, limits::coordinate);
    };
    return {coordinate(at[0]), coordinate(at[1])};
}

std::vector<DeviceId> devicesOf(const Json& object) {
    std::set<DeviceId> ids;
    for (const Json& id : arrayField(object, "devices")) {
        ids.insert({asId(id)});
    }
    return {ids.begin(), ids.end()};
}

void readDevice(Design& design, const Json& json) {
    checkKeys(json, {"id", "name", "part", "at", "nics", "health", "nvlink_domain", "mtu", "gpudirect", "rack", "tier",
                     "infiniband", "assigned"});
    Device device{.id = {asId(field(json, "id"))},
                  .name = std::string(trimmed(textField(json, "name"))),
                  .part = textField(json, "part"),
                  .health = healthOf(json)};
    if (json.contains("nvlink_domain")) {
        device.domain = integerField(json, "nvlink_domain", 1, limits::largestId);
    }
    if (json.contains("mtu")) {
        device.mtu = integerField(json, "mtu", limits::leastMtu, limits::largestMtu);
    }
    device.gpuDirect = !json.contains("gpudirect") || flagField(json, "gpudirect");
    if (json.contains("at")) {
        device.position = positionOf(json);
    }
    if (json.contains("rack")) {
        const Json& place = tuple(json["rack"], 3, 3, "[row, rack, unit]");
        device.mount = Mount{{asInteger(place[0], "row", 1, limits::rackRows) - 1,
                              asInteger(place[1], "rack", 1, limits::racksPerRow) - 1},
                             asInteger(place[2], "unit", 1, limits::rackUnits)};
    }
    if (json.contains("nics")) {
        for (const Json& entry : arrayField(json, "nics")) {
            const Json& fitting = tuple(entry, 2, 2, "[port, NIC]");
            device.fittings.push_back({asText(fitting[0], "port"), asText(fitting[1], "NIC")});
        }
    }
    if (json.contains("tier")) {
        device.tier = statedTiers.parse(textField(json, "tier"));
    }
    if (json.contains("infiniband")) {
        std::ranges::transform(arrayField(json, "infiniband"), std::back_inserter(device.addresses), readAddress);
    }
    if (json.contains("assigned")) {
        for (const Json& entry : arrayField(json, "assigned")) {
            const Json& pair = tuple(entry, 2, 2, "[port, address]");
            checkText(device.assigned[asText(pair[0], "port")] = asText(pair[1], "address"), limits::nameBytes);
        }
    }
    if (design.devices().find(device.id) != nullptr) {
        fail("the id {} is used twice", device.id.value);
    }
    if (design.devices().size() == limits::devices) {
        fail("a design holds at most {}", counted(limits::devices, "device"));
    }
    design.put(std::move(device));
}

void readLink(Design& design, const Json& json) {
    tuple(json, 6, 7, "[id, device, port, device, port, Gb/s]");
    Link link{.id = {asId(json[0])},
              .a = {{asId(json[1])}, asText(json[2], "port")},
              .z = {{asId(json[3])}, asText(json[4], "port")},
              .speed = Bandwidth::fromGbps(asNumber(json[5], "Gb/s", limits::slowestGbps, limits::fastestGbps))};
    if (json.size() == 7) {
        checkKeys(json[6], {"network", "health"});
        link.network =
            json[6].contains("network") ? networkRoles.parse(textField(json[6], "network")) : NetworkRole::Gpu;
        link.health = healthOf(json[6]);
    }
    if (design.links().find(link.id) != nullptr) {
        fail("the id {} is used twice", link.id.value);
    }
    if (design.links().size() == limits::links) {
        fail("a design holds at most {}", counted(limits::links, "link"));
    }
    design.put(std::move(link));
}

void readPart(Design& design, const Json& json) {
    Part part = partFromJson(json);
    if (design.parts().contains(part.id)) {
        fail("the id '{}' is used twice", excerpt(part.id));
    }
    design.put(std::move(part));
}

void readWaiver(Design& design, const Json& json) {
    checkKeys(json, {"rule", "network", "reason", "devices"});
    Waiver waiver{.rule = textField(json, "rule"),
                  .network = networkRoles.parse(textField(json, "network")),
                  .devices = devicesOf(json),
                  .reason = textField(json, "reason")};
    within("the reason", [&] { checkText(waiver.reason, limits::reasonBytes); });
    design.settings.waivers.push_back(std::move(waiver));
}

void readNote(Design& design, const Json& json) {
    Note note{.id = {asId(field(json, "id"))},
              .kind = noteKinds.parse(textField(json, "kind")),
              .text = textField(json, "text")};
    if (note.kind == NoteKind::Group) {
        checkKeys(json, {"id", "kind", "text", "devices"});
        note.devices = devicesOf(json);
        if (note.devices.empty()) {
            fail("a group needs some devices");
        }
    } else if (note.kind == NoteKind::Region) {
        checkKeys(json, {"id", "kind", "text", "at", "width", "height"});
        note.height = numberField(json, "height", 1, limits::coordinate);
    } else {
        checkKeys(json, {"id", "kind", "text", "at", "width"});
    }
    if (note.kind != NoteKind::Group) {
        note.at = positionOf(json);
        note.width = numberField(json, "width", 1, limits::coordinate);
    }
    if (design.notes().find(note.id) != nullptr) {
        fail("the id {} is used twice", note.id.value);
    }
    if (design.notes().size() == limits::notes) {
        fail("a design holds at most {}", counted(limits::notes, "note"));
    }
    design.put(std::move(note));
}

std::map<std::string, std::string> optionsOf(const Json& json) {
    if (!field(json, "options").is_object()) {
        fail("'options' must be an object");
    }
    std::map<std::string, std::string> options;
    for (const auto& [option, value] : json["options"].items()) {
        options[option] = asText(value, option);
    }
    return options;
}

void readCorrection(Design& design, const Json& json) {
    checkKeys(json, {"workload", "work", "latency", "source"});
    const Correction correction{textField(json, "workload"), numberField(json, "work", 0.2, 5),
                                numberField(json, "latency", 0.2, 5), textField(json, "source")};
    checkText(correction.source, limits::noteBytes);
    if ((correction.workload != "collectives" && correction.workload != "training") || correction.source.empty() ||
        !design.settings.correctionOf(correction.workload).source.empty()) {
        fail("a design has at most one correction for collectives and one for training, each with its source");
    }
    design.settings.corrections.push_back(correction);
}

OptionsConsidered readConsidered(const Json& json) {
    checkKeys(json, {"summary", "rows"});
    OptionsConsidered considered{textField(json, "summary")};
    checkText(considered.summary, limits::noteBytes);
    const Json& rows = arrayField(json, "rows");
    checkRange("the number of rows", static_cast<double>(rows.size()), 1, 100);
    for (const Json& row : rows) {
        if (!row.is_array() || row.empty() || row.size() != rows.front().size() || row.size() > 12) {
            fail("each row is a list of the same number of texts, from 1 to 12");
        }
        std::vector<std::string>& cells = considered.rows.emplace_back();
        for (const Json& cell : row) {
            checkText(cells.emplace_back(asText(cell, "a cell")), limits::noteBytes);
        }
    }
    return considered;
}

void readTenant(Design& design, const Json& json) {
    checkKeys(json, {"name", "number", "colour", "devices", "quota", "borrow"});
    checkRange("the number of tenants", static_cast<double>(design.settings.tenants.size() + 1), 0, limits::tenants);
    design.settings.tenants.push_back({textField(json, "name"), integerField(json, "colour", 1, tenantColours) - 1,
                                       devicesOf(json), integerField(json, "quota", 0, limits::devices),
                                       integerField(json, "borrow", 0, limits::devices),
                                       integerField(json, "number", 1, limits::tenants)});
}

void readScenario(Design& design, const Json& json) {
    checkKeys(json, {"name", "workload", "options"});
    Scenario scenario{textField(json, "name"), textField(json, "workload"), optionsOf(json)};
    checkScenarioText(scenario);
    std::vector<Scenario>& saved = design.settings.scenarios;
    if (std::ranges::any_of(
            saved, [&](const Scenario& other) { return lowercased(other.name) == lowercased(scenario.name); })) {
        fail("the name '{}' is used twice", excerpt(scenario.name));
    }
    if (std::ssize(saved) == limits::scenarios) {
        fail("a design holds at most {}", counted(limits::scenarios, "scenario"));
    }
    saved.push_back(std::move(scenario));
}

Room readRoom(const Json& json) {
    checkKeys(json, {"servers", "topology", "options"});
    Room room{integerField(json, "servers", 1, limits::devices), textField(json, "topology"), optionsOf(json)};
    checkScenarioText({"room", room.topology, room.options});
    return room;
}

void readSettings(Settings& settings, const Json& json) {
    const Json& targets = field(json, "targets");
    checkKeys(targets, {"oversubscription", "upper_oversubscription"});
    settings.targetRatio = numberField(targets, "oversubscription", 1e-4, 1e4);
    if (targets.contains("upper_oversubscription")) {
        settings.upperTargetRatio = numberField(targets, "upper_oversubscription", 1e-4, 1e4);
    }
    settings.sharp = flagField(json, "sharp");
    if (json.contains("hall")) {
        settings.hall = within("'hall'", [&] { return hallFromJson(json["hall"]); });
    }
    if (json.contains("proposal")) {
        settings.proposal = within("'proposal'", [&] { return proposalFromJson(json["proposal"]); });
    }
    if (json.contains("room")) {
        settings.room = within("'room'", [&] { return readRoom(json["room"]); });
    }
    if (json.contains("site")) {
        checkKeys(json["site"], {"options"});
        settings.site = within("'site'", [&] { return optionsOf(json["site"]); });
        checkScenarioText({"site", "site", settings.site});
    }
    if (json.contains("prices")) {
        settings.prices = within("'prices'", [&] { return pricesFromJson(json["prices"]); });
    }
}

Design readBody(std::string_view text, const Context& context) {
    static const std::map<std::string, void (*)(Design&, const Json&)> lists = {
        {"parts", readPart}, {"devices", readDevice},     {"links", readLink},     {"waivers", readWaiver},
        {"notes", readNote}, {"scenarios", readScenario}, {"tenants", readTenant}, {"corrections", readCorrection}};
    Design design;
    std::map<std::string, int> counts;
    const auto lines = static_cast<double>(std::ranges::count(text, '\n'));
    double entries = 0;
    // Each entry of a list is read into the design as it ends, and dropped from the tree.
    const Json rest = parseJson(text, [&](int depth, const std::string& key, const Json& value) {
        const auto list = lists.find(key);
        if (depth != 2 || list == lists.end()) {
            return false;
        }
        context.throwIfStopped();
        context.report(++entries / lines);
        const int entry = ++counts[key];
        try {
            list->second(design, value);
        } catch (const Error& error) {
            fail("entry {} of '{}': {}", entry, key, error.what());
        }
        return true;
    });
    checkKeys(rest, {"format", "version", "targets", "sharp", "hall", "proposal", "room", "prices", "waivers", "notes",
                     "scenarios", "corrections", "considered", "tenants", "site", "parts", "devices", "links"});
    for (const auto& known : lists) {
        if (rest.contains(known.first) || known.first == "parts" || known.first == "devices" ||
            known.first == "links") {
            arrayField(rest, known.first.c_str());
        }
    }
    readSettings(design.settings, rest);
    if (rest.contains("considered")) {
        design.settings.considered = within("considered", [&] { return readConsidered(rest["considered"]); });
    }
    return design;
}

} // namespace

Design readDesign(std::string_view text, const Context& context) {
    checkHeader(text);
    Design design = readBody(text, context);
    validate(design);
    checkTenants(design);
    return design;
}

Design loadDesign(const std::filesystem::path& path, const Context& context) {
    return within(path.string(), [&] { return readDesign(decodeText(readFile(path)), context); });
}

} // namespace railyard
