// What a workload keeps for playback: the trace, and sample paths for the particles to follow.
#pragma once

#include "core/fabric/routing.h"
#include "core/sim/simulator.h"

namespace railyard {

/// What every workload takes.
struct RunOptions {
    bool ideal = false; ///< Nominal link and NVLink rates, with no latency, headers, PCIe or software limits.
    std::uint64_t seed = 1;
    bool record = false;
};

enum class StreamKind { Collective, Request, Reply };

/// The traffic of a route from one host to another.
struct Stream {
    RouteId route = 0;
    StreamKind kind = StreamKind::Collective;
    NodeIndex from = 0; ///< -1 for a gateway that the design does not have.
    NodeIndex to = 0;
    int rail = -1;
    std::vector<std::vector<Arc>> paths; ///< Drawn at random from the routing; none without a gateway.
};

struct Recording {
    Trace trace; ///< Its first resources are the fabric's arcs, in order.
    Duration duration;
    std::vector<Stream> streams;
};

/// Makes each arc of the fabric a resource whose id is the arc. Headers come off the capacity, unless `ideal`.
void addLinkResources(Simulator& simulator, const Fabric& fabric, bool ideal);
std::vector<Usage> asUsages(const std::vector<ArcShare>& shares);
/// A few paths of some transfers whose shares add up to 1; only one, where there is only one.
std::vector<std::vector<Arc>> samplePaths(Router& router, const std::vector<Transfer>& transfers, Random& random);

struct SeriesPoint {
    double x = 0;
    double y = 0;
};

struct Series {
    std::string name;
    std::vector<SeriesPoint> points;
};

/// For each tier of links, the share of capacity in use on its busiest link, against seconds.
std::vector<Series> busiestLinkPerTier(const Fabric& fabric, const Network& network, const Recording& recording);

} // namespace railyard
