#include "core/workloads/run_figures.h"

namespace railyard {
namespace {

ComparedFigure timeFigure(const char* title, Duration time) {
    return {title, formatDuration(time), time.seconds(), ComparedFigure::Less};
}

} // namespace

std::vector<ComparedFigure> figuresToCompare(const CollectiveResult& result) {
    return {{"Bus bandwidth", formatByteRate(result.busBandwidth), result.busBandwidth.gigabytesPerSecond(),
             ComparedFigure::More},
            timeFigure("Time", result.time),
            {"Algorithm", algorithms.of(result.algorithm)},
            {"Limited by", result.bottleneck}};
}

std::vector<ComparedFigure> figuresToCompare(const TrafficRun& run) {
    return {timeFigure("Last flow", run.makespan),
            timeFigure("Mean finish", run.meanFinish),
            {"Limited by", run.flows.bottleneck.words}};
}

std::vector<ComparedFigure> figuresToCompare(const InferenceRun& run) {
    const auto at = [](const char* title, const Distribution& times, double share) {
        return times.sorted.empty() ? ComparedFigure{title, "–"} : timeFigure(title, times.percentile(share));
    };
    return {at("First token, p99", run.timeToFirstToken, 0.99),
            at("First token, median", run.timeToFirstToken, 0.5),
            at("Between tokens", run.timeBetweenTokens, 0.5),
            {"Output tokens a second", formatNumber(run.outputTokensPerSecond), run.outputTokensPerSecond,
             ComparedFigure::More}};
}

} // namespace railyard
