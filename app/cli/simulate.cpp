// railyard-cli simulate: runs a workload on a design.
#include "app/cli/design_input.h"
#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/io/import/request_trace.h"
#include "core/workloads/collectives/collective.h"
#include "core/workloads/inference/inference.h"

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

const std::string collectiveGroup = "Collectives";
const std::string inferenceGroup = "Inference";

struct Arguments {
    DesignInput design;
    std::string workload;
    std::string routing = "adaptive";
    RunOptions run;
    bool json = false;

    std::vector<std::string> sizes = {"1GiB"};
    std::string algorithm = "auto";
    std::string placement = "packed";

    std::string model;
    std::string precision = "bf16";
    std::string policy = "round-robin";
    std::string requestFile;
    double speedUp = 1;
    RequestPattern pattern;
    InferenceOptions inference;
};

void runCollective(const Arguments& arguments) {
    CollectiveOptions options{.collective = collectives.parse(arguments.workload),
                              .algorithm = algorithms.parse(arguments.algorithm),
                              .placement = placements.parse(arguments.placement),
                              .run = arguments.run};
    for (const std::string& size : arguments.sizes) {
        options.sizes.push_back(parseBytes(size));
    }
    const CollectiveRun run = simulateCollective(arguments.design.compile(), options);
    printNotes(run.notes);
    Json json = {{"workload", collectives.of(run.collective)},
                 {"gpus", run.ranks},
                 {"channels", run.channels},
                 {"notes", run.notes}};
    Table table = {{"size", "time", "algbw", "busbw", "algorithm", "limited by"}};
    for (const CollectiveResult& result : run.results) {
        json["results"].push_back({{"bytes", jsonNumber(result.bytes.count())},
                                   {"time_us", result.time.microseconds()},
                                   {"algbw_GBps", result.algorithmBandwidth.gigabytesPerSecond()},
                                   {"busbw_GBps", result.busBandwidth.gigabytesPerSecond()},
                                   {"bottleneck", result.bottleneck},
                                   {"algorithm", algorithms.of(result.algorithm)},
                                   {"protocol", result.protocol}});
        table.push_back({formatBytes(result.bytes), formatDuration(result.time),
                         formatByteRate(result.algorithmBandwidth), formatByteRate(result.busBandwidth),
                         algorithms.of(result.algorithm) + ", " + result.protocol, result.bottleneck});
    }
    if (arguments.json) {
        printJson(json);
        return;
    }
    fmt::print("{} on {}, in {}\n\n", collectives.of(run.collective), counted(run.ranks, "GPU"),
               counted(run.channels, "channel"));
    printTable(table);
}

void addDistribution(Json& json, Table& table, const char* key, const char* title, const Distribution& distribution) {
    table.push_back({title});
    for (const auto& [name, value] :
         {std::pair("mean", distribution.mean()), std::pair("p50", distribution.percentile(0.5)),
          std::pair("p90", distribution.percentile(0.9)), std::pair("p99", distribution.percentile(0.99))}) {
        json[key][name] = distribution.sorted.empty() ? Json() : Json(value.milliseconds());
        table.back().push_back(distribution.sorted.empty() ? "–" : formatDuration(value));
    }
}

void runInference(const Arguments& arguments, const CLI::App& command) {
    if (arguments.model.empty()) {
        fail("inference needs --model; 'railyard-cli catalog' lists the ids");
    }
    InferenceOptions options = arguments.inference;
    options.model = builtInCatalog().model(arguments.model);
    options.precision = precisions.parse(arguments.precision);
    options.policy = policies.parse(arguments.policy);
    options.run = arguments.run;
    if (command.count("--requests") == 0 &&
        (command.count("--count") == 0 || command.count("--rate") + command.count("--concurrency") == 0)) {
        fail("inference needs --requests FILE, or --input-tokens, --output-tokens and --count with --rate or "
             "--concurrency");
    }
    options.requests = command.count("--requests") > 0 ? loadRequestTrace(arguments.requestFile)
                                                       : poissonRequests(arguments.pattern, options.run.seed);
    speedUp(options.requests, arguments.speedUp);
    const InferenceRun run = simulateInference(arguments.design.compile(), options);
    printNotes(run.notes);
    Json json = {{"workload", "inference"},
                 {"replicas", run.replicas.size()},
                 {"tp", run.tensorParallel},
                 {"completed", run.completed},
                 {"rejected", run.rejected},
                 {"duration_s", run.duration.seconds()},
                 {"output_tokens_per_s", run.outputTokensPerSecond},
                 // The replicas keep no prefix cache.
                 {"prefix_hit_rate", 0.0},
                 {"notes", run.notes}};
    Table table = {{"", "mean", "p50", "p90", "p99"}};
    addDistribution(json, table, "ttft_ms", "time to first token", run.timeToFirstToken);
    addDistribution(json, table, "itl_ms", "time between tokens", run.timeBetweenTokens);
    if (arguments.json) {
        printJson(json);
        return;
    }
    fmt::print("{} on {} of {}, {}\n{} completed and {} rejected in {}; {} output tokens a second\n\n",
               options.model.name, counted(run.replicas.size(), "replica"), counted(run.tensorParallel, "GPU"),
               policies.of(options.policy), counted(run.completed, "request"), formatNumber(run.rejected),
               formatDuration(run.duration), formatNumber(run.outputTokensPerSecond));
    printTable(table);
}

void addInferenceOptions(CLI::App& command, Arguments& arguments) {
    command.option_defaults()->group(inferenceGroup);
    command.add_option("--model", arguments.model, "A language model of the catalogue")->type_name("ID");
    command.add_option("--precision", arguments.precision, "bf16 or fp8, for weights and KV cache")
        ->capture_default_str();
    command.add_option("--tp", arguments.inference.tensorParallel,
                       "GPUs a replica; by default the fewest with room for a KV cache");
    command.add_option("--replicas", arguments.inference.replicas, "By default as many as fit");
    command.add_option("--policy", arguments.policy, "round-robin, random, least-requests or queue-depth")
        ->capture_default_str();
    CLI::Option* file = command.add_option("--requests", arguments.requestFile, "A trace: Azure CSV or Mooncake JSONL")
                            ->type_name("FILE");
    command.add_option("--speed-up", arguments.speedUp, "Replay the trace this many times as fast")->needs(file);
    RequestPattern& pattern = arguments.pattern;
    command.add_option("--input-tokens", pattern.inputTokens, "The length of each prompt")->excludes(file);
    command.add_option("--output-tokens", pattern.outputTokens, "The length of each reply")->excludes(file);
    command.add_option("--count", pattern.count, "How many requests")->excludes(file);
    command
        .add_option("--length-spread", pattern.lengthSpread,
                    "Each length is uniform from (1 - this) of its value up to it")
        ->excludes(file);
    CLI::Option* rate = command.add_option("--rate", pattern.perSecond, "Poisson arrivals a second")->excludes(file);
    command.add_option("--concurrency", arguments.inference.concurrency, "Users who send again when answered")
        ->excludes(file)
        ->excludes(rate);
}

void run(const Arguments& arguments, const CLI::App& command) {
    std::vector<std::string> workloads(collectives.names.begin(), collectives.names.end());
    workloads.emplace_back("inference");
    if (std::ranges::count(workloads, arguments.workload) == 0) {
        failUnknown("workload", arguments.workload, workloads);
    }
    if (arguments.routing != "adaptive") {
        failUnknown("routing", arguments.routing, {"adaptive"});
    }
    const bool isInference = arguments.workload == "inference";
    for (const CLI::Option* option : command.get_options()) {
        if (option->count() > 0 && option->get_group() == (isInference ? collectiveGroup : inferenceGroup)) {
            fail("{} does not apply to {}", option->get_name(), arguments.workload);
        }
    }
    if (isInference) {
        runInference(arguments, command);
    } else {
        runCollective(arguments);
    }
}

} // namespace

void addSimulateCommand(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("simulate", "Run a workload on a design");
    arguments->design.addTo(command);
    command.add_option("workload", arguments->workload, "all-reduce, all-gather, reduce-scatter or inference")
        ->required();
    command.add_option("--routing", arguments->routing, "adaptive")->capture_default_str();
    command.add_flag("--ideal", arguments->run.ideal,
                     "Nominal rates, with no latency, headers, PCIe or software limits");
    command.add_option("--seed", arguments->run.seed, "For everything random")->capture_default_str();
    command.add_flag("--json", arguments->json, "Print JSON");
    command.option_defaults()->group(collectiveGroup);
    command.add_option("--bytes", arguments->sizes, "Sizes as nccl-tests counts them; by default 1GiB")
        ->type_name("SIZE[,SIZE...]")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--algorithm", arguments->algorithm, "auto or ring")->capture_default_str();
    command.add_option("--placement", arguments->placement, "The order of servers: packed or random")
        ->capture_default_str();
    addInferenceOptions(command, *arguments);
    command.callback([arguments, &command] { run(*arguments, command); });
}

} // namespace railyard::cli
