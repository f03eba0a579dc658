#include "core/model/port_labels.h"

#include <fmt/format.h>

namespace railyard {

bool PortLabels::exist() const {
    return std::ranges::any_of(design_->parts(), [](const auto& entry) {
        const Part& part = entry.second;
        if (part.kind == PartKind::Server) {
            return std::ranges::any_of(part.server().slots,
                                       [](const NicSlot& slot) { return !slot.label.empty() || !slot.device.empty(); });
        }
        return part.kind != PartKind::Nic && !part.ports().portLabel.empty();
    });
}

std::string PortLabels::printed(const Endpoint& end) {
    const Part& part = design_->partOf(end.device);
    if (part.kind != PartKind::Server) {
        return part.ports().portLabel.empty()
                   ? ""
                   : switches_.try_emplace(end.device, *design_, end.device).first->second.labelOf(end.port);
    }
    const Device& server = design_->device(end.device);
    const int slot = slotOfPort(part.server(), server, end.port);
    if (slot < 0 || part.server().slots[slot].label.empty()) {
        return {};
    }
    return part.server().slots[slot].label + furtherPortOf(part.server(), server, end.port);
}

std::string PortLabels::adapter(const Endpoint& end) const {
    const Part& part = design_->partOf(end.device);
    const Device& server = design_->device(end.device);
    const int slot = part.kind == PartKind::Server ? slotOfPort(part.server(), server, end.port) : -1;
    return slot < 0 || !furtherPortOf(part.server(), server, end.port).empty() ? "" : part.server().slots[slot].device;
}

std::string PortLabels::inFull(const Endpoint& end) {
    std::string others;
    for (const std::string& name : {printed(end), adapter(end)}) {
        if (!name.empty() && name != end.port) {
            others += (others.empty() ? "" : ", ") + name;
        }
    }
    return others.empty() ? end.port : fmt::format("{} ({})", end.port, others);
}

std::string portKnownAs(const Design& design, DeviceId device, std::string_view name) {
    std::vector<std::string> ports;
    for (const LinkId id : design.linksOf(device)) {
        for (const Endpoint* end : {&design.link(id).a, &design.link(id).z}) {
            if (end->device == device) {
                ports.push_back(end->port);
            }
        }
    }
    if (design.partOf(device).kind == PartKind::Server) {
        for (const Fitting& fitting : fittingsOf(design, device)) {
            ports.push_back(fitting.port);
        }
    } else {
        for (const PortUse& port : listPorts(design, device)) {
            ports.push_back(port.name);
        }
    }
    if (!name.empty() && std::ranges::count(ports, name) == 0) {
        PortLabels labels(design);
        const std::string wanted = lowercased(name);
        for (const std::string& port : ports) {
            if (lowercased(labels.printed({device, port})) == wanted ||
                lowercased(labels.adapter({device, port})) == wanted) {
                return port;
            }
        }
    }
    return std::string(name);
}

} // namespace railyard
