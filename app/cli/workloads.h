// How railyard-cli simulate prints each kind of workload.
#pragma once

#include "core/scenarios/scenarios.h"

namespace railyard::cli {

struct Printing {
    bool json = false;
    std::string trace; ///< A file for the flows of traffic.
};

void runCollective(const ScenarioInput& input, const Printing& printing);
void runTraffic(const ScenarioInput& input, const Printing& printing);

} // namespace railyard::cli
