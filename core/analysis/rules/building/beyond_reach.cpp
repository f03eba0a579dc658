// Links that are longer than any module reaches.
#include "core/analysis/rules/rule_list.h"
#include "core/physical/plan.h"
#include "core/physical/plan_edits.h"

#include <fmt/format.h>

#include <set>

namespace railyard {

std::vector<Problem> findLinksBeyondReach(const Fabric& fabric, const PhysicalPlan& plan) {
    const Length reach = reachOf(Medium::LongSingleMode);
    std::set<NodeIndex> ends;
    int count = 0;
    for (LinkIndex link = 0; link < std::ssize(fabric.links); ++link) {
        if (plan.cabling.routeOfLink[link] > reach) {
            ++count;
            ends.insert(fabric.links[link].ends.begin(), fabric.links[link].ends.end());
        }
    }
    if (count == 0) {
        return {};
    }
    Problem problem{.title = counted(count, "link is", "links are") + " beyond reach",
                    .consequence = fmt::format("The longest runs {}, and single-mode modules reach {}.",
                                               formatLength(plan.totals.longestRoute), formatLength(reach)),
                    .devices = {ends.begin(), ends.end()}};
    if (isPlacedByHand(*fabric.design)) {
        problem.fixes = {{"Place automatically", placeAutomatically}};
    }
    return {problem};
}

} // namespace railyard
