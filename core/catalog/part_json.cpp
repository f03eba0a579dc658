#include "core/catalog/part_json.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace railyard {
namespace {

Bandwidth gbpsField(const Json& json, const char* key) {
    return Bandwidth::fromGbps(numberField(json, key, limits::slowestGbps, limits::fastestGbps));
}

Bandwidth byteRateField(const Json& json, const char* key) {
    return Bandwidth::fromGBps(numberField(json, key, 1e-3, 1e6));
}

/// Ids go on command lines and into cable lists, where letter case is ignored.
void checkPartId(const std::string& id) {
    if (id.empty() || id.size() > limits::nameBytes ||
        id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-+._") != std::string::npos) {
        fail("an id is made of small letters, digits and the signs - + . _");
    }
}

void readGpus(const Json& json, ServerSpec& server) {
    const Json& gpu = field(json, "gpu");
    checkKeys(gpu, {"name", "generation", "bf16_tflops", "fp8_tflops", "memory_GB", "memory_GBps"});
    server.gpu = {textField(gpu, "name"),
                  numberField(gpu, "bf16_tflops", 1e-3, 1e6),
                  numberField(gpu, "fp8_tflops", 0, 1e6),
                  Bytes::fromCount(numberField(gpu, "memory_GB", 1e-3, 1e6) * 1e9),
                  byteRateField(gpu, "memory_GBps"),
                  gpu.contains("generation") ? textField(gpu, "generation") : ""};
    for (const Json& index : arrayField(json, "gpu_pcie_switches")) {
        server.gpuPcieSwitches.push_back(asInteger(index, "gpu_pcie_switches", -1, limits::portsPerDevice));
    }
    server.nvlink = byteRateField(json, "nvlink_GBps");
    server.nvlinkEfficiency = numberField(json, "nvlink_efficiency", 0.01, 1);
    if (json.contains("scale_up")) {
        server.scaleUp = scaleUps.parse(textField(json, "scale_up"));
    }
    if (json.contains("scale_up_name")) {
        server.scaleUpName = textField(json, "scale_up_name");
    }
    if (json.contains("domain_servers")) {
        server.domainServers = integerField(json, "domain_servers", 1, limits::portsPerDevice);
    }
    server.nicsOnChip = flagField(json, "nics_on_chip");
    if (json.contains("nics_per_cage")) {
        server.nicsPerCage = integerField(json, "nics_per_cage", 1, 16);
    }
}

ServerSpec readServer(const Json& json) {
    ServerSpec server;
    if (json.contains("storage_GBps")) {
        checkKeys(json, {"id", "name", "kind", "plain", "sources", "chassis", "storage_GBps", "pcie_GBps", "cpus",
                         "host_memory_GBps", "slots"});
        server.storage = byteRateField(json, "storage_GBps");
    } else {
        checkKeys(json, {"id", "name", "kind", "plain", "sources", "chassis", "nics_per_cage", "gpu",
                         "gpu_pcie_switches", "nvlink_GBps", "nvlink_efficiency", "scale_up", "scale_up_name",
                         "domain_servers", "nics_on_chip", "pcie_GBps", "cpus", "host_memory_GBps", "slots"});
        readGpus(json, server);
    }
    server.pcie = byteRateField(json, "pcie_GBps");
    if (json.contains("cpus")) {
        server.cpus = integerField(json, "cpus", 1, limits::cpus);
    }
    if (json.contains("host_memory_GBps")) {
        server.hostMemory = byteRateField(json, "host_memory_GBps");
    }
    std::set<std::string> ports;
    for (const Json& slot : arrayField(json, "slots")) {
        checkKeys(slot, {"port", "nic", "network", "pcie_switch"});
        server.slots.push_back({textField(slot, "port"), textField(slot, "nic"),
                                networkRoles.parse(textField(slot, "network")),
                                integerField(slot, "pcie_switch", -1, limits::portsPerDevice)});
        checkName(server.slots.back().port);
        if (!ports.insert(server.slots.back().port).second) {
            fail("two slots are named '{}'", excerpt(server.slots.back().port));
        }
    }
    if (std::max<std::size_t>(server.slots.size(), server.gpus()) > limits::portsPerDevice) {
        fail("a server has at most {} GPUs and as many slots", limits::portsPerDevice);
    }
    if (!std::ranges::is_sorted(server.slots, {}, &NicSlot::network)) {
        fail("slots of the GPU network must come first, and those of the management network last");
    }
    if (server.gpus() == 0 && server.gpuSlots() > 0) {
        fail("a server without GPUs has no slots on the GPU network");
    }
    return server;
}

NicSpec readNic(const Json& json) {
    checkKeys(json, {"id", "name", "kind", "plain", "sources", "gbps", "protocols", "transport", "host_offload"});
    NicSpec nic{gbpsField(json, "gbps")};
    for (const Json& protocol : arrayField(json, "protocols")) {
        nic.protocols.push_back(protocols.parse(asText(protocol, "protocols")));
    }
    if (json.contains("transport")) {
        nic.transport = textField(json, "transport");
    }
    nic.offloads = flagField(json, "host_offload");
    if (nic.protocols.empty()) {
        fail("'protocols' is empty");
    }
    return nic;
}

SwitchSpec readSwitch(const Json& json) {
    checkKeys(json, {"id", "name", "kind", "plain", "sources", "chassis", "protocol", "cages", "cage_gbps", "breakouts",
                     "port_style", "sharp", "manager_port"});
    SwitchSpec spec{protocols.parse(textField(json, "protocol")),
                    integerField(json, "cages", 1, limits::portsPerDevice),
                    gbpsField(json, "cage_gbps"),
                    {},
                    portStyles.parse(textField(json, "port_style")),
                    json.contains("sharp") ? textField(json, "sharp") : "",
                    flagField(json, "manager_port")};
    for (const Json& breakout : arrayField(json, "breakouts")) {
        spec.breakouts.push_back(asInteger(breakout, "breakouts", 1, 16));
    }
    if (spec.breakouts.empty() || !std::ranges::is_sorted(spec.breakouts)) {
        fail("'breakouts' must list the ports per cage, ascending");
    }
    return spec;
}

Chassis readChassis(const Json& json) {
    checkKeys(json, {"rack_units", "kg", "typical_W", "max_W"});
    const auto known = [&](const char* key, double most) {
        return json.contains(key) ? numberField(json, key, 0, most) : 0;
    };
    const Chassis chassis{json.contains("rack_units") ? integerField(json, "rack_units", 0, limits::rackUnits) : 0,
                          known("kg", 1e4), Power::fromWatts(known("typical_W", 1e6)),
                          Power::fromWatts(known("max_W", 1e6))};
    if (chassis.mostPower.positive() && chassis.typicalPower > chassis.mostPower) {
        fail("its typical power is above its maximum");
    }
    return chassis;
}

void writeChassis(Json& json, const Chassis& chassis) {
    for (const auto& [key, value] : {std::pair("rack_units", 1.0 * chassis.rackUnits),
                                     {"kg", chassis.kilograms},
                                     {"typical_W", chassis.typicalPower.watts()},
                                     {"max_W", chassis.mostPower.watts()}}) {
        if (value > 0) {
            json["chassis"][key] = jsonNumber(value);
        }
    }
}

void writeGpus(Json& json, const ServerSpec& server) {
    json["gpu"] = {{"name", server.gpu.name},
                   {"bf16_tflops", jsonNumber(server.gpu.bf16Tflops)},
                   {"fp8_tflops", jsonNumber(server.gpu.fp8Tflops)},
                   {"memory_GB", jsonNumber(server.gpu.memory.count() / 1e9)},
                   {"memory_GBps", jsonNumber(server.gpu.memoryBandwidth.gigabytesPerSecond())}};
    if (!server.gpu.generation.empty()) {
        json["gpu"]["generation"] = server.gpu.generation;
    }
    json["gpu_pcie_switches"] = server.gpuPcieSwitches;
    json["nvlink_GBps"] = jsonNumber(server.nvlink.gigabytesPerSecond());
    json["nvlink_efficiency"] = server.nvlinkEfficiency;
    if (server.scaleUp != ScaleUp::Switched) {
        json["scale_up"] = scaleUps.of(server.scaleUp);
    }
    if (server.scaleUpName != ServerSpec().scaleUpName) {
        json["scale_up_name"] = server.scaleUpName;
    }
    if (server.domainServers > 1) {
        json["domain_servers"] = server.domainServers;
    }
    if (server.nicsPerCage > 1) {
        json["nics_per_cage"] = server.nicsPerCage;
    }
    if (server.nicsOnChip) {
        json["nics_on_chip"] = true;
    }
}

void write(Json& json, const ServerSpec& server) {
    if (server.storage.positive()) {
        json["storage_GBps"] = jsonNumber(server.storage.gigabytesPerSecond());
    } else {
        writeGpus(json, server);
    }
    json["pcie_GBps"] = jsonNumber(server.pcie.gigabytesPerSecond());
    if (server.cpus != ServerSpec().cpus) {
        json["cpus"] = server.cpus;
    }
    if (server.hostMemory.positive()) {
        json["host_memory_GBps"] = jsonNumber(server.hostMemory.gigabytesPerSecond());
    }
    json["slots"] = Json::array();
    for (const NicSlot& slot : server.slots) {
        json["slots"].push_back({{"port", slot.port},
                                 {"nic", slot.nic},
                                 {"network", networkRoles.of(slot.network)},
                                 {"pcie_switch", slot.pcieSwitch}});
    }
}

void write(Json& json, const NicSpec& nic) {
    json["gbps"] = jsonNumber(nic.speed.gbps());
    for (const Protocol protocol : nic.protocols) {
        json["protocols"].push_back(protocols.of(protocol));
    }
    if (nic.offloads) {
        json["host_offload"] = true;
    }
    if (!nic.transport.empty()) {
        json["transport"] = nic.transport;
    }
}

void write(Json& json, const SwitchSpec& spec) {
    json["protocol"] = protocols.of(spec.protocol);
    json["cages"] = spec.cages;
    json["cage_gbps"] = jsonNumber(spec.cageSpeed.gbps());
    json["breakouts"] = spec.breakouts;
    json["port_style"] = portStyles.of(spec.portStyle);
    if (!spec.sharp.empty()) {
        json["sharp"] = spec.sharp;
    }
    if (spec.managerPort) {
        json["manager_port"] = true;
    }
}

} // namespace

Part partFromJson(const Json& json) {
    Part part{.id = textField(json, "id")};
    within(fmt::format("part '{}'", excerpt(part.id)), [&] {
        checkPartId(part.id);
        part.name = textField(json, "name");
        checkName(part.name);
        part.kind = partKinds.parse(textField(json, "kind"));
        part.plain = flagField(json, "plain");
        if (part.kind == PartKind::Server) {
            part.spec = readServer(json);
        } else if (part.kind == PartKind::Nic) {
            part.spec = readNic(json);
        } else {
            part.spec = readSwitch(json);
        }
        if (json.contains("chassis")) {
            part.chassis = readChassis(json["chassis"]);
        }
        if (json.contains("sources")) {
            for (const auto& entry : json["sources"].items()) {
                part.sources[entry.key()] = asText(entry.value(), "sources");
            }
        }
    });
    return part;
}

Json partToJson(const Part& part) {
    Json json = {{"id", part.id}, {"name", part.name}, {"kind", partKinds.of(part.kind)}};
    if (part.plain) {
        json["plain"] = true;
    }
    std::visit([&](const auto& spec) { write(json, spec); }, part.spec);
    writeChassis(json, part.chassis);
    if (!part.sources.empty()) {
        json["sources"] = part.sources;
    }
    return json;
}

Part withSourcesOfChanges(const Part& before, Part after, const std::string& source) {
    for (const Json& change : Json::diff(partToJson(before), partToJson(after))) {
        // A path is like "/gpu/memory_GB" or "/slots/3/nic".
        std::string figure = textField(change, "path").substr(1);
        if (figure.starts_with("gpu/") || figure.starts_with("chassis/")) {
            figure[figure.find('/')] = '.';
        }
        figure = figure.substr(0, figure.find('/'));
        if (figure == "slots") {
            after.sources.erase("slots.host");
        }
        if (figure != "id" && figure != "name" && figure != "plain") {
            after.sources[figure] = source.empty() ? "estimate" : source;
        }
    }
    return partFromJson(partToJson(after));
}

} // namespace railyard
