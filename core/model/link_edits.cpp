#include "core/model/link_edits.h"

#include "core/model/management_port.h"

namespace railyard {
namespace {

NetworkRole networkBetween(const Design& design, DeviceId a, DeviceId z) {
    const std::optional<NetworkRole> first = networkOf(design, a);
    const std::optional<NetworkRole> second = networkOf(design, z);
    if (first && second && first != second) {
        fail("{} is on the {} network and {} is on the {} network", design.device(a).name, roleTitle(*first),
             design.device(z).name, roleTitle(*second));
    }
    const bool isFrontEnd = isForFrontEnd(design.partOf(a)) || isForFrontEnd(design.partOf(z));
    return first.value_or(second.value_or(isFrontEnd ? NetworkRole::Storage : NetworkRole::Gpu));
}

/// A server without GPUs may also put its front-end NICs on the GPU network.
bool slotSuits(const ServerSpec& spec, int slot, NetworkRole network) {
    const NetworkRole own = spec.slots[slot].network;
    return own == network || (spec.gpus() == 0 && own == NetworkRole::Storage && network == NetworkRole::Gpu);
}

/// New links between switches run as fast as those that are there, where both ends can.
Bandwidth speedBetweenSwitches(const Design& design, DeviceId a, DeviceId z) {
    const SwitchSpec& first = design.partOf(a).ports();
    const SwitchSpec& second = design.partOf(z).ports();
    const Bandwidth fastest =
        std::min(first.fastestPortTo(second.laneSpeed()), second.fastestPortTo(first.laneSpeed()));
    Bandwidth inUse;
    for (const DeviceId end : {a, z}) {
        for (const LinkId id : design.linksOf(end)) {
            inUse = std::max(inUse, design.link(id).speed);
        }
    }
    return inUse.positive() ? std::min(fastest, inUse) : fastest;
}

/// Once every NIC of a network has a link: a further port of one whose speed needs several on this protocol.
std::optional<Endpoint> sparePortOf(const Design& design, DeviceId server, Protocol protocol, NetworkRole network) {
    const ServerSpec& spec = design.partOf(server).server();
    const std::vector<Fitting> fittings = fittingsOf(design, server);
    std::vector<std::set<std::string>> used(fittings.size());
    std::vector<Bandwidth> carried(fittings.size());
    for (const LinkId id : design.linksOf(server)) {
        const std::string& port = design.link(id).endAt(server).port;
        const int slot = slotOfPort(spec, design.device(server), port);
        used[slot].insert(fittings[slot].port + furtherPortOf(spec, design.device(server), port));
        carried[slot] += design.link(id).speed;
    }
    std::optional<Endpoint> spare;
    for (int slot = 0; slot < std::ssize(fittings); ++slot) {
        const NicSpec* nic = nicAt(design, {server, fittings[slot].port});
        if (nic == nullptr || !slotSuits(spec, slot, network)) {
            continue;
        }
        if (used[slot].empty()) {
            return std::nullopt;
        }
        const bool hasRoom = nic->canJoin(protocol) && carried[slot] + nic->fastestPort(protocol) <= nic->speed;
        for (int port = 0; hasRoom && !spare && port < nic->portsOn(protocol); ++port) {
            if (!used[slot].contains(portName(fittings[slot], port))) {
                spare = {server, portName(fittings[slot], port)};
            }
        }
    }
    return spare;
}

} // namespace

bool isForFrontEnd(const Part& part) {
    return part.isStorage() || part.kind == PartKind::Gateway || part.kind == PartKind::Outside;
}

std::optional<NetworkRole> networkOf(const Design& design, DeviceId device) {
    for (const LinkId id : design.linksOf(device)) {
        if (design.partOf(device).kind == PartKind::Switch && !manages(design.link(id), device)) {
            return design.link(id).network;
        }
    }
    return std::nullopt;
}

SwitchPorts& Cabler::portsOf(DeviceId device) {
    return ports_.try_emplace(device, draft_->design(), device).first->second;
}

Endpoint Cabler::takePort(DeviceId device, Bandwidth speed, Bandwidth farLane) {
    std::optional<std::string> port = portsOf(device).take(speed, farLane);
    if (!port) {
        fail("{} has no free {} port", draft_->design().device(device).name, formatSpeed(speed));
    }
    return {device, std::move(*port)};
}

void Cabler::reserve(const Endpoint& end, Bandwidth speed, Bandwidth farLane) {
    if (draft_->design().partOf(end.device).kind != PartKind::Server &&
        !portsOf(end.device).occupy(end.port, speed, farLane)) {
        portsOf(end.device).take(speed, farLane);
    }
}

int Cabler::chooseSlot(DeviceId server, DeviceId peer, NetworkRole network) const {
    const Design& design = draft_->design();
    const ServerSpec& spec = design.partOf(server).server();
    // A leaf that serves a rail gets that rail's NIC.
    std::vector<int> votes(spec.slots.size());
    if (design.partOf(peer).kind == PartKind::Switch) {
        for (const LinkId id : design.linksOf(peer)) {
            const Endpoint& peerEnd = design.link(id).endOpposite(peer);
            if (const Part& part = design.partOf(peerEnd.device); part.kind == PartKind::Server) {
                const int slot = slotOfPort(part.server(), design.device(peerEnd.device), peerEnd.port);
                if (slot < std::ssize(votes)) {
                    ++votes[slot];
                }
            }
        }
    }
    const std::vector<Fitting> fittings = fittingsOf(design, server);
    const std::vector<LinkId> links = linksBySlot(design, server);
    int best = -1;
    bool hasEmptySlot = false;
    for (int slot = 0; slot < std::ssize(fittings); ++slot) {
        if (!slotSuits(spec, slot, network) || links[slot]) {
            continue;
        }
        if (fittings[slot].nic.empty()) {
            hasEmptySlot = true;
        } else if (best < 0 || votes[slot] > votes[best]) {
            best = slot;
        }
    }
    if (best < 0) {
        fail("{} has no free NIC for the {} network{}", design.device(server).name, roleTitle(network),
             hasEmptySlot ? "; fit one into an empty slot first" : "");
    }
    return best;
}

Endpoint Cabler::takeSlot(DeviceId server, DeviceId peer, NetworkRole network) const {
    return {server, fittingsOf(draft_->design(), server)[chooseSlot(server, peer, network)].port};
}

LinkId Cabler::connectSlot(DeviceId server, int slot, DeviceId to, NetworkRole network) {
    const Design& design = draft_->design();
    const Fitting fitting = fittingsOf(design, server)[slot];
    if (linksBySlot(design, server)[slot]) {
        fail("{} {} has a link already", design.device(server).name, fitting.port);
    }
    const Part& nic = design.parts().at(fitting.nic);
    const SwitchSpec& spec = design.partOf(to).ports();
    if (!nic.nic().canJoin(spec.protocol)) {
        fail("the {} in {} cannot run {}", nic.name, design.device(server).name, protocolTitle(spec.protocol));
    }
    return connectPort({server, fitting.port}, to,
                       std::min(nic.nic().fastestPort(spec.protocol), spec.fastestPortTo(nic.nic().laneSpeed())),
                       network);
}

LinkId Cabler::connectPort(const Endpoint& from, DeviceId to, Bandwidth speed, NetworkRole network) {
    return draft_->add(Link{
        .a = from, .z = takePort(to, speed, laneSpeedAt(draft_->design(), from)), .speed = speed, .network = network});
}

LinkId Cabler::connectSwitches(DeviceId a, DeviceId z, Bandwidth speed, NetworkRole network) {
    const Design& design = draft_->design();
    const Protocol first = design.partOf(a).ports().protocol;
    const Protocol second = design.partOf(z).ports().protocol;
    if (!interoperate(first, second)) {
        fail("{} runs {} and {} runs {}", design.device(a).name, protocolTitle(first), design.device(z).name,
             protocolTitle(second));
    }
    const Endpoint from = takePort(a, speed, design.partOf(z).ports().rowFor(speed).laneSpeed());
    return draft_->add(
        Link{.a = from, .z = takePort(z, speed, laneSpeedAt(design, from)), .speed = speed, .network = network});
}

LinkId Cabler::connect(DeviceId a, DeviceId z) {
    const Design& design = draft_->design();
    if (a == z) {
        fail("a link joins two different devices");
    }
    if (design.partOf(a).kind != PartKind::Server && design.partOf(z).kind == PartKind::Server) {
        std::swap(a, z);
    }
    const NetworkRole network = networkBetween(design, a, z);
    if (design.partOf(a).kind != PartKind::Server) {
        return connectSwitches(a, z, speedBetweenSwitches(design, a, z), network);
    }
    if (design.partOf(z).kind != PartKind::Server) {
        const SwitchSpec& spec = design.partOf(z).ports();
        if (const std::optional<Endpoint> spare = sparePortOf(design, a, spec.protocol, network)) {
            const Bandwidth speed =
                std::min(portSpeed(design, *spare, spec.protocol), spec.fastestPortTo(laneSpeedAt(design, *spare)));
            return connectPort(*spare, z, speed, network);
        }
    }
    const int slot = chooseSlot(a, z, network);
    if (design.partOf(z).kind != PartKind::Server) {
        return connectSlot(a, slot, z, network);
    }
    const Endpoint ownEnd{a, fittingsOf(design, a)[slot].port};
    const Endpoint peerEnd = takeSlot(z, a, network);
    Link link{.a = ownEnd, .z = peerEnd, .network = network};
    link.speed = speedLimitOf(design, link);
    return draft_->add(link);
}

void setLinkSpeed(Draft& draft, LinkId id, Bandwidth speed) {
    const Design& design = draft.design();
    Link link = design.link(id);
    for (const Endpoint* end : {&link.a, &link.z}) {
        if (const Bandwidth most = portSpeed(design, *end, protocolOf(design, link)); speed > most) {
            fail("{} {} runs at up to {}", design.device(end->device).name, end->port, formatSpeed(most));
        }
    }
    if (const Bandwidth most = speedLimitOf(design, link); speed > most) {
        fail("the lanes that both ends have make up to {}", formatSpeed(most));
    }
    if (speed > link.speed) {
        draft.remove(id);
        Cabler cabler(draft);
        for (Endpoint* end : {&link.a, &link.z}) {
            const Part& part = design.partOf(end->device);
            const Bandwidth farLane = laneSpeedAt(design, link.endOpposite(end->device));
            if (part.kind == PartKind::Server ||
                part.ports().breakoutFor(speed, farLane) == part.ports().breakoutFor(link.speed, farLane)) {
                continue;
            }
            *end = cabler.takePort(end->device, speed, farLane);
        }
    }
    link.speed = checkedLinkSpeed(speed);
    draft.replace(link);
}

void setNetwork(Draft& draft, LinkId id, NetworkRole network) {
    const Design& design = draft.design();
    Link link = design.link(id);
    for (const Endpoint* end : {&link.a, &link.z}) {
        const Part& part = design.partOf(end->device);
        if (part.kind == PartKind::Server &&
            !slotSuits(part.server(), slotOfPort(part.server(), design.device(end->device), end->port), network)) {
            fail("{} {} is not a port for the {} network", design.device(end->device).name, end->port,
                 roleTitle(network));
        }
    }
    link.network = network;
    draft.replace(link);
}

void moveLinks(Draft& draft, const std::vector<LinkMove>& moves) {
    std::vector<Link> pulled;
    pulled.reserve(moves.size());
    for (const LinkMove& move : moves) {
        pulled.push_back(draft.design().link(move.link));
        draft.remove(move.link);
    }
    Cabler cabler(draft);
    for (std::size_t i = 0; i < moves.size(); ++i) {
        cabler.reserve(pulled[i].endOpposite(moves[i].from), pulled[i].speed,
                       laneSpeedAt(draft.design(), pulled[i].endAt(moves[i].from)));
    }
    for (std::size_t i = 0; i < moves.size(); ++i) {
        Link& link = pulled[i];
        const Bandwidth farLane = laneSpeedAt(draft.design(), link.endOpposite(moves[i].from));
        (link.z.device == moves[i].from ? link.z : link.a) = cabler.takePort(moves[i].to, link.speed, farLane);
        draft.replace(link);
    }
}

void setHealth(Draft& draft, LinkId id, double health) {
    Link link = draft.design().link(id);
    link.health = health;
    draft.replace(link);
}

} // namespace railyard
