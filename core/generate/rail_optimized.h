// The rail-optimised fabric: in each unit a leaf per NIC index, under spines, and under a core where two tiers run out.
#pragma once

#include "core/generate/topologies.h"

namespace railyard {

FabricPlan planRailOptimized(const FabricRequest& request, const Catalog& catalog);
Design buildRailOptimized(const FabricRequest& request, const Catalog& catalog);

} // namespace railyard
