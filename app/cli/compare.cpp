// railyard-cli compare: designs side by side, under the same workload and each under its own conditions.
#include "app/cli/commands.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "app/cli/common/scenario_input.h"
#include "core/analysis/comparison.h"
#include "core/base/error.h"
#include "core/proposal/own_conditions.h"
#include "core/results/proposal_results.h"
#include "core/scenarios/idle_conditions.h"
#include "core/workloads/collectives/collective.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

struct CompareArguments {
    std::vector<std::string> designs;
    ScenarioArguments scenario;
    std::vector<std::string> own;
    bool json = false;
};

using Figures = std::vector<ComparedFigure>;

/// A design is named by its path, by its file's name, or by its place from 1.
std::size_t columnNamed(const std::vector<std::string>& designs, const std::string& name) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < designs.size(); ++i) {
        const std::filesystem::path path(designs[i]);
        if (name == designs[i] || name == path.filename().string() || name == path.stem().string() ||
            name == std::to_string(i + 1)) {
            found.push_back(i);
        }
    }
    if (found.size() != 1) {
        fail("'{}' names {} of the designs; give one's file name, or its place from 1 to {}", excerpt(name),
             found.empty() ? "none" : "several", designs.size());
    }
    return found.front();
}

std::vector<OptionTexts> ownOptionsOf(const CompareArguments& arguments) {
    std::vector<OptionTexts> options(arguments.designs.size());
    for (const std::string& text : arguments.own) {
        const std::size_t equals = std::min(text.find('='), text.size());
        const std::size_t colon = text.rfind(':', equals);
        if (colon == std::string::npos) {
            fail("'{}' is not like 2:routing=ecmp", excerpt(text));
        }
        const std::string id = text.substr(colon + 1, equals - colon - 1);
        if (!options[columnNamed(arguments.designs, text.substr(0, colon))]
                 .emplace(id, equals == text.size() ? "on" : text.substr(equals + 1))
                 .second) {
            fail("one design is given {} twice", excerpt(id));
        }
    }
    return options;
}

/// The first release's rows had no ids, so programs find these rows by the titles that they had then.
Figures withReleasedTitles(Figures figures) {
    for (const auto& [id, title] : {std::pair("bisection-a-gpu", "Bisection a GPU"),
                                    {"links-of-a-gpu", "Links of a GPU"},
                                    {"cost-a-gpu", "Cost a GPU"},
                                    {"power-a-gpu", "Power a GPU"}}) {
        std::ranges::find(figures, id, &ComparedFigure::id)->title = title;
    }
    return figures;
}

void compare(const CompareArguments& arguments) {
    std::optional<Scenario> scenario;
    std::vector<Figures> figures;
    std::vector<std::string> notes;
    std::vector<std::pair<std::string, std::string>> said;
    bool hasSizes = false;
    std::size_t refusals = 0;
    const std::vector<OptionTexts> ownOptions = within("--with", [&] { return ownOptionsOf(arguments); });
    TextTable table = {{""}};
    std::vector<std::string> conditions = {"Conditions"};
    Json conditionsByDesign = Json::array();
    for (const std::string& path : arguments.designs) {
        const Fabric fabric = compileFabric(openDesign(path));
        scenario = scenario ? scenario : arguments.scenario.resolve(*fabric.design);
        const OptionTexts& amendments = ownOptions[figures.size()];
        const Scenario ownScenario = amended(*scenario, amendments);
        within("--with", [&] {
            checkScenario(ownScenario);
            checkConditions(amendments);
        });
        conditions.push_back(describeConditions(fabric, ownScenario, amendments));
        conditionsByDesign.push_back(conditionsJson(ownScenario, conditions.back()));
        Figures& own = figures.emplace_back(withReleasedTitles(figuresToCompare(
            fabric, resultOfLongJob([&](const Context& context) { return analyse(fabric, context); }))));
        table.front().push_back(std::filesystem::path(path).stem().string());
        try {
            const Report report = resultOfLongJob([&](const Context& context) {
                return runScenario({fabric, ownScenario, false, context});
            });
            std::ranges::copy(report.figures, std::back_inserter(own));
            hasSizes = hasSizes || (report.collective && report.collective->results.size() > 1);
            for (const std::string& note : report.inputNotes) {
                said.emplace_back(path, note);
            }
        } catch (const Error& error) {
            refuseIfInterrupted();
            ++refusals;
            notes.push_back(fmt::format("{} cannot run the workload: {}", path, error.what()));
        }
    }
    if (refusals == arguments.designs.size()) {
        fail("{}", notes.front());
    }
    // What holds of every design is said once, and the rest behind the design's path.
    for (const auto& [path, note] : said) {
        const auto designs = std::ranges::count(said, note, &std::pair<std::string, std::string>::second);
        if (designs < std::ssize(arguments.designs)) {
            notes.push_back(fmt::format("{}: {}", path, note));
        } else if (std::ranges::count(notes, note) == 0) {
            notes.push_back(note);
        }
    }
    IdleOptions idle = idleOptionsOf(*scenario);
    idle.when(true, {"each-algorithm", "seeds", "each-policy", "scaling"}, "designs are compared by one run each")
        .when(hasSizes && !scenario->options.contains("compare"), {"bytes"}, "designs are compared at one size",
              "past its first size");
    for (const auto& option : scenario->options) {
        idle.when(std::ranges::all_of(ownOptions, [&](const OptionTexts& own) { return own.contains(option.first); }),
                  {option.first}, "--with gives every design its own");
    }
    std::ranges::copy(idle.notes(), std::back_inserter(notes));
    printNotes(notes);
    const std::vector<Figures> rows = sideBySide(figures);
    if (arguments.json) {
        Json json = compareJson(arguments.designs, *scenario, rows, notes);
        json["conditions"] = conditionsByDesign;
        printJson(json);
        return;
    }
    for (const Figures& row : rows) {
        const std::vector<bool> best = bestOf(row);
        table.push_back({row.front().title});
        for (std::size_t i = 0; i < row.size(); ++i) {
            table.back().push_back(row[i].text + (best[i] ? " *" : ""));
        }
    }
    table.push_back(conditions);
    printTable(table);
    fmt::print("\nThe workload is {}. * marks the best of a row.\n", scenario->workload);
}

} // namespace

void defineCompare(CLI::App& command) {
    const auto arguments = std::make_shared<CompareArguments>();
    command.add_option("designs", arguments->designs, "Two or more designs, or files that import reads")
        ->required()
        ->expected(2, -1)
        ->type_name("FILE");
    command.add_option("--workload", arguments->scenario.workload,
                       "A workload, as for simulate; by default all-reduce");
    command
        .add_option("--with", arguments->own,
                    "An option of the workload for one design, which is given by its name or place, as in "
                    "2:routing=ecmp; it may be repeated")
        ->type_name("DESIGN:OPTION=VALUE")
        ->allow_extra_args(false);
    arguments->scenario.addTo(command);
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        if (ScenarioArguments& chosen = arguments->scenario; chosen.workload.empty() && chosen.saved.empty()) {
            chosen.workload = "all-reduce";
        }
        compare(*arguments);
    });
}

} // namespace railyard::cli
