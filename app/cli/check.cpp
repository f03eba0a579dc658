// railyard-cli check: counts, oversubscription, bisection and problems.
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "core/analysis/explanation.h"
#include "core/scenarios/problem_costs.h"

#include <CLI/App.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

void printWorking(const Figure& figure) {
    fmt::print("\n  How {} is found\n", lowercased(figure.title.substr(0, figure.title.find(','))));
    for (const WorkingStep& step : figure.working) {
        fmt::print("    {}\n", step.heading);
        for (const std::string_view line : splitLines(step.text)) {
            fmt::print("      {}\n", line);
        }
    }
}

void printAnalysis(const Fabric& fabric, const Analysis& analysis, bool withWorking) {
    const Figure size = explainNetwork(fabric, analysis, 0)[SizeFigure];
    fmt::print("{} · {}\n", size.value, size.caption);
    for (int index = 0; index < std::ssize(analysis.networks); ++index) {
        const NetworkAnalysis& network = analysis.networks[index];
        const std::vector<Figure> figures = explainNetwork(fabric, analysis, index);
        fmt::print("\nThe {} network\n", roleTitle(network.role));
        TextTable table;
        if (!network.switchesByTier.empty()) {
            table = {{"Switches by tier", fmt::format("{}", fmt::join(network.switchesByTier, ", "))},
                     {"Links by tier", fmt::format("{}", fmt::join(network.linksByTier, ", "))}};
        }
        for (const FigureIndex figure : {RatioFigure, BisectionFigure, HopsFigure}) {
            table.push_back({figures[figure].title, figures[figure].value, figures[figure].caption});
        }
        printTable(table, "  ");
        if (const std::optional<Figure> faults = explainFaults(fabric, network)) {
            fmt::print("  {}: {}\n", faults->title, faults->value);
            for (const std::string_view line : splitLines(faults->caption)) {
                fmt::print("    {}\n", line);
            }
        }
        if (withWorking) {
            std::ranges::for_each(figures, printWorking);
        }
    }
    const std::vector<Figure> physical = explainPlan(fabric, analysis);
    fmt::print("\n");
    printTable({{physical[0].title, physical[0].value, physical[0].caption},
                {physical[1].title, physical[1].value, physical[1].caption}});
    if (withWorking) {
        std::ranges::for_each(physical, printWorking);
    }
    fmt::print("\n{}\n", analysis.problems.empty() ? "No problems" : counted(analysis.problems.size(), "problem"));
    for (const Problem& problem : analysis.problems) {
        fmt::print("  {} [{}]: {}{}{}\n    {}\n", severities.of(problem.severity), problem.rule, problem.title,
                   problem.devices.empty() ? "" : ": ", listed(fabric.namesOf(problem.devices), 4),
                   problem.consequence);
        if (problem.bandwidthLost) {
            fmt::print("    {}\n", describeCost(*problem.bandwidthLost));
        }
        if (!problem.fixes.empty()) {
            fmt::print("    Fix: {}\n", problem.fixes.front().label);
        }
    }
    for (const Problem& problem : analysis.waived) {
        fmt::print("  waived [{}]: {}\n    Reason: {}\n", problem.rule, problem.title, *problem.waiver);
    }
}

} // namespace

void defineCheck(CLI::App& command, ExitStatus& status) {
    struct Arguments {
        DesignInput design;
        bool working = false;
        bool cost = false;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    arguments->design.addTo(command);
    command.add_flag("--how", arguments->working, "Show the working behind each figure");
    command.add_flag("--cost", arguments->cost,
                     "Measure the share of a large all-reduce's bandwidth that each finding costs");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments, &status] {
        const Fabric fabric = arguments->design.compile();
        Analysis analysis = resultOfLongJob([&](const Context& context) { return analyse(fabric, context); });
        if (arguments->cost) {
            analysis.problems = resultOfLongJob(
                [&](const Context& context) { return measureCosts(fabric, analysis.problems, context); });
            if (std::ranges::none_of(analysis.problems,
                                     [](const Problem& problem) { return problem.bandwidthLost.has_value(); })) {
                printNotes({"--cost finds nothing here that can be mended and slows a large all-reduce."});
            }
        }
        if (arguments->json) {
            printJson(checkJson(fabric, analysis));
        } else {
            printAnalysis(fabric, analysis, arguments->working);
        }
        status = analysis.hasErrors() ? DesignHasErrors : Done;
    });
}

} // namespace railyard::cli
