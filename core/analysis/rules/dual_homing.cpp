// NICs with two ports on one switch, which looks redundant and is not.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/model/link_edits.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findFalseDualHoming(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    std::set<NodeIndex> servers;
    std::vector<Arc> doubled;
    std::vector<LinkMove> moves;
    for (const NodeIndex server : network.servers) {
        for (const std::vector<Arc>& arcs : arcsBySlot(fabric, network, server)) {
            std::vector<NodeIndex> taken;
            taken.reserve(arcs.size());
            for (const Arc arc : arcs) {
                taken.push_back(fabric.to(arc));
            }
            for (std::size_t i = 1; i < arcs.size(); ++i) {
                if (!fabric.nodes[taken[i]].isSwitch() ||
                    std::count(taken.begin(), taken.begin() + static_cast<int>(i), taken[i]) == 0) {
                    continue;
                }
                servers.insert(server);
                doubled.push_back(arcs[i]);
                if (const NodeIndex other = leafOnRail(network, server, fabric.slotOf(arcs[i]), taken); other >= 0) {
                    moves.push_back(
                        {fabric.links[linkOf(arcs[i])].id, fabric.nodes[taken[i]].id, fabric.nodes[other].id});
                    taken[i] = other;
                }
            }
        }
    }
    if (doubled.empty()) {
        return {};
    }
    Problem problem{.title = fmt::format("{} two ports on one switch", counted(doubled.size(), "NIC has", "NICs have")),
                    .consequence =
                        fmt::format("{} and another port of its NIC go to {}, so one failure takes both.",
                                    fabric.portOf(doubled.front()), fabric.nameOf(fabric.to(doubled.front()))),
                    .devices = {servers.begin(), servers.end()}};
    if (moves.size() == doubled.size()) {
        problem.fixes = {{"Move to the other leaf", [moves](Draft& draft) { moveLinks(draft, moves); }}};
    }
    return {problem};
}

} // namespace railyard
