// Switches, and servers that forward, whose loss alone would cut other servers off.
#include "core/analysis/reach.h"
#include "core/analysis/rules/rule_list.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findSinglePointsOfFailure(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    // A management port has one link by design.
    if (network.role == NetworkRole::Management) {
        return {};
    }
    const std::vector<int> losses = measureSingleLosses(fabric, network).byNode;
    std::vector<NodeIndex> points;
    for (NodeIndex node = 0; node < std::ssize(losses); ++node) {
        if (losses[node] > 0) {
            points.push_back(node);
        }
    }
    if (points.empty()) {
        return {};
    }
    const NodeIndex worst = std::ranges::max(points, {}, [&](NodeIndex node) { return losses[node]; });
    // Where nothing is left joined, the largest piece is one server, which is as cut off as the rest.
    const int lost = losses[worst] + 1 == std::ssize(network.servers) ? losses[worst] + 1 : losses[worst];
    return {{.title = counted(points.size(), "single point of failure", "single points of failure"),
             .consequence = fmt::format("Losing {} would cut {} off from the {} network.", fabric.nameOf(worst),
                                        counted(lost, "server"), roleTitle(network.role)),
             .devices = points}};
}

} // namespace railyard
