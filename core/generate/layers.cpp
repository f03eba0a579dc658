#include "core/generate/layers.h"

#include "core/base/error.h"
#include "core/generate/clos.h"
#include "core/model/device_edits.h"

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
};

std::map<int, Rail> surveyRails(const Design& design, std::span<const DeviceId> servers) {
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
    return rails;
}

/// A leaf without uplinks keeps half of its ports for them.
bool hasRoom(Cabler& cabler, const Design& design, DeviceId leaf, Bandwidth speed) {
    const int down = serverLinks(design, leaf);
    const int free = cabler.portsOf(leaf).freeAt(speed);
    return down < std::ssize(design.linksOf(leaf)) ? free > 0 : free > down + 1 || down == 0;
}

/// Takes out the leaves' links to switches above them, and those switches if nothing else is left on them.
void removeUplinks(Draft& draft, std::span<const DeviceId> leaves) {
    const Design& design = draft.design();
    const std::set<DeviceId> lower(leaves.begin(), leaves.end());
    std::set<DeviceId> upper;
    for (const DeviceId leaf : leaves) {
        for (const LinkId id : std::vector(design.linksOf(leaf).begin(), design.linksOf(leaf).end())) {
            const DeviceId peer = design.link(id).endOpposite(leaf).device;
            if (isSwitch(design, peer) && !lower.contains(peer)) {
                upper.insert(peer);
                draft.remove(id);
            }
        }
    }
    for (const DeviceId spine : upper) {
        if (design.linksOf(spine).empty()) {
            draft.remove(spine);
        }
    }
}

SpinePlan planOverBareLeaves(const Design& design, std::span<const DeviceId> leaves, double ratio) {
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
    for (const DeviceId leaf : leaves) {
        plan.speed = std::min(plan.speed, design.partOf(leaf).ports().fastestPort());
    }
    plan.uplinksPerLeaf = uplinksFor(busiest / plan.speed, ratio);
    plan.ratio = busiest / (plan.speed * plan.uplinksPerLeaf);
    for (const DeviceId leaf : leaves) {
        if (const int free = SwitchPorts(design, leaf).freeAt(plan.speed); free < plan.uplinksPerLeaf) {
            fail("{} needs {} a leaf, and {} has {}", formatRatio(ratio), counted(plan.uplinksPerLeaf, "uplink"),
                 design.device(leaf).name, counted(free, "free port"));
        }
    }
    const Part& type = design.partOf(leaves.front());
    plan.spines =
        upperSwitchCount(static_cast<int>(leaves.size()), plan.uplinksPerLeaf, type.ports().portsAt(plan.speed));
    if (plan.spines == 0) {
        fail("a {} spine reaches {} leaves, not {}; a fabric this large needs three tiers, which the generator builds",
             type.name, type.ports().portsAt(plan.speed), leaves.size());
    }
    return plan;
}

} // namespace

std::vector<DeviceId> addRails(Draft& draft, std::span<const DeviceId> servers, const Part& leafType, RailCount count) {
    const Design& design = draft.design();
    Cabler cabler(draft);
    NameSource names(design);
    std::vector<DeviceId> added;
    std::map<int, Rail> rails = surveyRails(design, servers);
    if (count == RailCount::One) {
        rails.erase(std::next(rails.begin()), rails.end());
    }
    // Server by server, so that the leaves of one unit are numbered together.
    for (const DeviceId server : servers) {
        for (auto& [slot, rail] : rails) {
            if (rail.waiting.erase(server) == 0) {
                continue;
            }
            const Bandwidth speed = design.parts().at(fittingsOf(design, server)[slot].nic).nic().speed;
            std::erase_if(rail.leaves, [&](DeviceId leaf) { return !hasRoom(cabler, design, leaf, speed); });
            if (rail.leaves.empty()) {
                added.push_back(draft.add(Device{.name = names.next("leaf"), .part = draft.use(leafType).id}));
                rail.leaves.insert(added.back());
            }
            cabler.connectSlot(server, slot, *rail.leaves.begin(), NetworkRole::Gpu);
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
            if (part.kind == PartKind::Switch && nic.canJoin(part.ports().protocol) &&
                part.ports().fastestPort() >= nic.speed) {
                return part;
            }
        }
        break;
    }
    return catalog.part("qm9700", PartKind::Switch);
}

SpinePlan planSpineLayer(const Design& design, std::span<const DeviceId> leaves, double ratio) {
    Draft trial(design, builtInCatalog());
    removeUplinks(trial, leaves);
    return planOverBareLeaves(trial.design(), leaves, ratio);
}

std::vector<DeviceId> addSpineLayer(Draft& draft, std::span<const DeviceId> leaves, double ratio) {
    removeUplinks(draft, leaves);
    const SpinePlan plan = planOverBareLeaves(draft.design(), leaves, ratio);
    const NetworkRole network = networkOf(draft.design(), leaves.front()).value_or(NetworkRole::Gpu);
    std::vector<DeviceId> spines = addDevices(draft, draft.design().partOf(leaves.front()), plan.spines, "spine");
    Cabler cabler(draft);
    wireLayer(cabler, leaves, spines, {plan.uplinksPerLeaf, plan.speed, network});
    if (network == NetworkRole::Gpu) {
        draft.set(&Settings::targetRatio, ratio);
    }
    return spines;
}

} // namespace railyard
