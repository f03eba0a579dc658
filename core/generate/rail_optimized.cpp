#include "core/generate/rail_optimized.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/catalog/plain_parts.h"
#include "core/generate/clos.h"
#include "core/generate/layers.h"
#include "core/model/device_edits.h"

#include <cmath>
#include <numeric>

namespace railyard {
namespace {

struct Parts {
    Part server;
    Part nic;
    Part switchType;
};

Parts chooseParts(const FabricRequest& request, const Catalog& catalog) {
    Parts parts{request.server.empty() ? plainServer(catalog, 1, 1, request.speed)
                                       : catalog.part(request.server, PartKind::Server),
                plainNic(catalog, request.speed),
                request.switchType.empty() ? plainSwitch(catalog, request.radix, request.speed, Protocol::InfiniBand)
                                           : catalog.part(request.switchType, PartKind::Switch)};
    // A server that ships without NICs gets plain ones.
    if (const Part* shipped = catalog.findPart(parts.server.server().slots.front().nic)) {
        parts.nic = *shipped;
    }
    return parts;
}

int divideRoundingUp(int count, int size) {
    return (count + size - 1) / size;
}

void planLeaves(FabricPlan& plan, const FabricRequest& request, int ports) {
    const double ratio = request.oversubscription;
    int most = ports - 1;
    while (most > 0 && most + uplinksFor(most, ratio) > ports) {
        --most;
    }
    if (most == 0) {
        fail("a switch with a radix of {} is too small for a leaf at {}", ports, formatRatio(ratio));
    }
    plan.serversPerLeaf = request.serversPerLeaf.value_or(most);
    if (plan.serversPerLeaf < 1 || plan.serversPerLeaf > most) {
        fail("at {}, a leaf with {} ports of {} takes 1 to {} servers, not {}", formatRatio(ratio), ports,
             formatSpeed(plan.speed), most, plan.serversPerLeaf);
    }
    plan.uplinksPerLeaf = uplinksFor(plan.serversPerLeaf, ratio);
    plan.units = divideRoundingUp(request.servers, plan.serversPerLeaf);
}

int unitsPerPod(const FabricPlan& plan, int ports) {
    return ports / 2 / plan.rails;
}

/// A pod has a spine for each uplink of a leaf. The spines at one place in their pods share a group of cores.
void planThreeTiers(FabricPlan& plan, const FabricRequest& request, int ports) {
    const int podUnits = unitsPerPod(plan, ports);
    if (plan.units > 1LL * podUnits * ports) {
        const double units = std::max(1.0 * podUnits * ports, std::floor(1.0 * ports / plan.rails));
        fail("switches with a radix of {} reach at most {} at {} a leaf, not {}", ports,
             counted(units * plan.serversPerLeaf, "server"), plan.serversPerLeaf, formatNumber(request.servers));
    }
    plan.pods = divideRoundingUp(plan.units, podUnits);
    const int spineUplinks = podUnits * plan.rails;
    const int spines = plan.pods * plan.uplinksPerLeaf;
    plan.switchesByTier.push_back(spines);
    plan.switchesByTier.push_back(plan.uplinksPerLeaf * upperSwitchCount(plan.pods, spineUplinks, ports));
    plan.linksByTier.push_back(spines * spineUplinks);
}

void wireCore(Cabler& cabler, const FabricPlan& plan, std::span<const DeviceId> spines,
              std::span<const DeviceId> cores) {
    const int groupSize = plan.switchesByTier[2] / plan.uplinksPerLeaf;
    const Uplinks uplinks{plan.linksByTier[2] / plan.switchesByTier[1], plan.speed};
    for (int i = 0; i < std::ssize(spines); ++i) {
        wireLayer(cabler, spines.subspan(i, 1), cores.subspan(i % plan.uplinksPerLeaf * groupSize, groupSize), uplinks);
    }
}

} // namespace

FabricPlan planRailOptimized(const FabricRequest& request, const Catalog& catalog) {
    if (request.servers < 1 || request.servers > limits::devices / 2) {
        fail("the number of servers must be from 1 to {}, not {}", formatNumber(limits::devices / 2.0),
             request.servers);
    }
    const Parts parts = chooseParts(request, catalog);
    FabricPlan plan{.gpus = request.servers * parts.server.server().gpus(), .rails = parts.server.server().gpuSlots()};
    plan.speed = std::min(parts.nic.nic().speed, parts.switchType.ports().fastestPort());
    const int ports = parts.switchType.ports().portsAt(plan.speed);
    planLeaves(plan, request, ports);
    const int leaves = plan.units * plan.rails;
    const auto checkLinks = [](double links) {
        if (links > limits::links) {
            fail("this fabric has more than the {} that a design can hold", counted(limits::links, "link"));
        }
    };
    checkLinks(1.0 * leaves * plan.uplinksPerLeaf);
    plan.switchesByTier = {leaves};
    plan.linksByTier = {request.servers * plan.rails, leaves * plan.uplinksPerLeaf};
    if (request.leastSpines < 1 || request.leastSpines > plan.uplinksPerLeaf) {
        fail("a leaf with {} reaches 1 to {} spines, not {}", counted(plan.uplinksPerLeaf, "uplink"),
             plan.uplinksPerLeaf, request.leastSpines);
    }
    if (const int spines = upperSwitchCount(leaves, plan.uplinksPerLeaf, ports, request.leastSpines); spines > 0) {
        plan.switchesByTier.push_back(spines);
    } else {
        planThreeTiers(plan, request, ports);
    }
    checkLinks(std::accumulate(plan.linksByTier.begin(), plan.linksByTier.end(), 0.0));
    return plan;
}

Design buildRailOptimized(const FabricRequest& request, const Catalog& catalog) {
    const FabricPlan plan = planRailOptimized(request, catalog);
    const Parts parts = chooseParts(request, catalog);
    Draft draft(catalog);
    draft.setTargets({.oversubscription = request.oversubscription});
    draft.use(parts.nic);
    const std::vector<DeviceId> servers = addDevices(draft, parts.server, request.servers);
    const std::vector<DeviceId> leaves = addDevices(draft, parts.switchType, plan.switchesByTier[0], "leaf");
    const std::vector<DeviceId> spines = addDevices(draft, parts.switchType, plan.switchesByTier[1], "spine");

    Cabler cabler(draft);
    for (int i = 0; i < request.servers; ++i) {
        for (int rail = 0; rail < plan.rails; ++rail) {
            if (parts.server.server().slots[rail].nic.empty()) {
                fitNic(draft, servers[i], parts.nic, rail);
            }
            cabler.connectSlot(servers[i], rail, leaves[i / plan.serversPerLeaf * plan.rails + rail], NetworkRole::Gpu);
        }
    }
    const Uplinks uplinks{plan.uplinksPerLeaf, plan.speed};
    if (plan.switchesByTier.size() == 2) {
        wireLayer(cabler, leaves, spines, uplinks);
    } else {
        const int podLeaves = unitsPerPod(plan, parts.switchType.ports().portsAt(plan.speed)) * plan.rails;
        for (int i = 0; i < std::ssize(leaves); ++i) {
            wireLayer(cabler, {&leaves[i], 1},
                      std::span(spines).subspan(i / podLeaves * plan.uplinksPerLeaf, plan.uplinksPerLeaf), uplinks);
        }
        wireCore(cabler, plan, spines, addDevices(draft, parts.switchType, plan.switchesByTier[2], "core"));
    }
    if (request.gateway) {
        addFrontEnd(draft, servers, catalog.part("gateway", PartKind::Gateway));
    }
    return draft.design();
}

} // namespace railyard
