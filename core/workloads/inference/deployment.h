// Places a model's replicas on a design's GPUs, in rank order. A replica stays within one server.
#pragma once

#include "core/workloads/inference/inference.h"

namespace railyard {

struct PlacedReplica {
    NodeIndex server = 0;
    int firstGpu = 0;
    Engine engine;
};

/// Refuses replicas that do not fit, in GPUs or in memory, and says what would.
std::vector<PlacedReplica> placeReplicas(const Fabric& fabric, const InferenceOptions& options);

} // namespace railyard
