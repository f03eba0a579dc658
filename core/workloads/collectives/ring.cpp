#include "core/workloads/collectives/ring.h"

#include "core/base/error.h"

#include <set>

namespace railyard {
namespace {

constexpr double mostStreams = 1200;

/// A server's exits on one rail. One that lacks the rail spreads the channel over all that it has.
std::vector<Arc> exitsOnRail(const Fabric& fabric, const std::vector<Arc>& exits, int rail) {
    std::vector<Arc> own;
    std::ranges::copy_if(exits, std::back_inserter(own), [&](Arc arc) { return fabric.slotOf(arc) == rail; });
    return own.empty() ? exits : own;
}

/// From the GPU beside the rail's NIC through all the others; a ring within one server closes on itself.
void addNvlinkChain(std::vector<Usage>& usages, const RingRequest& request, NodeIndex server, int rail) {
    const ServerSpec& spec = request.fabric.nodes[server].part->server();
    const int first = rail < std::ssize(spec.slots) ? spec.gpuNear(rail) : rail % spec.gpus();
    const int hops = request.servers.size() == 1 ? spec.gpus() : spec.gpus() - 1;
    for (int hop = 0; hop < hops; ++hop) {
        usages.push_back({request.insides.nvlink(server, (first + hop) % spec.gpus(), Direction::Out), 1});
        usages.push_back({request.insides.nvlink(server, (first + hop + 1) % spec.gpus(), Direction::In), 1});
    }
}

std::vector<std::string> noteMissingRails(const RingRequest& request, const std::vector<std::vector<Arc>>& exits,
                                          std::size_t rails) {
    std::vector<NodeIndex> lacking;
    for (std::size_t i = 0; i < exits.size(); ++i) {
        std::set<int> own;
        for (const Arc arc : exits[i]) {
            own.insert(request.fabric.slotOf(arc));
        }
        if (own.size() < rails) {
            lacking.push_back(request.servers[i]);
        }
    }
    if (lacking.empty()) {
        return {};
    }
    std::ranges::sort(lacking);
    return {fmt::format(
        "{} fewer than {} working NICs ({}). The server with the least sets the pace of the whole ring.",
        counted(lacking.size(), "server has", "servers have"), rails, listed(request.fabric.namesOf(lacking)))};
}

} // namespace

Ring buildRing(Simulator& simulator, const RingRequest& request, const std::stop_token& stop) {
    const Fabric& fabric = request.fabric;
    const std::size_t count = request.servers.size();
    if (count == 1) {
        std::vector<Usage> usages;
        addNvlinkChain(usages, request, request.servers.front(), 0);
        return {.channels = {simulator.addRoute(usages)}};
    }
    Router router(fabric, fabric.gpuNetwork());
    std::vector<std::vector<Arc>> exits;
    std::set<int> rails;
    for (const NodeIndex server : request.servers) {
        if (exits.emplace_back(router.exits(server)).empty()) {
            fail("{} has no working link on the GPU network", fabric.nameOf(server));
        }
        for (const Arc arc : exits.back()) {
            rails.insert(fabric.slotOf(arc));
        }
    }
    // The chips of a torus have no rails: one ring takes the shortest way from each to the next.
    const bool direct = fabric.gpuNetwork().structure.grid.has_value();
    if (direct) {
        rails = {0};
    }
    Ring ring{.notes = noteMissingRails(request, exits, rails.size())};
    if (direct) {
        ring.notes.emplace_back("One ring passes through all chips, so most links of each are idle.");
    }
    if (std::ranges::any_of(request.servers, [&](NodeIndex server) {
            return fabric.design->device(fabric.nodes[server].id).domain != 0;
        })) {
        ring.notes.emplace_back("The ring crosses the network between servers, even where they share NVLink.");
    }
    Random random(request.run.seed);
    const double streamShare = mostStreams / static_cast<double>(count * rails.size());
    for (const int rail : rails) {
        const auto route = static_cast<RouteId>(simulator.trace().routes.size());
        std::vector<Usage> inside;
        std::vector<Transfer> hops;
        for (std::size_t i = 0; i < count; ++i) {
            throwIfStopped(stop);
            const std::size_t next = (i + 1) % count;
            const NodeIndex from = request.servers[i];
            const NodeIndex to = request.servers[next];
            std::vector<Transfer> hop =
                direct ? router.shortestTransfers(from, to)
                       : router.transfers(exitsOnRail(fabric, exits[i], rail), exitsOnRail(fabric, exits[next], rail));
            if (hop.empty()) {
                hop = router.transfers(exits[i], exits[next]);
            }
            if (hop.empty()) {
                fail("{} cannot reach {} through the switches of the GPU network", fabric.nameOf(from),
                     fabric.nameOf(to));
            }
            addNvlinkChain(inside, request, from, rail);
            for (const Transfer& transfer : hop) {
                request.insides.addPcie(inside, from, fabric.slotOf(transfer.leaving), Direction::Out, transfer.share);
                request.insides.addPcie(inside, to, fabric.slotOf(reversed(transfer.entering)), Direction::In,
                                        transfer.share);
            }
            if (request.run.record && random.uniform() < streamShare) {
                ring.streams.push_back(
                    {route, StreamKind::Collective, from, to, rail, samplePaths(router, hop, random)});
            }
            hops.insert(hops.end(), hop.begin(), hop.end());
        }
        std::vector<Usage> usages = asUsages(router.spread(std::move(hops), stop));
        usages.insert(usages.end(), inside.begin(), inside.end());
        ring.channels.push_back(simulator.addRoute(std::move(usages)));
    }
    return ring;
}

} // namespace railyard
