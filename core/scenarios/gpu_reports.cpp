// Collectives and traffic as scenarios.
#include "core/io/traffic_files.h"
#include "core/scenarios/reports.h"

namespace railyard {
namespace {

std::vector<Bytes> sizesOf(const Options& options) {
    std::vector<Bytes> sizes;
    for (const std::string& text : options.has("bytes") ? options.list("bytes") : std::vector<std::string>{"1GiB"}) {
        std::ranges::copy(parseSizes(text), std::back_inserter(sizes));
    }
    return sizes;
}

} // namespace

CollectiveOptions collectiveOptionsOf(const ScenarioInput& input) {
    const Options options(input.scenario);
    return {.collective = collectives.parse(input.scenario.workload),
            .sizes = sizesOf(options),
            .algorithm = options.choice("algorithm", algorithms).value_or(Algorithm::Auto),
            .placement = options.choice("placement", placements).value_or(Placement::Packed),
            .run = options.conditions(input.record),
            .servers = serversNamed(input.fabric, options.list("on")),
            .jobs = options.count("jobs").value_or(1),
            .seeds = options.count("seeds").value_or(1),
            .comparesAlgorithms = options.flag("each-algorithm")};
}

std::vector<Message> messagesOf(const ScenarioInput& input) {
    const Options options(input.scenario);
    if (options.has("matrix") == options.has("pattern")) {
        fail("traffic needs either --matrix FILE, or --pattern permutation or incast");
    }
    if (sizesOf(options).size() != 1 || (options.has("matrix") && options.has("bytes"))) {
        fail("traffic takes --bytes only with --pattern, and only one size");
    }
    return options.has("matrix") ? loadTrafficMatrix(options.text("matrix"))
                                 : patternOf(*options.choice("pattern", trafficPatterns), input.fabric,
                                             sizesOf(options).front(), options.conditions(false).seed);
}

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

Report reportCollective(const ScenarioInput& input) {
    const CollectiveRun run = simulateCollective(input.fabric, collectiveOptionsOf(input), input.stop);
    return {.notes = run.notes, .figures = figuresToCompare(run.results.front())};
}

Report reportTraffic(const ScenarioInput& input) {
    const TrafficRun run =
        simulateTraffic(input.fabric, messagesOf(input), Options(input.scenario).conditions(false), input.stop);
    return {.notes = run.notes, .figures = figuresToCompare(run)};
}

} // namespace railyard
