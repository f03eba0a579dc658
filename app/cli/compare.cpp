// railyard-cli compare: designs side by side, under the same workload.
#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "core/analysis/comparison.h"
#include "core/base/error.h"
#include "core/io/design_file.h"
#include "core/workloads/collectives/collective.h"
#include "core/workloads/conditions.h"
#include "core/workloads/run_figures.h"
#include "core/workloads/traffic.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

struct Arguments {
    std::vector<std::string> designs;
    std::string workload = "all-reduce";
    std::string size = "1GiB";
    std::string routing = "adaptive";
    RunOptions run;
    bool json = false;
};

using Figures = std::vector<ComparedFigure>;

std::function<Figures(const Fabric&)> workloadOf(const Arguments& arguments) {
    RunOptions run = arguments.run;
    run.routing = routings.parse(arguments.routing);
    const Bytes size = parseBytes(arguments.size);
    if (std::ranges::count(trafficPatterns.names, arguments.workload) > 0) {
        return [=, pattern = trafficPatterns.parse(arguments.workload)](const Fabric& fabric) {
            return figuresToCompare(simulateTraffic(fabric, patternOf(pattern, fabric, size, run.seed), run));
        };
    }
    return
        [options = CollectiveOptions{.collective = collectives.parse(arguments.workload), .sizes = {size}, .run = run}](
            const Fabric& fabric) { return figuresToCompare(simulateCollective(fabric, options).results.front()); };
}

void compare(const Arguments& arguments) {
    const auto workload = workloadOf(arguments);
    std::vector<Figures> figures;
    std::vector<std::string> notes;
    Table table = {{""}};
    for (const std::string& path : arguments.designs) {
        const Fabric fabric = compileFabric(loadDesign(path));
        Figures& own = figures.emplace_back(figuresToCompare(fabric, analyse(fabric)));
        table.front().push_back(std::filesystem::path(path).stem().string());
        try {
            std::ranges::copy(workload(fabric), std::back_inserter(own));
        } catch (const Error& error) {
            notes.push_back(fmt::format("{} cannot run the workload: {}", path, error.what()));
        }
    }
    Json json = {
        {"designs", arguments.designs}, {"workload", arguments.workload}, {"rows", Json::array()}, {"notes", notes}};
    for (const Figures& row : sideBySide(figures)) {
        const std::vector<bool> best = bestOf(row);
        Json entry = {{"title", row.front().title}, {"best", best}};
        table.push_back({row.front().title});
        for (std::size_t i = 0; i < row.size(); ++i) {
            table.back().push_back(row[i].text + (best[i] ? " *" : ""));
            entry["texts"].push_back(row[i].text);
            entry["values"].push_back(row[i].value ? jsonNumber(*row[i].value) : Json());
        }
        json["rows"].push_back(entry);
    }
    printNotes(notes);
    if (arguments.json) {
        printJson(json);
    } else {
        printTable(table);
        fmt::print("\nThe workload is {} of {}. * marks the best of a row.\n", arguments.workload,
                   formatBytes(parseBytes(arguments.size)));
    }
}

} // namespace

void addCompareCommand(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("compare", "Set designs side by side, under the same workload");
    command.add_option("designs", arguments->designs, "Two or more .railyard files")
        ->required()
        ->expected(2, -1)
        ->type_name("FILE");
    command.add_option("--workload", arguments->workload, "A collective, permutation or incast")->capture_default_str();
    command.add_option("--bytes", arguments->size, "Its size")->capture_default_str();
    command.add_option("--routing", arguments->routing, "adaptive or ecmp")->capture_default_str();
    command.add_option("--seed", arguments->run.seed, "For everything random")->capture_default_str();
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] { compare(*arguments); });
}

} // namespace railyard::cli
