#include "core/workloads/recording.h"

#include "core/catalog/catalog.h"
#include "core/fabric/structure.h"

#include <set>

namespace railyard {
namespace {

constexpr int pathsPerStream = 12;
constexpr int mostBuckets = 200;

/// The times at which rates change, or even steps if there are too many of them.
std::vector<double> bucketEdges(const Recording& recording) {
    const double end = recording.duration.seconds();
    std::set<double> times = {0, end};
    for (const Trace::Route& route : recording.trace.routes) {
        for (const RateChange& change : route.changes) {
            if (change.time < end * (1 - 1e-9) && times.size() <= mostBuckets) {
                times.insert(change.time);
            }
        }
    }
    if (times.size() > mostBuckets) {
        times.clear();
        for (int i = 0; i <= mostBuckets; ++i) {
            times.insert(end * i / mostBuckets);
        }
    }
    return {times.begin(), times.end()};
}

} // namespace

void addLinkResources(Simulator& simulator, const Fabric& fabric, bool ideal) {
    for (const FabricLink& link : fabric.links) {
        const double efficiency = ideal ? 1 : builtInCatalog().calibration.transports.at(link.protocol).efficiency();
        simulator.addResource(link.capacity.bytesPerSecond() * efficiency);
        simulator.addResource(link.capacity.bytesPerSecond() * efficiency);
    }
}

std::vector<Usage> asUsages(const std::vector<ArcShare>& shares) {
    std::vector<Usage> usages;
    usages.reserve(shares.size());
    for (const ArcShare& share : shares) {
        usages.push_back({share.arc, share.share});
    }
    return usages;
}

std::vector<std::vector<Arc>> samplePaths(Router& router, const std::vector<Transfer>& transfers, Random& random) {
    std::vector<std::vector<Arc>> paths;
    for (int i = 0; i < pathsPerStream; ++i) {
        auto transfer = transfers.begin();
        for (double left = random.uniform(); left >= transfer->share && transfer + 1 != transfers.end(); ++transfer) {
            left -= transfer->share;
        }
        paths.push_back(router.samplePath(*transfer, random));
        if (transfers.size() == 1 && paths.front().size() <= 2) {
            break;
        }
    }
    return paths;
}

std::vector<Series> busiestLinkPerTier(const Fabric& fabric, const Network& network, const Recording& recording) {
    const std::vector<int>& tier = network.structure.tier;
    std::vector<Series> series(std::max(network.structure.tiers, network.links.empty() ? 0 : 1));
    for (int lower = 0; lower < std::ssize(series); ++lower) {
        series[lower].name = tierName(lower) + "–" + tierName(network.structure.tiers == 0 ? 0 : lower + 1);
    }
    const std::vector<double> edges = bucketEdges(recording);
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
        const std::vector<float> loads = recording.trace.loadBetween(edges[i], edges[i + 1]);
        std::vector<float> busiest(series.size());
        for (const LinkIndex link : network.links) {
            const int lower = std::min(tier[fabric.links[link].ends[0]], tier[fabric.links[link].ends[1]]);
            float& most = busiest[std::clamp<int>(lower, 0, std::ssize(busiest) - 1)];
            most = std::max({most, loads[2 * link], loads[2 * link + 1]});
        }
        for (std::size_t lower = 0; lower < series.size(); ++lower) {
            series[lower].points.push_back({edges[i], busiest[lower]});
            series[lower].points.push_back({edges[i + 1], busiest[lower]});
        }
    }
    return series;
}

} // namespace railyard
