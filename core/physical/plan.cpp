#include "core/physical/plan.h"

#include "core/physical/chassis.h"

namespace railyard {

PhysicalPlan planPhysically(const Fabric& fabric) {
    Cages cages = findCages(fabric);
    PhysicalPlan plan{.layout = layOutRacks(fabric, cages)};
    plan.cabling = chooseCables(fabric, std::move(cages), plan.layout);
    plan.bill = listMaterials(fabric, plan.layout, plan.cabling);
    const Cabling& cabling = plan.cabling;
    PlanTotals& totals = plan.totals;
    totals.links = static_cast<int>(fabric.links.size());
    totals.cables = static_cast<int>(cabling.cables.size());
    totals.cages = static_cast<int>(cabling.cages.inUse.size());
    totals.longestRoute = fabric.links.empty() ? Length() : std::ranges::max(cabling.routeOfLink);
    std::vector<Power> optics(fabric.nodes.size());
    for (int index = 0; index < totals.cages; ++index) {
        const Cage& cage = cabling.cages.inUse[index];
        optics[cage.node] += cabling.powerOfCage(index);
        if (isOptical(cabling.mediumOfCage[index])) {
            ++totals.modules;
            totals.twinPortModules += cage.isTwinPort() ? 1 : 0;
        }
    }
    for (Rack& rack : plan.layout.racks) {
        for (const NodeIndex node : rack.devices) {
            const Chassis chassis = chassisOf(*fabric.nodes[node].part);
            rack.load += {chassis.rackUnits, chassis.kilograms, chassis.typicalPower + optics[node],
                          chassis.mostPower + optics[node]};
            (fabric.nodes[node].isSwitch() ? totals.switchPower : totals.serverPower) += chassis.mostPower;
            totals.opticsPower += optics[node];
        }

        totals.typicalPower += rack.load.typicalPower;
    }

    for (const BillLine& line : plan.bill) {
        if (line.isNetwork()) {
            totals.networkCost += line.total();
            totals.unpricedLines += line.price ? 0 : 1;
        }
    }
    return plan;
}

} // namespace railyard
