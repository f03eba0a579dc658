// NICs that are cabled to the leaf of another rail. Everything links up, and runs slowly.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/fabric/structure.h"
#include "core/model/link_edits.h"

#include <fmt/format.h>

namespace railyard {

namespace {

std::vector<Fix> recable(const Fabric& fabric, const Network& network, const std::vector<Arc>& strays) {
    std::vector<LinkMove> moves;
    std::map<std::pair<NodeIndex, int>, std::vector<NodeIndex>> leavesOfNic;
    for (const Arc arc : strays) {
        const NodeIndex server = fabric.from(arc);
        const int rail = fabric.slotOf(arc);
        std::vector<NodeIndex>& taken = leavesOfNic[{server, rail}];
        for (const Neighbour& leaf : network.neighbours(server)) {
            if (fabric.slotOf(leaf.arc) == rail) {
                taken.push_back(leaf.node);
            }
        }
        if (taken.emplace_back(leafOnRail(network, server, rail, taken)) < 0) {
            return {};
        }
        moves.push_back({fabric.links[linkOf(arc)].id, fabric.nodes[fabric.to(arc)].id, fabric.nodes[taken.back()].id});
    }
    return {recabling(moves)};
}

} // namespace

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
            if (node.gpus() > 0 && node.part->server().gpuSlots() == vote.nicsPerServer &&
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
             .devices = {servers.begin(), servers.end()},
             .fixes = recable(fabric, network, strays)}};
}

} // namespace railyard
