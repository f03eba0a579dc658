// Switches of the GPU network whose ratio is above the design's target.
#include "core/analysis/rules/rules.h"
#include "core/fabric/structure.h"

#include <fmt/core.h>

namespace railyard {

std::vector<Problem> findOversubscribedSwitches(const RuleInput& input) {
    if (input.network.role != NetworkRole::Gpu) {
        return {};
    }
    const double target = input.fabric.design->targets.oversubscription;
    std::vector<Problem> problems;
    for (const TierRatio& tier : input.oversubscription.tiers) {
        std::vector<NodeIndex> above;
        for (const SwitchRatio& entry : tier.switches) {
            if (entry.ratio() > target * (1 + 1e-9)) {
                above.push_back(entry.node);
            }
        }
        if (above.empty()) {
            continue;
        }
        const std::string& worst = input.fabric.nameOf(tier.worst().node);
        problems.push_back(
            {.title = fmt::format(
                 "{} the {} target",
                 counted(above.size(), tierName(tier.tier) + " exceeds", tierName(tier.tier, true) + " exceed"),
                 formatRatio(target)),
             .consequence = tier.worst().up.positive()
                                ? fmt::format("At full load, traffic leaving {} gets {} of its rate.", worst,
                                              formatPercent(std::min(1.0, 1 / tier.worst().ratio())))
                                : fmt::format("{} has no working uplink.", worst),
             .devices = above});
    }
    return problems;
}

} // namespace railyard
