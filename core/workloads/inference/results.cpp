// Reading an inference run: percentiles, and the queues over time.
#include "core/workloads/inference/inference.h"

#include <numeric>

namespace railyard {

Duration Distribution::mean() const {
    return sorted.empty()
               ? Duration()
               : std::accumulate(sorted.begin(), sorted.end(), Duration()) / static_cast<double>(sorted.size());
}

Duration Distribution::percentile(double share) const {
    if (sorted.empty()) {
        return {};
    }
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const Duration above = sorted[std::min(below + 1, sorted.size() - 1)];
    return sorted[below] + (above - sorted[below]) * (place - static_cast<double>(below));
}

QueueState ReplicaLog::at(double seconds) const {
    const auto after = std::ranges::upper_bound(changes, seconds, {}, &QueueState::seconds);
    return after == changes.begin() ? QueueState() : *std::prev(after);
}

std::vector<Series> InferenceRun::queueSeries() const {
    constexpr int buckets = 300;
    std::vector<QueueState> steps;
    for (const ReplicaLog& replica : replicas) {
        QueueState before;
        for (const QueueState& state : replica.changes) {
            steps.push_back({state.seconds, state.waiting - before.waiting, state.running - before.running});
            before = state;
        }
    }
    std::ranges::stable_sort(steps, {}, &QueueState::seconds);
    std::vector<Series> series = {{"running"}, {"waiting"}};
    QueueState total;
    auto step = steps.begin();
    for (int bucket = 1; bucket <= buckets; ++bucket) {
        const double end = duration.seconds() * bucket / buckets;
        QueueState peak = total;
        for (; step != steps.end() && step->seconds <= end; ++step) {
            peak.waiting = std::max(peak.waiting, total.waiting += step->waiting);
            peak.running = std::max(peak.running, total.running += step->running);
        }
        series[0].points.push_back({end, 1.0 * peak.running});
        series[1].points.push_back({end, 1.0 * peak.waiting});
    }
    return series;
}

} // namespace railyard
