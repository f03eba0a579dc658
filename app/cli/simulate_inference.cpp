// railyard-cli simulate, for inference.
#include "app/cli/workloads.h"
#include "core/base/error.h"
#include "core/catalog/catalog.h"
#include "core/io/import/request_trace.h"
#include "core/workloads/inference/inference.h"

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

struct Arguments {
    std::string model;
    std::string precision = "bf16";
    std::string policy = "round-robin";
    std::string requestFile;
    double speedUp = 1;
    RequestPattern pattern;
    InferenceOptions inference;
};

void addDistribution(Json& json, Table& table, const char* key, const char* title, const Distribution& distribution) {
    table.push_back({title});
    for (const auto& [name, value] :
         {std::pair("mean", distribution.mean()), std::pair("p50", distribution.percentile(0.5)),
          std::pair("p90", distribution.percentile(0.9)), std::pair("p99", distribution.percentile(0.99))}) {
        json[key][name] = distribution.sorted.empty() ? Json() : Json(value.milliseconds());
        table.back().push_back(distribution.sorted.empty() ? "–" : formatDuration(value));
    }
}

void runInference(const Simulation& simulation, const Arguments& arguments, const CLI::App& command) {
    if (arguments.model.empty()) {
        fail("inference needs --model; 'railyard-cli catalog' lists the ids");
    }
    InferenceOptions options = arguments.inference;
    options.model = builtInCatalog().model(arguments.model);
    options.precision = precisions.parse(arguments.precision);
    options.policy = policies.parse(arguments.policy);
    options.run = simulation.run;
    if (command.count("--requests") == 0 &&
        (command.count("--count") == 0 || command.count("--rate") + command.count("--concurrency") == 0)) {
        fail("inference needs --requests FILE, or --input-tokens, --output-tokens and --count with --rate or "
             "--concurrency");
    }
    options.requests = command.count("--requests") > 0 ? loadRequestTrace(arguments.requestFile)
                                                       : poissonRequests(arguments.pattern, options.run.seed);
    speedUp(options.requests, arguments.speedUp);
    const InferenceRun run = simulateInference(simulation.design.compile(), options);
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
    if (simulation.json) {
        printJson(json);
        return;
    }
    fmt::print("{} on {} of {}, {}\n{} completed and {} rejected in {}; {} output tokens a second\n\n",
               options.model.name, counted(run.replicas.size(), "replica"), counted(run.tensorParallel, "GPU"),
               policies.of(options.policy), counted(run.completed, "request"), formatNumber(run.rejected),
               formatDuration(run.duration), formatNumber(run.outputTokensPerSecond));
    printTable(table);
}

} // namespace

Workload addInferenceOptions(CLI::App& command) {
    const auto kept = std::make_shared<Arguments>();
    Arguments& arguments = *kept;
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
    return [kept, &command](const Simulation& simulation) { runInference(simulation, *kept, command); };
}

} // namespace railyard::cli
