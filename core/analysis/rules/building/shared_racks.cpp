// Switches that stand in for each other, and are all in one rack.
#include "core/analysis/rules/wiring_facts.h"
#include "core/physical/plan.h"
#include "core/physical/plan_edits.h"

#include <fmt/format.h>

namespace railyard {
namespace {

/// The sets of switches of which a device needs only one. A GPU server's rails are no such set, but the two leaves of
/// one of its NICs are. A host that only looks after the GPU network needs none.
std::vector<std::set<NodeIndex>> standInsOf(const Fabric& fabric, const Network& network, NodeIndex node) {
    const bool isByNic = network.role == NetworkRole::Gpu && fabric.nodes[node].gpus() > 0;
    if (network.role == NetworkRole::Gpu && fabric.nodes[node].isServer() && !isByNic) {
        return {};
    }
    std::map<int, std::set<NodeIndex>> byNic;
    for (const Neighbour& neighbour : network.neighbours(node)) {
        if (network.structure.tier[neighbour.node] > network.structure.tier[node]) {
            byNic[isByNic ? fabric.slotOf(neighbour.arc) : 0].insert(neighbour.node);
        }
    }
    std::vector<std::set<NodeIndex>> sets;
    for (auto& entry : byNic) {
        if (entry.second.size() > 1) {
            sets.push_back(std::move(entry.second));
        }
    }
    return sets;
}

} // namespace

std::vector<Problem> findSharedRacks(const Fabric& fabric, const PhysicalPlan& plan) {
    const auto rackOf = [&](NodeIndex node) { return plan.layout.mounts[node].rack; };
    std::vector<Problem> problems;
    for (const Network& network : fabric.networks) {
        std::set<std::set<NodeIndex>> together;
        for (NodeIndex node = 0; node < std::ssize(fabric.nodes) && network.role != NetworkRole::Management; ++node) {
            for (std::set<NodeIndex>& switches : standInsOf(fabric, network, node)) {
                const RackSpot rack = rackOf(*switches.begin());
                const auto isThere = [&](NodeIndex other) { return rackOf(other) == rack; };
                // What is lost with the rack anyway loses nothing by it.
                const bool servesOthers =
                    !isThere(node) || (fabric.nodes[node].isSwitch() &&
                                       !std::ranges::all_of(network.neighbours(node), isThere, &Neighbour::node));
                if (servesOthers && std::ranges::all_of(switches, isThere)) {
                    together.insert(std::move(switches));
                }
            }
        }
        if (together.empty()) {
            continue;
        }
        std::set<NodeIndex> all;
        for (const std::set<NodeIndex>& switches : together) {
            all.insert(switches.begin(), switches.end());
        }
        const std::vector<NodeIndex> first(together.begin()->begin(), together.begin()->end());
        Problem& problem = problems.emplace_back(Problem{
            .network = network.role,
            .title =
                fmt::format("{} of the {} network share a rack",
                            counted(all.size(), "redundant switch", "redundant switches"), roleTitle(network.role)),
            .consequence =
                fmt::format("{} stand in for each other, and are all in rack {}. If it loses power, so do they all.",
                            listed(fabric.namesOf(first)), rackName(rackOf(first.front()))),
            .devices = {all.begin(), all.end()}});
        if (isPlacedByHand(*fabric.design)) {
            problem.fixes = {{"Place automatically", placeAutomatically}};
        }
    }
    return problems;
}

} // namespace railyard
