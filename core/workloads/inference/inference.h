// Serving a language model: requests pass a gateway to replicas, and tokens stream back across the fabric.
#pragma once

#include "core/workloads/inference/engine.h"
#include "core/workloads/inference/gateway.h"
#include "core/workloads/inference/requests.h"
#include "core/workloads/recording.h"

namespace railyard {

struct InferenceOptions {
    LanguageModel model;
    Precision precision = Precision::Bf16;
    std::optional<int>
        tensorParallel;          ///< By default the fewest GPUs on which the weights leave a fifth of memory free.
    std::optional<int> replicas; ///< By default as many as fit. They are placed in rank order.
    Policy policy = Policy::RoundRobin;
    std::vector<Request> requests;  ///< In order of arrival.
    std::optional<int> concurrency; ///< Users who start at 0 and send again when answered, whatever the arrival times.
    RunOptions run;
};

struct Distribution {
    std::vector<Duration> sorted;

    Duration mean() const;
    /// Interpolates between the nearest samples; `share` is from 0 to 1.
    Duration percentile(double share) const;
};

struct QueueState {
    double seconds = 0;
    int waiting = 0;
    int running = 0;
};

struct ReplicaLog {
    NodeIndex server = 0;
    int firstGpu = 0;
    std::vector<QueueState> changes; ///< Only in a recorded run.

    QueueState at(double seconds) const;
};

struct InferenceRun {
    int completed = 0;
    int rejected = 0;
    int tensorParallel = 1;
    Duration duration;
    double outputTokensPerSecond = 0;
    Distribution timeToFirstToken;
    Distribution timeBetweenTokens; ///< Each request's mean gap.
    std::vector<ReplicaLog> replicas;
    std::vector<double> finishSeconds; ///< Ascending.
    std::vector<std::string> notes;
    std::optional<Recording> recording;

    int completedBy(double seconds) const;
    /// Requests waiting and running over all replicas, against seconds: the peak of each of a few hundred buckets.
    std::vector<Series> queueSeries() const;
};

InferenceRun simulateInference(const Fabric& fabric, const InferenceOptions& options, const std::stop_token& stop = {});

} // namespace railyard
