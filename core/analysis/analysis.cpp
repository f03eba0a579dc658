#include "core/analysis/analysis.h"

#include "core/base/error.h"

namespace railyard {
namespace {

void countTiers(const Fabric& fabric, const Network& network, NetworkAnalysis& result) {
    const std::vector<int>& tier = network.structure.tier;
    result.switchesByTier.assign(network.structure.tiers, 0);
    result.linksByTier.assign(network.structure.tiers, 0);
    for (const NodeIndex node : network.switches) {
        if (tier[node] > 0) {
            ++result.switchesByTier[tier[node] - 1];
        }
    }
    for (const LinkIndex link : network.links) {
        const auto [lower, upper] = std::minmax(tier[fabric.links[link].ends[0]], tier[fabric.links[link].ends[1]]);
        // A management host on a spine still counts as a server's link; a link within a tier counts in none.
        if (lower >= 0 && lower < upper) {
            ++result.linksByTier[lower];
        }
    }
}

} // namespace

Counts countParts(const Fabric& fabric) {
    Counts counts{.links = static_cast<int>(fabric.links.size())};
    for (const FabricNode& node : fabric.nodes) {
        counts.gpus += node.gpus();
        if (node.isServer()) {
            ++counts.servers;
        } else {
            ++(node.isSwitch() ? counts.switches : counts.gateways);
        }
    }
    std::vector<std::pair<NodeIndex, int>> nics;
    for (Arc arc = 0; arc < 2 * counts.links; ++arc) {
        if (fabric.slotOf(arc) >= 0) {
            nics.emplace_back(fabric.from(arc), fabric.slotOf(arc));
        }
    }
    std::ranges::sort(nics);
    counts.adapters = static_cast<int>(std::unique(nics.begin(), nics.end()) - nics.begin());
    return counts;
}

Analysis analyse(const Fabric& fabric, const std::stop_token& stop) {
    Analysis analysis{.counts = countParts(fabric)};
    for (const Network& network : fabric.networks) {
        throwIfStopped(stop);
        NetworkAnalysis result{.role = network.role,
                               .oversubscription = measureOversubscription(fabric, network),
                               .bisection = bisect(fabric, network, stop)};
        countTiers(fabric, network, result);
        std::ranges::move(applyRules({fabric, network, result.oversubscription}),
                          std::back_inserter(analysis.problems));
        analysis.networks.push_back(std::move(result));
    }
    std::ranges::stable_sort(analysis.problems, {}, &Problem::severity);
    return analysis;
}

} // namespace railyard
