#include "core/workloads/inference/front_end.h"

#include "core/base/error.h"

namespace railyard {
namespace {

FrontEnd unlimitedFrontEnd(Simulator& simulator, const std::vector<NodeIndex>& servers) {
    FrontEnd frontEnd{
        .notes = {"The design has no wired gateway, so requests arrive over an unlimited front-end network."}};
    const auto freeRoute = [&] { return simulator.addRoute(std::vector<Usage>{{simulator.addResource(1e13), 1}}); };
    for (const NodeIndex server : servers) {
        const FrontEnd::Connection connection = frontEnd.connections[server] = {freeRoute(), freeRoute()};
        frontEnd.streams.push_back({connection.requests, StreamKind::Request, -1, server});
        frontEnd.streams.push_back({connection.replies, StreamKind::Reply, server, -1});
    }
    return frontEnd;
}

} // namespace

FrontEnd connectFrontEnd(Simulator& simulator, const Fabric& fabric, const std::vector<NodeIndex>& servers,
                         const RunOptions& options) {
    const auto network =
        std::ranges::find_if(fabric.networks, [](const Network& candidate) { return !candidate.gateways.empty(); });
    if (network == fabric.networks.end()) {
        return unlimitedFrontEnd(simulator, servers);
    }
    const auto working =
        std::ranges::find_if(network->gateways, [&](NodeIndex node) { return fabric.nodes[node].health > 0; });
    if (working == network->gateways.end()) {
        fail("{} has failed, so no request can arrive", fabric.nameOf(network->gateways.front()));
    }
    const NodeIndex gateway = *working;
    Router router(fabric, *network);
    Random random(options.seed);
    FrontEnd frontEnd;
    const auto connect = [&](NodeIndex from, NodeIndex to, StreamKind kind) {
        const std::vector<Transfer> transfers = router.transfers(router.portsOf(from), router.portsOf(to));
        if (transfers.empty()) {
            fail("{} cannot reach {} on the {} network; link them, or use fewer replicas", fabric.nameOf(from),
                 fabric.nameOf(to), roleTitle(network->role));
        }
        std::vector<std::vector<Arc>> paths = samplePaths(router, transfers, random);
        std::vector<Usage> usages;
        if (options.routing == Routing::Ecmp) {
            paths = {router.pathOf(transfers[random.below(transfers.size())], ShortestPaths::Choice::Hashed, random)};
            for (const Arc arc : paths.front()) {
                usages.push_back({arc});
            }
        } else {
            usages = asUsages(router.spread(transfers));
        }
        const RouteId route = simulator.addRoute(usages);
        frontEnd.streams.push_back({route, kind, from, to, -1, std::move(paths)});
        return route;
    };
    for (const NodeIndex server : servers) {
        frontEnd.connections[server] = {connect(gateway, server, StreamKind::Request),
                                        connect(server, gateway, StreamKind::Reply),
                                        static_cast<int>(frontEnd.streams.back().paths.front().size())};
    }
    return frontEnd;
}

} // namespace railyard
