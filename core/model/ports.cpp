#include "core/model/ports.h"

#include "core/base/limits.h"
#include "core/model/management_port.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>

namespace railyard {

std::vector<Fitting> fittingsOf(const Design& design, DeviceId device) {
    std::vector<Fitting> fittings = design.device(device).fittings;
    const Part& part = design.partOf(device);
    if (fittings.empty() && part.kind == PartKind::Server) {
        for (const NicSlot& slot : part.server().slots) {
            fittings.push_back({slot.port, slot.nic});
        }
    }
    return fittings;
}

int slotOfPort(const ServerSpec& spec, const Device& server, std::string_view port) {
    for (const std::string_view name : {port, port.substr(0, port.rfind('/'))}) {
        for (int slot = 0; slot < std::ssize(spec.slots); ++slot) {
            if ((server.fittings.empty() ? spec.slots[slot].port : server.fittings[slot].port) == name) {
                return slot;
            }
        }
    }
    for (const std::string_view name : {port, port.substr(0, port.rfind('/'))}) {
        for (int slot = 0; slot < std::ssize(spec.slots) && !name.empty(); ++slot) {
            if (spec.slots[slot].label == name || spec.slots[slot].device == name) {
                return slot;
            }
        }
    }
    return -1;
}

std::string furtherPortOf(const ServerSpec& spec, const Device& server, std::string_view port) {
    const int slot = slotOfPort(spec, server, port);
    if (slot < 0) {
        return {};
    }
    const NicSlot& own = spec.slots[slot];
    const bool isFirst = port == (server.fittings.empty() ? own.port : server.fittings[slot].port) ||
                         port == own.label || port == own.device;
    return isFirst ? "" : std::string(port.substr(port.rfind('/')));
}

std::vector<LinkId> linksBySlot(const Design& design, DeviceId server) {
    const ServerSpec& spec = design.partOf(server).server();
    std::vector<LinkId> links(spec.slots.size());
    for (const LinkId id : design.linksOf(server)) {
        for (const Endpoint* end : {&design.link(id).a, &design.link(id).z}) {
            if (end->device == server) {
                links[slotOfPort(spec, design.device(server), end->port)] = id;
            }
        }
    }
    return links;
}

int leadingNumberOf(std::string_view port) {
    int number = 0;
    const std::size_t digits = std::min(port.find_first_of("0123456789"), port.size());
    std::from_chars(port.data() + digits, port.data() + port.size(), number);
    return number;
}

const NicSpec* nicAt(const Design& design, const Endpoint& end) {
    const Part& part = design.partOf(end.device);
    if (part.kind != PartKind::Server) {
        return nullptr;
    }
    const Device& device = design.device(end.device);
    const int slot = slotOfPort(part.server(), device, end.port);
    if (slot < 0) {
        return nullptr;
    }
    const auto nic =
        design.parts().find(device.fittings.empty() ? part.server().slots[slot].nic : device.fittings[slot].nic);
    return nic == design.parts().end() ? nullptr : &nic->second.nic();
}

Bandwidth portSpeed(const Design& design, const Endpoint& end) {
    const Part& part = design.partOf(end.device);
    if (part.kind == PartKind::Switch && end.port == managementPort) {
        return Bandwidth::fromGbps(1);
    }
    if (part.kind != PartKind::Server) {
        const int cage = leadingNumberOf(end.port) - 1;
        const SwitchSpec& spec = part.ports();
        return spec.moreRows.empty() || cage < 0 || cage >= spec.allCages() ? spec.fastestPort()
                                                                            : spec.rowOf(cage).fastestPort();
    }
    const NicSpec* nic = nicAt(design, end);
    return nic == nullptr ? Bandwidth() : nic->speed;
}

Bandwidth portSpeed(const Design& design, const Endpoint& end, Protocol protocol) {
    const NicSpec* nic = nicAt(design, end);
    return nic == nullptr ? portSpeed(design, end) : nic->fastestPort(protocol);
}

Bandwidth laneSpeedAt(const Design& design, const Endpoint& end) {
    const Part& part = design.partOf(end.device);
    if (part.kind == PartKind::Switch && namesManagementPort(end.port)) {
        return {};
    }
    if (part.kind != PartKind::Server) {
        const SwitchSpec& spec = part.ports();
        return spec.moreRows.empty() ? spec.laneSpeed() : spec.rowOf(leadingNumberOf(end.port) - 1).laneSpeed();
    }
    const NicSpec* nic = nicAt(design, end);
    return nic == nullptr ? Bandwidth() : nic->laneSpeed();
}

Bandwidth speedLimitOf(const Design& design, const Link& link) {
    const Protocol protocol = protocolOf(design, link);
    Bandwidth most = Bandwidth::fromGbps(limits::fastestGbps);
    for (const auto& [end, other] : {std::pair(&link.a, &link.z), std::pair(&link.z, &link.a)}) {
        if (const Bandwidth own = portSpeed(design, *end, protocol); own.positive()) {
            most = std::min(most, own);
        }
        if (const Part& part = design.partOf(end->device); part.kind != PartKind::Server) {
            most = std::min(most, part.ports().fastestPortTo(laneSpeedAt(design, *other)));
        }
    }
    return most;
}

double cagesNeeded(const Design& design, DeviceId switchOrGateway) {
    const SwitchSpec& spec = design.partOf(switchOrGateway).ports();
    double cages = 0;
    for (const LinkId id : dataLinksOf(design, switchOrGateway)) {
        const Link& link = design.link(id);
        cages += (link.a.device == link.z.device ? 2.0 : 1.0) /
                 spec.breakoutFor(link.speed, laneSpeedAt(design, link.endOpposite(switchOrGateway)));
    }
    return cages;
}

Protocol protocolOf(const Design& design, const Link& link) {
    for (const DeviceId end : {link.a.device, link.z.device}) {
        if (design.partOf(end).kind == PartKind::Switch) {
            return manages(link, end) ? Protocol::Ethernet : design.partOf(end).ports().protocol;
        }
    }
    for (const Endpoint* end : {&link.a, &link.z}) {
        const Part& part = design.partOf(end->device);
        if (part.kind != PartKind::Server) {
            return part.ports().protocol;
        }
    }
    const ServerSpec& spec = design.partOf(link.a.device).server();
    const std::string nic =
        fittingsOf(design, link.a.device)[slotOfPort(spec, design.device(link.a.device), link.a.port)].nic;
    return nic.empty() ? Protocol::InfiniBand : design.parts().at(nic).nic().protocols.front();
}

int mtuOf(const Device& device, Protocol protocol) {
    constexpr int infinibandMtu = 4096;
    constexpr int jumboFrame = 9000;
    const int mtu = device.mtu != 0 ? device.mtu : jumboFrame;
    return protocol == Protocol::InfiniBand ? std::min(mtu, infinibandMtu) : mtu;
}

std::string portName(const Fitting& fitting, int port) {
    return port == 0 ? fitting.port : fmt::format("{}/{}", fitting.port, port + 1);
}

namespace {

/// The speed that the free cages are taken to be broken out for, and the lane at the far end.
std::pair<Bandwidth, Bandwidth> usualLink(const Design& design, DeviceId device) {
    const Link* fastest = nullptr;
    for (const LinkId id : dataLinksOf(design, device)) {
        fastest = fastest == nullptr || design.link(id).speed > fastest->speed ? &design.link(id) : fastest;
    }
    if (fastest == nullptr) {
        return {design.partOf(device).ports().fastestPort(), {}};
    }
    return {fastest->speed, laneSpeedAt(design, fastest->endOpposite(device))};
}

/// Takes every free port: as the fastest link would, or at each row's own speed where the rows differ.
std::vector<std::string> freePortsOf(const Design& design, DeviceId device) {
    std::vector<std::pair<Bandwidth, Bandwidth>> kinds = {usualLink(design, device)};
    if (const SwitchSpec& spec = design.partOf(device).ports(); !spec.moreRows.empty()) {
        kinds.clear();
        for (const CageRow& row : spec.rows()) {
            kinds.emplace_back(row.fastestPort(), Bandwidth());
        }
        std::ranges::sort(kinds, std::greater());
    }
    SwitchPorts free(design, device);
    std::vector<std::string> names;
    for (const auto& [speed, farLane] : kinds) {
        while (std::optional<std::string> name = free.take(speed, farLane)) {
            names.push_back(std::move(*name));
        }
    }
    return names;
}

} // namespace

PortCount countPorts(const Design& design, DeviceId switchOrGateway) {
    int used = 0;
    for (const LinkId id : dataLinksOf(design, switchOrGateway)) {
        used += design.link(id).a.device == design.link(id).z.device ? 2 : 1;
    }
    return {used, used + static_cast<int>(freePortsOf(design, switchOrGateway).size())};
}

std::vector<PortUse> listPorts(const Design& design, DeviceId switchOrGateway) {
    std::vector<PortUse> ports;
    for (const LinkId id : dataLinksOf(design, switchOrGateway)) {
        for (const Endpoint* end : {&design.link(id).a, &design.link(id).z}) {
            if (end->device == switchOrGateway) {
                ports.push_back({end->port, id});
            }
        }
    }
    for (std::string& name : freePortsOf(design, switchOrGateway)) {
        ports.push_back({std::move(name), {}});
    }
    std::ranges::sort(ports, naturalLess, &PortUse::name);
    return ports;
}

SwitchPorts::SwitchPorts(const SwitchSpec& spec) : spec_(spec), cages_(spec.allCages()) {}

SwitchPorts::SwitchPorts(const Design& design, DeviceId device) : SwitchPorts(design.partOf(device).ports()) {
    std::vector<LinkId> links = dataLinksOf(design, device);
    std::ranges::stable_sort(links, std::greater(), [&](LinkId id) { return design.link(id).speed; });
    std::vector<std::pair<Bandwidth, Bandwidth>> foreign;
    for (const LinkId id : links) {
        const Link& link = design.link(id);
        const Bandwidth farLane = laneSpeedAt(design, link.endOpposite(device));
        for (const Endpoint* end : {&link.a, &link.z}) {
            if (end->device == device && !occupy(end->port, link.speed, farLane)) {
                foreign.emplace_back(link.speed, farLane);
            }
        }
    }
    // An imported name says nothing of its cage, but still uses a port up.
    for (const auto& [speed, farLane] : foreign) {
        take(speed, farLane);
    }
}

SwitchPorts::CageUse SwitchPorts::useFor(const CageRow& row, Bandwidth speed, Bandwidth farLane) {
    return {row.breakoutFor(speed, farLane), 0, speed, row.lanesFor(speed, farLane)};
}

bool SwitchPorts::canShare(const CageUse& cage, const CageUse& wanted) {
    return cage.breakout == 0 || (cage.breakout == wanted.breakout &&
                                  (wanted.lanes == 0 || (cage.speed == wanted.speed && cage.lanes == wanted.lanes)));
}

std::vector<std::pair<int, CageRow>> SwitchPorts::rowsFor(Bandwidth speed) const {
    std::vector<std::pair<int, CageRow>> rows;
    int first = 0;
    for (CageRow& row : spec_.rows()) {
        const int cages = row.cages;
        if (row.fastestPort() >= std::min(speed, spec_.fastestPort())) {
            rows.emplace_back(first, std::move(row));
        }
        first += cages;
    }
    std::ranges::sort(rows, {}, [](const auto& row) { return std::pair(row.second.fastestPort(), row.first); });
    return rows;
}

bool SwitchPorts::occupy(const std::string& port, Bandwidth speed, Bandwidth farLane) {
    names_.insert(port);
    const int number = leadingNumberOf(port);
    if (number < 1 || number > std::ssize(cages_)) {
        return false;
    }
    CageUse& cage = cages_[number - 1];
    const CageRow row = spec_.rowOf(number - 1);
    const CageUse wanted = useFor(row, speed, farLane);
    // A link that was slowed down stays in the coarser breakout that its name may show.
    for (int index = static_cast<int>(row.breakouts.size()) - 1; index >= 0; --index) {
        const int breakout = row.breakouts[index];
        if (cage.breakout != 0 ? breakout != cage.breakout : breakout > wanted.breakout) {
            continue;
        }
        for (int lane = 0; lane < breakout; ++lane) {
            if (nameOf(number - 1, lane, breakout) == port) {
                const CageUse fastest = cage.speed >= speed ? cage : wanted;
                cage = {breakout, cage.taken | 1U << lane, fastest.speed, fastest.lanes};
                return true;
            }
        }
    }
    return false;
}

std::string SwitchPorts::nameOf(int cage, int lane, int breakout) const {
    if (spec_.portStyle == PortStyle::Swp) {
        return breakout == 1 ? fmt::format("swp{}", cage + 1) : fmt::format("swp{}s{}", cage + 1, lane);
    }
    return breakout == 1 ? std::to_string(cage + 1) : fmt::format("{}/{}", cage + 1, lane + 1);
}

std::string SwitchPorts::labelOf(const std::string& port) const {
    const int cage = leadingNumberOf(port) - 1;
    if (cage < 0 || cage >= std::ssize(cages_)) {
        return {};
    }
    const std::vector<int> breakouts = spec_.rowOf(cage).breakouts;
    for (const int breakout : cages_[cage].breakout == 0 ? breakouts : std::vector{cages_[cage].breakout}) {
        for (int lane = 0; lane < breakout; ++lane) {
            if (nameOf(cage, lane, breakout) != port) {
                continue;
            }
            // A port of a twin-port cage that is split again is named as port/split.
            const int splits = breakouts.front() > 1 ? breakout / breakouts.front() : 1;
            const std::string place =
                splits > 1 ? fmt::format("{}/{}", lane / splits + 1, lane % splits + 1) : std::to_string(lane + 1);
            std::string label = spec_.portLabel;
            for (const auto& [mark, text] :
                 {std::pair<std::string_view, std::string>("{cage}", std::to_string(cage + 1)), {"{port}", place}}) {
                if (const std::size_t at = label.find(mark); at != std::string::npos) {
                    label.replace(at, mark.size(), text);
                }
            }
            return label;
        }
    }
    return {};
}

int SwitchPorts::freeAt(Bandwidth speed, Bandwidth farLane) const {
    int free = 0;
    for (const auto& [first, row] : rowsFor(speed)) {
        const CageUse wanted = useFor(row, speed, farLane);
        for (const CageUse& cage : std::span(cages_).subspan(first, row.cages)) {
            free += canShare(cage, wanted) ? wanted.breakout - std::popcount(cage.taken) : 0;
        }
    }
    return free;
}

std::optional<std::string> SwitchPorts::take(Bandwidth speed, Bandwidth farLane) {
    for (const auto& [first, row] : rowsFor(speed)) {
        const CageUse wanted = useFor(row, speed, farLane);
        for (int index = first; index < first + row.cages; ++index) {
            CageUse& cage = cages_[index];
            while (canShare(cage, wanted) && std::countr_one(cage.taken) < wanted.breakout) {
                const int lane = std::countr_one(cage.taken);
                cage = {wanted.breakout, cage.taken | 1U << lane, speed, wanted.lanes};
                if (std::string name = nameOf(index, lane, wanted.breakout); !names_.contains(name)) {
                    return name;
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace railyard
