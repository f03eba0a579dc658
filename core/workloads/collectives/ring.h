// NCCL's ring: a channel for each rail, which enters a server by that rail's NIC and passes its GPUs over NVLink.
// A channel is pipelined, so it is one flow across all of its hops, and the slowest hop sets its pace.
#pragma once

#include "core/workloads/recording.h"
#include "core/workloads/server_resources.h"

namespace railyard {

struct Ring {
    std::vector<RouteId> channels;
    std::vector<Stream> streams; ///< Of a sample of the hops, if asked for.
    std::vector<std::string> notes;
};

struct RingRequest {
    const Fabric& fabric;
    const ServerResources& insides;
    std::span<const NodeIndex> servers; ///< In the ring's order.
    RunOptions run;
};

/// Refuses a ring in which one server cannot reach the next.
Ring buildRing(Simulator& simulator, const RingRequest& request, const std::stop_token& stop);

} // namespace railyard
