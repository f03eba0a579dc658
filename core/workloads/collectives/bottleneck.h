// Names the resource that limited a run: the one that was busy for longest.
#pragma once

#include "core/workloads/server_resources.h"

namespace railyard {

/// Reads after "Limited by": "the servers' NICs", "the uplinks of leaf03".
std::string describeBottleneck(const Fabric& fabric, const ServerResources& insides, const Trace& trace,
                               double seconds);

} // namespace railyard
