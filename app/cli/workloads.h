// The workloads of railyard-cli simulate. Each adds its options to the command, and returns what runs it.
#pragma once

#include "app/cli/design_input.h"
#include "app/cli/output.h"
#include "core/workloads/flow_run.h"

#include <functional>
#include <string>
#include <vector>

namespace railyard::cli {

struct Simulation {
    DesignInput design;
    std::string workload;
    RunOptions run;
    std::vector<std::string> sizes; ///< For collectives and traffic.
    bool json = false;
};

using Workload = std::function<void(const Simulation&)>;

Workload addCollectiveOptions(CLI::App& command);
Workload addTrafficOptions(CLI::App& command);
Workload addInferenceOptions(CLI::App& command);

/// Adds the keys `busiest_links` and `tier_load`, or prints the same.
void reportLoads(const Fabric& fabric, const std::vector<BusyLink>& links, const std::vector<double>& tiers,
                 Json* json);

} // namespace railyard::cli
