// railyard-cli explore and forecast: the best fabrics for a need, and what a growing need will buy.
#include "app/cli/commands.h"
#include "app/cli/common/catalog_input.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "app/cli/common/scenario_input.h"
#include "core/base/parallel.h"
#include "core/explore/findings.h"
#include "core/io/design_file.h"
#include "core/io/files.h"
#include "core/results/explore_json.h"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

struct ExploreArguments {
    OptionArguments brief;
    ScenarioArguments scenario;
    CatalogInput catalog;
    std::string design;
    std::string output;
    std::optional<int> threads;
    std::string shard = "1/1";
    std::optional<int> slurm;
    std::vector<std::string> merged;
    bool listsAll = false;
    bool json = false;
};

Shard parseShard(const std::string& text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) {
        fail("'{}' is not like 2/8", excerpt(text));
    }
    const Shard shard{parseCount(text.substr(0, slash)), parseCount(text.substr(slash + 1))};
    checkRange("the number of shards", shard.count, 1, 100'000);
    checkRange("the shard", shard.index, 1, shard.count);
    return shard;
}

/// The arguments as they were given, but for those that the script sets.
std::vector<std::string> argumentsToRepeat(const CLI::App& command) {
    std::vector<std::string> words;
    for (const CLI::Option* option : command.get_options()) {
        const std::string name = option->get_name();
        for (const std::string& value :
             name == "--slurm" || name == "--threads" ? CLI::results_t() : option->results()) {
            words.push_back(option->get_expected_min() == 0 ? name : fmt::format("{}={}", name, value));
        }
    }
    return words;
}

void printFound(const Exploration& found, const ExploreArguments& arguments, const std::string& fingerprint,
                Shard shard) {
    printNotes(found.notes);
    if (arguments.json) {
        printJson(exploreJson(found, fingerprint, shard));
        return;
    }
    if (const Candidate* best = found.recommended()) {
        printTable(tabulateOptions(found, arguments.listsAll));
        fmt::print("\nOf {}, {} simulated. A tie is within the expected error of the recommended time.\n",
                   counted(found.candidates.size(), "design"),
                   counted(std::ranges::count(found.candidates, LeftOut::No, &Candidate::leftOut), "was", "were"));
        fmt::print("\n{}\n", summaryOf(found));
        if (found.own) {
            fmt::print("Your design: {}\n", verdictOn(found, *found.own));
        }
        fmt::print("{}\n  railyard-cli new {}\n", best->remark.empty() ? "" : "Its layout is " + best->remark + ".\n",
                   best->recipe);
    } else {
        fmt::print("{}\n", summaryOf(found));
    }
}

void exploreFabrics(ExploreArguments& arguments, const CLI::App& command) {
    if (!arguments.merged.empty()) {
        std::vector<std::pair<std::string, std::string>> files;
        files.reserve(arguments.merged.size());
        for (const std::string& path : arguments.merged) {
            files.emplace_back(path, readFile(path));
        }
        const auto [whole, fingerprint] = mergeShards(files);
        for (const CLI::Option* option : command.parse_order()) {
            if (const std::string name = option->get_name(); name != "--merge" && name != "--json" && name != "--all") {
                fail("--merge takes the search from its shards, so leave {} out", name);
            }
        }
        printFound(whole, arguments, fingerprint, {});
        return;
    }
    const Fabric own = compileFabric(arguments.design.empty() ? Design() : openDesign(arguments.design));
    if (ScenarioArguments& chosen = arguments.scenario; chosen.workload.empty() && chosen.saved.empty()) {
        chosen.workload = "all-reduce";
    }
    const Brief brief(arguments.brief.texts(), arguments.scenario.resolve(*own.design),
                      std::make_shared<const Catalog>(arguments.catalog.load()), own.design->settings);
    const Shard shard = within("--shard", [&] { return parseShard(arguments.shard); });
    const std::string fingerprint = fingerprintOf(brief);
    if (arguments.slurm) {
        fmt::print("{}", jobArrayScript(argumentsToRepeat(command), *arguments.slurm));
        return;
    }
    if (arguments.threads) {
        useThreads(*arguments.threads);
    }
    Exploration found;
    runLongJob([&](const Context& context) { found = explore({brief, &own, shard}, context); });
    const Candidate* best = found.recommended();
    if (best == nullptr && (!arguments.output.empty() ||
                            (shard.count == 1 && std::ranges::count(found.candidates, LeftOut::Refused,
                                                                    &Candidate::leftOut) == found.sketched))) {
        fail("{}", summaryOf(found));
    }
    found.notes.push_back(assumptionsOf(brief));
    if (!arguments.output.empty() && found.isComplete()) {
        saveDesign(arguments.output, adopt(brief, found, *best));
    }
    printFound(found, arguments, fingerprint, shard);
    if (!found.isComplete()) {
        fail("stopped; the results are of the designs that were weighed so far");
    }
}

} // namespace

void defineExplore(CLI::App& command) {
    const auto arguments = std::make_shared<ExploreArguments>();
    command.add_option("--workload", arguments->scenario.workload,
                       "A workload, as for simulate; by default all-reduce");
    command
        .add_option("--design", arguments->design,
                    "Your design, to set among the others; its hall, prices and scenarios are used")
        ->type_name("FILE");
    CLI::Option* output =
        command.add_option("-o,--output", arguments->output, "Write the recommended design")->type_name("FILE");
    command.add_flag("--all", arguments->listsAll, "List the designs behind the front too");
    CLI::Option* json = command.add_flag("--json", arguments->json, "Print JSON");
    command.add_option("--threads", arguments->threads, "The threads to use; by default one for each core")
        ->check(CLI::Range(1, 1024));
    CLI::Option* shard =
        command.add_option("--shard", arguments->shard, "Weigh only the Ith of N parts of the designs")
            ->type_name("I/N")
            ->excludes(output);
    command.add_option("--slurm", arguments->slurm, "Print the script of a Slurm job array with so many shards")
        ->check(CLI::Range(1, 100'000))
        ->excludes(output, json, shard);
    command.add_option("--merge", arguments->merged, "Join the JSON of all the shards")->type_name("FILE");
    arguments->catalog.addTo(command);
    arguments->brief.addTo(command, {{"Fabrics and prices", briefOptions().specs()}}, "");
    arguments->scenario.addTo(command);
    command.callback([arguments, &command] { exploreFabrics(*arguments, command); });
}

void defineForecast(CLI::App& command) {
    struct Arguments {
        std::string path;
        OptionArguments options;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    addFile(command, "design", arguments->path);
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->options.addTo(command, {{"Demand and limits", forecastOptions().specs()}}, "");
    command.callback([arguments] {
        const Design design = openDesign(arguments->path);
        const Forecast plan = resultOfLongJob([&](const Context& context) {
            return forecast(design, builtInCatalog(), arguments->options.texts(), context);
        });
        if (arguments->json) {
            printJson(forecastJson(plan));
            return;
        }
        printTable(plan.table());
        fmt::print("\n{}\n", fmt::join(plan.findings, "\n"));
    });
}

} // namespace railyard::cli
