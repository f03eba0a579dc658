// Everything that `check` and the health panel report about a fabric.
#pragma once

#include "core/analysis/bisection/bisection.h"
#include "core/analysis/rules/rules.h"

namespace railyard {

struct Counts {
    int servers = 0;
    int gpus = 0;
    int adapters = 0; ///< NICs that have a link.
    int switches = 0;
    int gateways = 0;
    int links = 0;
};

struct NetworkAnalysis {
    NetworkRole role = NetworkRole::Gpu;
    std::vector<int> switchesByTier;
    std::vector<int> linksByTier; ///< By the tier of the lower end: the first is server to leaf.
    Oversubscription oversubscription;
    std::optional<Bisection> bisection;
};

struct Analysis {
    Counts counts;
    std::vector<NetworkAnalysis> networks; ///< As in the fabric.
    std::vector<Problem> problems;         ///< The most severe first.

    bool hasErrors() const { return !problems.empty() && problems.front().severity == Severity::Error; }
};

Counts countParts(const Fabric& fabric);
Analysis analyse(const Fabric& fabric, const std::stop_token& stop = {});

} // namespace railyard
