// Racks that draw too much, weigh too much, or whose devices do not fit in them.
#include "core/analysis/rules/rule_list.h"
#include "core/physical/plan.h"
#include "core/physical/plan_edits.h"
#include "core/physical/rack_packing.h"

#include <fmt/format.h>

namespace railyard {
namespace {

constexpr std::size_t mostDescribed = 3;

std::string describeExcess(const Fabric& fabric, const RackLayout& layout, const Rack& rack) {
    const std::string name = rackName(rack.spot);
    if (!fitsInRack({.mostPower = rack.load.mostPower}, layout.hall)) {
        return fmt::format("{} draws up to {}, and may draw {}.", name, formatPower(rack.load.mostPower),
                           formatPower(layout.hall.rackPower));
    }
    if (!fitsInRack({.kilograms = rack.load.kilograms}, layout.hall)) {
        return fmt::format("{} holds {} kg, and may hold {} kg.", name, formatNumber(rack.load.kilograms),
                           formatNumber(layout.hall.rackKilograms));
    }
    return fmt::format("In {}, another device or the top of its {}U is in the way of {}.", name, layout.hall.rackUnits,
                       listed(fabric.namesOf(layout.misfitsOf(rack))));
}

} // namespace

std::vector<Problem> findOverloadedRacks(const Fabric& fabric, const PhysicalPlan& plan) {
    Problem problem;
    std::vector<std::string> names;
    for (const Rack& rack : plan.layout.racks) {
        if (!plan.layout.isOverloaded(rack)) {
            continue;
        }
        if (names.size() < mostDescribed) {
            problem.consequence += (names.empty() ? "" : " ") + describeExcess(fabric, plan.layout, rack);
        }
        names.push_back(rackName(rack.spot));
        problem.devices.insert(problem.devices.end(), rack.devices.begin(), rack.devices.end());
    }

    if (names.empty()) {
        return {};
    }
    problem.title = fmt::format("{} overloaded: {}", counted(names.size(), "rack is", "racks are"), listed(names));
    if (isPlacedByHand(*fabric.design)) {
        problem.fixes = {{"Place automatically", placeAutomatically}};
    }
    return {problem};
}

} // namespace railyard
