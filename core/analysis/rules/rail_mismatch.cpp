// NICs that are cabled to the leaf of another rail. Everything links up, and runs slowly.
#include "core/analysis/rules/rules.h"
#include "core/fabric/structure.h"

#include <fmt/core.h>

#include <set>

namespace railyard {

std::vector<Problem> findRailMismatches(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    std::set<NodeIndex> servers;
    std::vector<Arc> strays;
    for (const NodeIndex leaf : network.switches) {
        if (network.structure.rail[leaf] < 0) {
            continue;
        }
        const RailVote vote = voteOnRail(fabric, network, leaf);
        for (const Neighbour& neighbour : network.neighbours(leaf)) {
            const FabricNode& node = fabric.nodes[neighbour.node];
            if (node.isServer() && node.part->server().gpuSlots() == vote.nicsPerServer &&
                fabric.slotOf(reversed(neighbour.arc)) != vote.rail) {
                servers.insert(neighbour.node);
                strays.push_back(reversed(neighbour.arc));
            }
        }
    }
    if (strays.empty()) {
        return {};
    }
    const Arc first = strays.front();
    return {{.title = fmt::format("{} on the wrong rail", counted(strays.size(), "NIC is", "NICs are")),
             .consequence =
                 fmt::format("{} belongs on rail {}, but {} serves rail {}. Its ring traffic must cross the spines.",
                             fabric.portOf(first), fabric.slotOf(first), fabric.nameOf(fabric.to(first)),
                             network.structure.rail[fabric.to(first)]),
             .devices = {servers.begin(), servers.end()}}};
}

} // namespace railyard
