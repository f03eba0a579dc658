// railyard-cli simulate, for the collectives and for traffic.
#include "app/cli/workloads.h"
#include "core/base/error.h"
#include "core/io/import/nccl_log.h"
#include "core/io/traffic_files.h"

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace railyard::cli {
namespace {

struct CollectiveArguments {
    CollectiveOptions options;
    std::string algorithm = "auto";
    std::string placement = "packed";
    std::vector<std::string> servers;
    std::string log;
};

std::vector<Bytes> sizesOf(const Simulation& simulation) {
    std::vector<Bytes> sizes;
    for (const std::string& text : simulation.sizes.empty() ? std::vector<std::string>{"1GiB"} : simulation.sizes) {
        std::ranges::copy(parseSizes(text), std::back_inserter(sizes));
    }
    return sizes;
}

Json toJson(const std::vector<CollectiveResult>& results) {
    Json list = Json::array();
    for (const CollectiveResult& result : results) {
        list.push_back({{"bytes", jsonNumber(result.bytes.count())},
                        {"time_us", result.time.microseconds()},
                        {"algbw_GBps", result.algorithmBandwidth.gigabytesPerSecond()},
                        {"busbw_GBps", result.busBandwidth.gigabytesPerSecond()},
                        {"bottleneck", result.bottleneck},
                        {"algorithm", algorithms.of(result.algorithm)},
                        {"protocol", result.protocol}});
    }
    return list;
}

void printJsonOf(const Fabric& fabric, const CollectiveRun& run, const std::optional<NcclLog>& log) {
    Json json = {{"workload", collectives.of(run.collective)},
                 {"gpus", run.ranks},
                 {"channels", run.channels},
                 {"notes", run.notes},
                 {"results", toJson(run.results)}};
    for (std::size_t i = 0; log && i < log->rows.size(); ++i) {
        json["results"][i]["measured_time_us"] = log->rows[i].time.microseconds();
    }
    for (const auto& [algorithm, results] : run.byAlgorithm) {
        json["by_algorithm"][algorithms.of(algorithm)] = toJson(results);
    }
    for (const Bandwidth rate : run.overSeeds) {
        json["busbw_over_seeds_GBps"].push_back(rate.gigabytesPerSecond());
    }
    reportLoads(fabric, run.busiestLinks, run.tierLoads, &json);
    printJson(json);
}

/// In the columns of nccl-tests, so that the two can be read side by side.
void printSweep(const CollectiveRun& run, const std::optional<NcclLog>& log) {
    const char* row = "{:1}{:>12}  {:>12}  {:>8}  {:>10}  {:>8}  {:>8}";
    const auto addCell = [](const std::string& cell) { fmt::print("  {:>16}", cell); };
    fmt::print(fmt::runtime(row), "#", "size", "count", "type", "time", "algbw", "busbw");
    if (log) {
        std::ranges::for_each(std::array{"measured (us)", "of predicted"}, addCell);
    }
    for (const auto& entry : run.byAlgorithm) {
        addCell(algorithms.of(entry.first));
    }
    fmt::print("  algorithm, and limit\n");
    fmt::print(fmt::runtime(row), "#", "(B)", "(elements)", "", "(us)", "(GB/s)", "(GB/s)");
    fmt::print("\n");
    for (std::size_t i = 0; i < run.results.size(); ++i) {
        const CollectiveResult& result = run.results[i];
        const auto fixed = [](double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); };
        const bool whole = run.collective == Collective::AllReduce || run.collective == Collective::Broadcast;
        fmt::print(fmt::runtime(row), "", fixed(result.bytes.count(), 0),
                   fixed(std::floor(result.bytes.count() / 4 / (whole ? 1 : run.ranks)), 0), "float",
                   fixed(result.time.microseconds(), 2), fixed(result.algorithmBandwidth.gigabytesPerSecond(), 2),
                   fixed(result.busBandwidth.gigabytesPerSecond(), 2));
        if (log) {
            std::ranges::for_each(std::array{fixed(log->rows[i].time.microseconds(), 2),
                                             fixed(100 * (result.time / log->rows[i].time), 0) + "%"},
                                  addCell);
        }
        for (const auto& entry : run.byAlgorithm) {
            addCell(fixed(entry.second[i].busBandwidth.gigabytesPerSecond(), 2));
        }
        fmt::print("  {} {}: {}\n", algorithms.of(result.algorithm), result.protocol, result.bottleneck);
    }
}

void runCollective(const Simulation& simulation, const CollectiveArguments& arguments) {
    CollectiveOptions options = arguments.options;
    options.collective = collectives.parse(simulation.workload);
    options.algorithm = algorithms.parse(arguments.algorithm);
    options.placement = placements.parse(arguments.placement);
    options.run = simulation.run;
    options.sizes = sizesOf(simulation);
    std::optional<NcclLog> log;
    if (!arguments.log.empty()) {
        if (!simulation.sizes.empty()) {
            fail("--compare takes its sizes from the log, so leave --bytes out");
        }
        log = loadNcclLog(arguments.log);
        options.sizes.clear();
        for (const NcclLog::Row& row : log->rows) {
            options.sizes.push_back(row.bytes);
        }
    }
    const Fabric fabric = simulation.design.compile();
    options.servers = serversNamed(fabric, arguments.servers);
    CollectiveRun run = simulateCollective(fabric, options);
    if (log) {
        run.notes.push_back(judge(*log, run, run.results));
        if (!mismatchOf(*log, run).empty()) {
            log.reset();
        }
    }
    printNotes(run.notes);
    if (simulation.json) {
        printJsonOf(fabric, run, log);
        return;
    }
    fmt::print("# {} on {}{}\n", collectives.of(run.collective), counted(run.ranks, "GPU"),
               options.jobs > 1 ? fmt::format(", the slowest of {} jobs", options.jobs) : "");
    printSweep(run, log);
    if (!run.overSeeds.empty()) {
        fmt::print("\nAt {}: {}\n", formatBytes(options.sizes.front()), run.describeSeeds());
    }
    if (options.sizes.size() == 1) {
        reportLoads(fabric, run.busiestLinks, run.tierLoads, nullptr);
    }
}

struct TrafficArguments {
    std::string matrix;
    std::string pattern;
    std::string trace;
};

void runTraffic(const Simulation& simulation, const TrafficArguments& arguments) {
    if (arguments.matrix.empty() == arguments.pattern.empty()) {
        fail("traffic needs either --matrix FILE, or --pattern permutation or incast");
    }
    if (sizesOf(simulation).size() > 1 || (!arguments.matrix.empty() && !simulation.sizes.empty())) {
        fail("traffic takes --bytes only with --pattern, and only one size");
    }
    if (!arguments.trace.empty() && (simulation.run.routing != Routing::Ecmp || simulation.run.faultsAt > 0)) {
        fail("--trace needs one path for each flow: --routing ecmp, and no --faults-at");
    }
    const Fabric fabric = simulation.design.compile();
    const std::vector<Message> messages = arguments.matrix.empty()
                                              ? patternOf(trafficPatterns.parse(arguments.pattern), fabric,
                                                          sizesOf(simulation).front(), simulation.run.seed)
                                              : loadTrafficMatrix(arguments.matrix);
    const TrafficRun run = simulateTraffic(fabric, messages, simulation.run);
    if (!arguments.trace.empty()) {
        saveFlowTrace(arguments.trace, run);
    }
    printNotes(run.notes);
    if (simulation.json) {
        Json json = {{"workload", "traffic"},
                     {"flows", messages.size()},
                     {"bytes", jsonNumber(run.bytes.count())},
                     {"makespan_us", run.makespan.microseconds()},
                     {"mean_finish_us", run.meanFinish.microseconds()},
                     {"bottleneck", run.flows.bottleneck.words},
                     {"notes", run.notes}};
        reportLoads(fabric, run.flows.busiestLinks, run.flows.tierLoads, &json);
        printJson(json);
        return;
    }
    fmt::print("{} of {} in all\n\n", counted(messages.size(), "flow"), formatBytes(run.bytes));
    printTable({{"Last to finish", formatDuration(run.makespan)},
                {"Mean finish", formatDuration(run.meanFinish)},
                {"Limited by", run.flows.bottleneck.words}});
    reportLoads(fabric, run.flows.busiestLinks, run.flows.tierLoads, nullptr);
}

} // namespace

Workload addCollectiveOptions(CLI::App& command) {
    const auto arguments = std::make_shared<CollectiveArguments>();
    command.add_option("--algorithm", arguments->algorithm, "auto, ring, tree, nvls, sharp, halving-doubling or torus")
        ->capture_default_str();
    command.add_flag("--each-algorithm", arguments->options.comparesAlgorithms,
                     "Also give the bus bandwidth of every algorithm that can run");
    command.add_option("--placement", arguments->placement, "The order of servers: packed or random")
        ->capture_default_str();
    command.add_option("--on", arguments->servers, "The servers that take part; by default all")
        ->type_name("NAME[..NAME],...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--jobs", arguments->options.jobs, "Share the servers among this many jobs, which run at once");
    command.add_option("--seeds", arguments->options.seeds, "Give the first size's spread over this many seeds");
    command.add_option("--compare", arguments->log, "The output of nccl-tests, to set beside the prediction")
        ->type_name("FILE");
    return [arguments](const Simulation& simulation) { runCollective(simulation, *arguments); };
}

Workload addTrafficOptions(CLI::App& command) {
    const auto arguments = std::make_shared<TrafficArguments>();
    command.add_option("--matrix", arguments->matrix, "CSV with the columns src, dst and bytes")->type_name("FILE");
    command.add_option("--pattern", arguments->pattern, "permutation or incast, with --bytes a flow");
    command.add_option("--trace", arguments->trace, "Write each flow's path and finish time as JSON")
        ->type_name("FILE");
    return [arguments](const Simulation& simulation) { runTraffic(simulation, *arguments); };
}

} // namespace railyard::cli
