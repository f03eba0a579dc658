#include "core/analysis/oversubscription.h"

namespace railyard {

bool TierRatio::isUniform() const {
    return std::ranges::all_of(
        switches, [&](const SwitchRatio& other) { return other.down == worst().down && other.up == worst().up; });
}

Oversubscription measureOversubscription(const Fabric& fabric, const Network& network) {
    const Structure& structure = network.structure;
    std::map<int, std::vector<SwitchRatio>> byTier;
    for (const NodeIndex node : network.switches) {
        const int tier = structure.tier[node];
        if (tier < 1 || tier == structure.tiers) {
            continue;
        }
        SwitchRatio sums{node};
        bool wiredUp = false;
        for (const Neighbour& neighbour : network.neighbours(node)) {
            const int other = structure.tier[neighbour.node];
            wiredUp = wiredUp || other > tier;
            if (other != tier) {
                (other > tier ? sums.up : sums.down) += fabric.capacity(neighbour.arc);
            }
        }
        // A spine with nothing above it is the top of its own part of the fabric.
        if (sums.down.positive() && (wiredUp || tier == 1)) {
            byTier[tier].push_back(sums);
        }
    }
    Oversubscription result;
    for (auto& [tier, switches] : byTier) {
        std::ranges::stable_sort(switches, std::greater(), &SwitchRatio::ratio);
        const double worst = switches.front().ratio();
        result.worst = std::max(result.worst.value_or(0), worst);
        result.product *= worst;
        result.tiers.push_back({tier, std::move(switches)});
    }
    if (!result.worst && structure.tiers == 1) {
        result.worst = 1;
    }
    return result;
}

} // namespace railyard
