// Writing a design, in an order that never varies.
#include "core/catalog/part_json.h"
#include "core/catalog/prices_json.h"
#include "core/io/design_file.h"
#include "core/io/files.h"
#include "core/io/hall_json.h"
#include "core/io/proposal_json.h"
#include "core/model/spellings.h"

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include <sstream>

namespace railyard {
namespace {

Json toJson(const std::pair<const std::string, Part>& entry) {
    return partToJson(entry.second);
}

Json toJson(const Device& device) {
    Json json = {{"id", device.id.value}, {"name", device.name}, {"part", device.part}};
    if (device.position) {
        json["at"] = {jsonNumber(device.position->x), jsonNumber(device.position->y)};
    }
    for (const Fitting& fitting : device.fittings) {
        json["nics"].push_back(Json::array({fitting.port, fitting.nic}));
    }
    if (device.health != 1) {
        json["health"] = jsonNumber(device.health);
    }
    if (device.domain != 0) {
        json["nvlink_domain"] = device.domain;
    }
    if (device.mtu != 0) {
        json["mtu"] = device.mtu;
    }
    if (!device.gpuDirect) {
        json["gpudirect"] = false;
    }
    if (device.mount) {
        json["rack"] = {device.mount->rack.row + 1, device.mount->rack.column + 1, device.mount->unit};
    }
    if (device.tier != StatedTier::Inferred) {
        json["tier"] = statedTiers.of(device.tier);
    }
    for (const IbAddress& address : device.addresses) {
        json["infiniband"].push_back(Json::array({address.port, formatGuid(address.guid), address.lid}));
    }
    for (const auto& [port, address] : device.assigned) {
        json["assigned"].push_back(Json::array({port, address}));
    }
    return json;
}

Json toJson(const Tenant& own) {
    Json json = {{"name", own.name},   {"number", own.number}, {"colour", own.colour + 1},
                 {"quota", own.quota}, {"borrow", own.borrow}, {"devices", Json::array()}};
    for (const DeviceId id : own.servers) {
        json["devices"].push_back(id.value);
    }
    return json;
}

Json toJson(const Waiver& waiver) {
    Json json = {{"rule", waiver.rule},
                 {"network", networkRoles.of(waiver.network)},
                 {"reason", waiver.reason},
                 {"devices", Json::array()}};
    for (const DeviceId id : waiver.devices) {
        json["devices"].push_back(id.value);
    }
    return json;
}

Json toJson(const Correction& own) {
    return {{"workload", own.workload}, {"work", own.work}, {"latency", own.latency}, {"source", own.source}};
}

Json toJson(const Scenario& scenario) {
    return {{"name", scenario.name}, {"workload", scenario.workload}, {"options", scenario.options}};
}

Json toJson(const Note& note) {
    Json json = {{"id", note.id.value}, {"kind", noteKinds.of(note.kind)}, {"text", note.text}};
    for (const DeviceId id : note.devices) {
        json["devices"].push_back(id.value);
    }
    if (note.kind != NoteKind::Group) {
        json["at"] = {jsonNumber(note.at.x), jsonNumber(note.at.y)};
        json["width"] = jsonNumber(note.width);
    }
    if (note.kind == NoteKind::Region) {
        json["height"] = jsonNumber(note.height);
    }
    return json;
}

Json toJson(const Link& link) {
    Json json = Json::array({link.id.value, link.a.device.value, link.a.port, link.z.device.value, link.z.port,
                             jsonNumber(link.speed.gbps())});
    if (link.network != NetworkRole::Gpu) {
        json[6]["network"] = networkRoles.of(link.network);
    }
    if (link.health != 1) {
        json[6]["health"] = jsonNumber(link.health);
    }
    return json;
}

template <class Entries>
void writeList(std::ostream& out, const char* key, const Entries& entries) {
    out << ",\n\"" << key << "\": [";
    const char* separator = "\n";
    for (const auto& entry : entries) {
        out << std::exchange(separator, ",\n") << toJson(entry).dump();
    }
    out << "\n]";
}

} // namespace

void writeDesign(std::ostream& out, const Design& design) {
    const Settings& settings = design.settings;
    Json targets = {{"oversubscription", jsonNumber(settings.targetRatio)}};
    if (settings.upperTargetRatio) {
        targets["upper_oversubscription"] = jsonNumber(*settings.upperTargetRatio);
    }
    out << "{\n\"format\": \"railyard\",\n\"version\": " << designFormatVersion << ",\n\"targets\": " << targets.dump();
    if (settings.sharp) {
        out << ",\n\"sharp\": true";
    }
    if (settings.hall != Hall()) {
        out << ",\n\"hall\": " << hallToJson(settings.hall).dump();
    }
    if (settings.proposal != Proposal()) {
        out << ",\n\"proposal\": " << proposalToJson(settings.proposal).dump();
    }
    if (const std::optional<Room>& room = settings.room) {
        out << ",\n\"room\": "
            << Json{{"servers", room->servers}, {"topology", room->topology}, {"options", room->options}}.dump();
    }
    if (settings.prices) {
        out << ",\n\"prices\": " << pricesToJson(*settings.prices).dump();
    }
    if (!settings.waivers.empty()) {
        writeList(out, "waivers", settings.waivers);
    }
    if (!design.notes().empty()) {
        writeList(out, "notes", design.notes());
    }
    if (!settings.scenarios.empty()) {
        writeList(out, "scenarios", settings.scenarios);
    }
    if (const std::optional<OptionsConsidered>& considered = settings.considered) {
        out << ",\n\"considered\": " << Json{{"summary", considered->summary}, {"rows", considered->rows}}.dump();
    }
    if (!settings.corrections.empty()) {
        writeList(out, "corrections", settings.corrections);
    }
    if (!settings.tenants.empty()) {
        writeList(out, "tenants", settings.tenants);
    }
    if (!settings.site.empty()) {
        out << ",\n\"site\": " << Json{{"options", settings.site}}.dump();
    }
    writeList(out, "parts", design.parts());
    writeList(out, "devices", design.devices());
    writeList(out, "links", design.links());
    out << "\n}\n";
}

std::string fingerprintOf(const Design& design) {
    std::ostringstream text;
    writeDesign(text, design);
    boost::crc_32_type sum;
    sum.process_bytes(text.view().data(), text.view().size());
    return fmt::format("{:08X}", sum.checksum());
}

void saveDesign(const std::filesystem::path& path, const Design& design) {
    within(path.string(), [&] { writeFileAtomically(path, [&](std::ostream& out) { writeDesign(out, design); }); });
}

} // namespace railyard
