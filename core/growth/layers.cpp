#include "core/growth/layers.h"

#include "core/base/limits.h"
#include "core/generate/chosen_parts.h"
#include "core/model/device_edits.h"
#include "core/model/management_port.h"
#include "core/wiring/port_wiring.h"

namespace railyard {
namespace {

bool isSwitch(const Design& design, DeviceId id) {
    return design.partOf(id).kind == PartKind::Switch;
}

int serverLinks(const Design& design, DeviceId id) {
    return static_cast<int>(std::ranges::count_if(design.linksOf(id), [&](LinkId link) {
        return design.partOf(design.link(link).endOpposite(id).device).kind == PartKind::Server;
    }));
}

struct Rail {
    std::set<DeviceId> waiting; ///< Servers whose NIC on this rail is free.
    std::set<DeviceId> leaves;  ///< Those that the other servers use.
    int onNewLeaves = 0;
};

std::map<int, Rail> surveyRails(const Design& design, std::span<const DeviceId> servers, RailCount count) {
    std::map<int, Rail> rails;
    for (const DeviceId server : servers) {
        const std::vector<Fitting> fittings = fittingsOf(design, server);
        const std::vector<LinkId> links = linksBySlot(design, server);
        for (int slot = 0; slot < design.partOf(server).server().gpuSlots(); ++slot) {
            if (links[slot]) {
                const DeviceId peer = design.link(links[slot]).endOpposite(server).device;
                if (isSwitch(design, peer)) {
                    rails[slot].leaves.insert(peer);
                }
            } else if (!fittings[slot].nic.empty()) {
                rails[slot].waiting.insert(server);
            }
        }
    }
    if (rails.empty()) {
        fail("these servers have no GPU NICs; fit some first");
    }
    std::erase_if(rails, [](const auto& entry) { return entry.second.waiting.empty(); });
    if (rails.empty()) {
        fail("every GPU NIC of these servers is wired already");
    }
    if (count == RailCount::One) {
        rails.erase(std::next(rails.begin()), rails.end());
    }
    return rails;
}

const NicSpec& nicInSlot(const Design& design, DeviceId server, int slot) {
    return design.parts().at(fittingsOf(design, server)[slot].nic).nic();
}

Bandwidth portOnSwitch(const SwitchSpec& spec, const NicSpec& nic) {
    return std::min(nic.fastestPort(spec.protocol), spec.fastestPortTo(nic.laneSpeed()));
}

/// How many more such NICs a leaf can take. One without uplinks keeps half of its ports for them.
int roomOn(Cabler& cabler, const Design& design, DeviceId leaf, const NicSpec& nic) {
    const SwitchSpec& spec = design.partOf(leaf).ports();
    const int down = serverLinks(design, leaf);
    const int free = cabler.portsOf(leaf).freeAt(portOnSwitch(spec, nic), nic.laneSpeed());
    return (down < std::ssize(dataLinksOf(design, leaf)) ? free : std::max(0, free - down) / 2) /
           nic.portsOn(spec.protocol);
}

/// Takes out the leaves' links to switches above them, and those switches and their cores if no other leaf needs them.
void removeUplinks(Draft& draft, std::span<const DeviceId> leaves) {
    const Design& design = draft.design();
    const std::set<DeviceId> lower(leaves.begin(), leaves.end());
    std::set<DeviceId> upper;
    for (const DeviceId leaf : leaves) {
        for (const LinkId id : dataLinksOf(design, leaf)) {
            const DeviceId peer = design.link(id).endOpposite(leaf).device;
            if (isSwitch(design, peer) && !lower.contains(peer)) {
                upper.insert(peer);
                draft.remove(id);
            }
        }
    }
    std::set<DeviceId> cores;
    for (const DeviceId spine : upper) {
        std::set<DeviceId> peers;
        for (const LinkId id : dataLinksOf(design, spine)) {
            peers.insert(design.link(id).endOpposite(spine).device);
        }
        if (std::ranges::all_of(
                peers, [&](DeviceId peer) { return isSwitch(design, peer) && serverLinks(design, peer) == 0; })) {
            cores.merge(peers);
            draft.remove(spine);
        }
    }
    for (const DeviceId core : cores) {
        if (design.devices().find(core) != nullptr && dataLinksOf(design, core).empty()) {
            draft.remove(core);
        }
    }
}

/// How many of them a server of the first one hangs from.
int leavesOfAUnit(const Design& design, std::span<const DeviceId> leaves) {
    std::set<DeviceId> own = {leaves.front()};
    if (const std::vector<LinkId> links = dataLinksOf(design, leaves.front()); !links.empty()) {
        const DeviceId server = design.link(links.front()).endOpposite(leaves.front()).device;
        for (const LinkId up : design.linksOf(server)) {
            own.insert(design.link(up).endOpposite(server).device);
        }
    }
    return static_cast<int>(std::ranges::count_if(leaves, [&](DeviceId leaf) { return own.contains(leaf); }));
}

/// Every spine has as many links to each leaf, so a prime number of uplinks would take a spine for each.
int uplinksThatShareOut(const UpperRequest& request, int most) {
    const int fewest = divideRoundingUp(request.leaves * request.uplinks, request.ports);
    for (int uplinks = request.uplinks; uplinks <= std::min(most, request.uplinks * 5 / 4 + 1); ++uplinks) {
        if (const int spines = upperSwitchCount(request.leaves, uplinks, request.ports); spines <= 2 * fewest) {
            return uplinks;
        }
    }
    return request.uplinks;
}

SpinePlan planOverBareLeaves(const Design& design, std::span<const DeviceId> leaves, double ratio,
                             const Part* spineType) {
    if (leaves.empty()) {
        fail("there are no leaves yet; wire some rails first");
    }
    Bandwidth busiest;
    SpinePlan plan;
    for (const DeviceId leaf : leaves) {
        Bandwidth down;
        for (const LinkId id : design.linksOf(leaf)) {
            if (const Link& link = design.link(id); !isSwitch(design, link.endOpposite(leaf).device)) {
                down += link.speed;
                plan.speed = std::max(plan.speed, link.speed);
            }
        }
        busiest = std::max(busiest, down);
    }
    if (!busiest.positive()) {
        fail("these switches serve no servers yet; wire some rails first");
    }
    const Part& type = spineType != nullptr ? *spineType : design.partOf(leaves.front());
    const SwitchSpec& spine = type.ports();
    for (const DeviceId leaf : leaves) {
        const SwitchSpec& own = design.partOf(leaf).ports();
        plan.speed = std::min({plan.speed, own.fastestPortTo(spine.laneSpeed()), spine.fastestPortTo(own.laneSpeed())});
    }
    UpperRequest request{.leaves = static_cast<int>(leaves.size()),
                         .uplinks = uplinksFor(busiest / plan.speed, ratio),
                         .ports = spine.portsAt(plan.speed),
                         .leavesPerUnit = leavesOfAUnit(design, leaves)};
    int leastFree = limits::portsPerDevice;
    for (const DeviceId leaf : leaves) {
        const int free = SwitchPorts(design, leaf).freeAt(plan.speed, spine.laneSpeed());
        if (free < request.uplinks) {
            fail("{} needs {} per leaf, and {} has {}", formatRatio(ratio), counted(request.uplinks, "uplink"),
                 design.device(leaf).name, counted(free, "free port"));
        }
        leastFree = std::min(leastFree, free);
        request.ports = std::min(request.ports, spine.portsAt(plan.speed, design.partOf(leaf).ports().laneSpeed()));
    }
    if (request.leaves <= request.ports) {
        request.uplinks = uplinksThatShareOut(request, leastFree);
    }
    plan.ratio = busiest / (plan.speed * request.uplinks);
    if (request.leaves > mostLeaves(request)) {
        fail("three tiers of {} reach {} leaves, not {}; use a switch with more ports", type.name, mostLeaves(request),
             leaves.size());
    }
    plan.tiers = planUpperTiers(request);
    return plan;
}

} // namespace

int nicsPerSwitch(const SwitchSpec& spec, const NicSpec& nic) {
    return spec.portsAt(portOnSwitch(spec, nic), nic.laneSpeed()) / nic.portsOn(spec.protocol);
}

Bandwidth speedOnSwitch(const SwitchSpec& spec, const NicSpec& nic) {
    return nic.canJoin(spec.protocol) ? portOnSwitch(spec, nic) * nic.portsOn(spec.protocol) : Bandwidth();
}

RailDemand demandOfRails(const Design& design, std::span<const DeviceId> servers, RailCount count) {
    Draft trial(design, builtInCatalog());
    Cabler cabler(trial);
    RailDemand demand;
    for (const auto& [slot, rail] : surveyRails(design, servers, count)) {
        int waiting = static_cast<int>(rail.waiting.size());
        for (const DeviceId leaf : rail.leaves) {
            waiting -= roomOn(cabler, design, leaf, nicInSlot(design, *rail.waiting.begin(), slot));
        }
        demand.rails += waiting > 0 ? 1 : 0;
        demand.servers = std::max(demand.servers, waiting);
        for (const DeviceId server : rail.waiting) {
            if (const NicSpec& nic = nicInSlot(design, server, slot); std::ranges::count(demand.nics, nic) == 0) {
                demand.nics.push_back(nic);
            }
            demand.domainServers = std::max(demand.domainServers, design.partOf(server).server().domainServers);
        }
    }
    return demand;
}

std::vector<DeviceId> addRails(Draft& draft, std::span<const DeviceId> servers, const Part& leafType, RailCount count,
                               RailLayout layout) {
    const Design& design = draft.design();
    Cabler cabler(draft);
    NameSource names(design);
    std::vector<DeviceId> added;
    std::map<int, Rail> rails = surveyRails(design, servers, count);
    std::map<std::pair<int, int>, DeviceId> leafByUnitAndRail;
    // Server by server, so that the leaves of one unit are numbered together.
    for (const DeviceId server : servers) {
        for (auto& [slot, rail] : rails) {
            if (rail.waiting.erase(server) == 0) {
                continue;
            }
            const NicSpec& nic = nicInSlot(design, server, slot);
            std::erase_if(rail.leaves, [&](DeviceId leaf) { return roomOn(cabler, design, leaf, nic) == 0; });
            DeviceId leaf = rail.leaves.empty() ? DeviceId() : *rail.leaves.begin();
            const auto addLeaf = [&] {
                return added.emplace_back(
                    draft.add(Device{.name = names.next("leaf"), .part = draft.use(leafType).id}));
            };
            if (!leaf && layout.unitSize == 0) {
                rail.leaves.insert(leaf = addLeaf());
            } else if (!leaf) {
                DeviceId& own = leafByUnitAndRail[{rail.onNewLeaves++ / layout.unitSize,
                                                   (slot - rails.begin()->first) / layout.railsPerLeaf}];
                leaf = own = own ? own : addLeaf();
            }
            wireWholeNic(cabler, design, server, slot, leaf, NetworkRole::Gpu);
        }
    }
    return added;
}

const Part& usualLeafFor(const Design& design, DeviceId server, const Catalog& catalog) {
    for (const Fitting& fitting : fittingsOf(design, server)) {
        if (fitting.nic.empty()) {
            continue;
        }
        const NicSpec& nic = design.parts().at(fitting.nic).nic();
        for (const Part& part : catalog.parts) {
            if (part.kind == PartKind::Switch && speedOnSwitch(part.ports(), nic) >= nic.speed) {
                return part;
            }
        }
        break;
    }
    return catalog.part("qm9700", PartKind::Switch);
}

SpinePlan planSpineLayer(const Design& design, std::span<const DeviceId> leaves, double ratio, const Part* spineType) {
    Draft trial(design, builtInCatalog());
    removeUplinks(trial, leaves);
    return planOverBareLeaves(trial.design(), leaves, ratio, spineType);
}

std::vector<DeviceId> addSpineLayer(Draft& draft, std::span<const DeviceId> leaves, double ratio,
                                    const Part* spineType) {
    removeUplinks(draft, leaves);
    const SpinePlan plan = planOverBareLeaves(draft.design(), leaves, ratio, spineType);
    const NetworkRole network = networkOf(draft.design(), leaves.front()).value_or(NetworkRole::Gpu);
    const Part type = spineType != nullptr ? *spineType : draft.design().partOf(leaves.front());
    std::vector<DeviceId> spines = addDevices(draft, type, plan.tiers.spines, "spine");
    const std::vector<DeviceId> cores =
        plan.tiers.cores > 0 ? addDevices(draft, type, plan.tiers.cores, "core") : std::vector<DeviceId>();
    Cabler cabler(draft);
    wireUpperTiers(cabler, plan.tiers, {leaves, spines, cores}, plan.speed, network);
    spines.insert(spines.end(), cores.begin(), cores.end());
    if (network == NetworkRole::Gpu) {
        draft.set(&Settings::targetRatio, ratio);
    }
    return spines;
}

} // namespace railyard
