// A training step on a fabric. GPUs are taken in Megatron's order: tensor, context, data and then pipeline parallelism.
#pragma once

#include "core/base/quantities.h"
#include "core/workloads/training/job.h"
#include "core/workloads/training/pipeline.h"

#include <optional>
#include <string>
#include <vector>

namespace railyard {

struct TrainingRun {
    int gpus = 0;
    int replicas = 0;
    int microbatches = 0;
    double sequences = 0;
    Duration step;
    double mfu = 0;
    SecondsByActivity seconds{};
    std::vector<std::pair<std::string, Bytes>> memory;
    Bytes memoryOfAGpu;
    std::vector<std::string> notes;
    // Only in a recorded run.
    std::vector<int> stagesShown;
    std::vector<Span> spans;
    std::optional<Recording> recording;

    Duration exposedCommunication() const;
    Bytes memoryUsed() const;
};

TrainingRun simulateTraining(const Fabric& fabric, const TrainingOptions& options, const std::stop_token& stop = {});

struct ScalingPoint {
    int gpus = 0;
    double mfuWithTheSameBatch = 0; ///< 0 where that would be too many microbatches to simulate.
    double mfuWithTheSameBatchAGpu = 0;
};

/// The job of `whole` on half its replicas, a quarter, and so on; the smallest first.
std::vector<ScalingPoint> measureScaling(const Fabric& fabric, const TrainingOptions& options, const TrainingRun& whole,
                                         const std::stop_token& stop = {});

} // namespace railyard
