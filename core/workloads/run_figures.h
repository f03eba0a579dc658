// The figures by which runs of one workload on several designs are compared. The first is the headline.
#pragma once

#include "core/analysis/comparison.h"
#include "core/workloads/collectives/collective.h"
#include "core/workloads/inference/inference.h"
#include "core/workloads/traffic.h"

#include <vector>

namespace railyard {

std::vector<ComparedFigure> figuresToCompare(const CollectiveResult& result);
std::vector<ComparedFigure> figuresToCompare(const TrafficRun& run);
std::vector<ComparedFigure> figuresToCompare(const InferenceRun& run);

} // namespace railyard
