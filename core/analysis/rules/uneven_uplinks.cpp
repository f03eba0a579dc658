// Switches whose uplinks favour some upper switches, or miss one that their peers reach.
#include "core/analysis/rules/rules.h"
#include "core/fabric/structure.h"

#include <fmt/core.h>

namespace railyard {

std::vector<Problem> findUnevenUplinks(const RuleInput& input) {
    const Fabric& fabric = input.fabric;
    const Network& network = input.network;
    const auto uplinksOf = [&](NodeIndex node) {
        std::map<NodeIndex, Bandwidth> uplinks;
        for (const Neighbour& neighbour : network.neighbours(node)) {
            if (network.structure.tier[neighbour.node] > network.structure.tier[node] &&
                fabric.capacity(neighbour.arc).positive()) {
                uplinks[neighbour.node] += fabric.capacity(neighbour.arc);
            }
        }
        return uplinks;
    };
    std::vector<Problem> problems;
    for (const TierRatio& tier : input.oversubscription.tiers) {
        // For each upper switch, the most upper switches that any switch under it reaches.
        std::vector<std::size_t> widest(fabric.nodes.size());
        for (const SwitchRatio& lower : tier.switches) {
            const auto uplinks = uplinksOf(lower.node);
            for (const auto& uplink : uplinks) {
                widest[uplink.first] = std::max(widest[uplink.first], uplinks.size());
            }
        }
        std::vector<NodeIndex> uneven;
        for (const SwitchRatio& lower : tier.switches) {
            const auto uplinks = uplinksOf(lower.node);
            const auto differs = [&](const auto& uplink) {
                return uplink.second != uplinks.begin()->second || widest[uplink.first] > uplinks.size();
            };
            if (std::ranges::any_of(uplinks, differs)) {
                uneven.push_back(lower.node);
            }
        }
        if (uneven.empty()) {
            continue;
        }
        std::ranges::sort(uneven);
        problems.push_back(
            {.title = fmt::format("{} uneven uplinks", counted(uneven.size(), tierName(tier.tier) + " has",
                                                               tierName(tier.tier, true) + " have")),
             .consequence = fmt::format("Some {} get fewer links than others, so those links fill first.",
                                        tierName(tier.tier + 1, true)),
             .devices = uneven});
    }
    return problems;
}

} // namespace railyard
