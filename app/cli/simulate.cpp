// railyard-cli simulate and scenarios: runs a workload, and keeps it with the design.
#include "app/cli/commands.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "app/cli/common/scenario_input.h"
#include "core/io/design_file.h"
#include "core/io/import/import.h"
#include "core/io/traffic_files.h"
#include "core/scenarios/report.h"
#include "core/scenarios/scenarios.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

void save(const std::string& path, Scenario scenario) {
    for (const OptionSpec& spec : workloadKind(scenario.workload).options) {
        if (const auto own = scenario.options.find(spec.id);
            spec.kind == OptionKind::File && own != scenario.options.end() && std::filesystem::exists(own->second)) {
            own->second = std::filesystem::absolute(own->second).string();
        }
    }
    if (!isDesignFile(path)) {
        fail("{}: only a design can keep a scenario; make one of it with import", path);
    }
    Draft draft(loadDesign(path), builtInCatalog());
    saveScenario(draft, std::move(scenario));
    saveDesign(path, draft.design());
}

} // namespace

void defineSimulate(CLI::App& command) {
    struct Arguments {
        DesignInput design;
        ScenarioArguments scenario;
        bool json = false;
        std::string trace;
        std::optional<std::string> saveAs;
    };
    const auto arguments = std::make_shared<Arguments>();
    arguments->design.addTo(command);
    std::vector<std::string> names(workloadKinds().size());
    std::ranges::transform(workloadKinds(), names.begin(), &WorkloadKind::id);
    command.add_option("workload", arguments->scenario.workload, "One of " + listed(names, names.size()));
    command.add_flag("--json", arguments->json, "Print JSON");
    command.add_option("--save", arguments->saveAs, "Once it has run, keep it in the design as a scenario")
        ->type_name("NAME");
    arguments->scenario.addTo(command);
    command.add_option("--trace", arguments->trace, "Write each flow's path and finish time as JSON")
        ->type_name("FILE")
        ->group("Traffic");
    command.callback([arguments] {
        const Fabric fabric = arguments->design.compile();
        Scenario scenario = arguments->scenario.resolve(*fabric.design);
        if (!arguments->trace.empty()) {
            checkTraceable({fabric, scenario});
        }
        if (scenario.name.empty() && scenario.options.contains("compare") && scenario.options.contains("bytes")) {
            fail("--compare takes its sizes from the log, so leave --bytes out");
        }
        const Report report = resultOfLongJob([&](const Context& context) {
            return runScenario({fabric, scenario, false, context});
        });
        if (!arguments->trace.empty()) {
            saveFlowTrace(arguments->trace, *report.traffic);
        }
        if (arguments->saveAs) {
            save(arguments->design.path, {*arguments->saveAs, scenario.workload, scenario.options});
            if (!arguments->design.failed.empty() || !arguments->design.slowed.empty()) {
                printNotes({"The scenario is saved without --fail and --slow."});
            }
        }
        printNotes(report.notes);
        arguments->json ? printJson(simulateJson(scenario, report)) : printReport(report);
        if (report.isCutShort) {
            fail("stopped; the results are those so far");
        }
    });
}

void defineScenarios(CLI::App& command) {
    struct Arguments {
        std::string path;
        std::string doomed;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    addFile(command, "design", arguments->path);
    command.add_option("--delete", arguments->doomed, "Take one out of the file")->type_name("NAME");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        Draft draft(openDesign(arguments->path), builtInCatalog());
        if (!arguments->doomed.empty()) {
            deleteScenario(draft, arguments->doomed);
            saveDesign(arguments->path, draft.design());
        }
        TextTable table = {{"name", "workload", "options"}};
        for (const Scenario& scenario : draft.design().settings.scenarios) {
            table.push_back({scenario.name, scenario.workload, ""});
            for (const auto& [id, value] : scenario.options) {
                table.back().back() += fmt::format("{}={} ", id, value);
            }
        }
        arguments->json ? printJson(scenariosJson(draft.design().settings.scenarios)) : printTable(table);
    });
}

} // namespace railyard::cli
