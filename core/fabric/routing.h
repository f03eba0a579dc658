// Adaptive routing: traffic spreads over all shortest paths, each weighted by the product of its links' capacities.
#pragma once

#include "core/base/random.h"
#include "core/fabric/fabric.h"

namespace railyard {

/// Traffic that leaves a host by one arc and enters another host by a second. They are the same arc for a direct link.
struct Transfer {
    Arc leaving = 0;
    Arc entering = 0;
    double share = 1;
};

struct ArcShare {
    Arc arc = 0;
    double share = 0;
};

/// Routes through the working switches of one network. Hosts do not forward, unless they link to each other.
class Router {
public:
    Router(const Fabric& fabric, const Network& network);

    /// The arcs by which a host can send, in the order of its slots.
    std::vector<Arc> exits(NodeIndex host) const;
    /// Every way from one of `sources` to the reverse of one of `destinations`, both being exits.
    /// The shares add up to 1; the list is empty if there is no way.
    std::vector<Transfer> transfers(std::span<const Arc> sources, std::span<const Arc> destinations) const;
    /// For hosts that forward, and so are free to choose their ports: the ways that start and end a shortest path.
    std::vector<Transfer> shortestTransfers(NodeIndex from, NodeIndex to);
    /// The load that the transfers put on each arc together.
    std::vector<ArcShare> spread(std::vector<Transfer> all, const std::stop_token& stop = {});
    /// One of a transfer's paths, each as likely as its share of the traffic.
    std::vector<Arc> samplePath(const Transfer& transfer, Random& random);

private:
    /// The parallel arcs from one switch to another.
    struct Trunk {
        NodeIndex to = 0;
        double gbps = 0;
        int firstArc = 0;
        int arcCount = 0;
    };

    std::span<const Trunk> trunksOf(NodeIndex node) const;
    /// Counts weighted shortest paths to `target`, outwards until every source is reached.
    void search(NodeIndex target, std::span<const NodeIndex> sources);
    /// The share of a switch's traffic that takes a trunk, in the last search.
    double shareOf(NodeIndex node, const Trunk& trunk) const;

    const Fabric* fabric_;
    const Network* network_;
    std::vector<int> firstTrunk_;
    std::vector<Trunk> trunks_;
    std::vector<Arc> trunkArcs_;
    std::vector<bool> forwards_;
    std::vector<int> component_;
    std::vector<int> distance_;
    std::vector<long double> paths_;
    std::vector<NodeIndex> reached_;
};

} // namespace railyard
