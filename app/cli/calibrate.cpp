// railyard-cli calibrate: fits a design's predictions to the cluster's own measurements.
#include "app/cli/commands.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "app/cli/common/scenario_input.h"
#include "core/base/error.h"
#include "core/io/design_file.h"
#include "core/network/schedule.h"
#include "core/scenarios/calibrating.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void defineCalibrate(CLI::App& command) {
    struct Arguments {
        std::string path;
        ScenarioArguments scenario;
        std::string step;
        bool forgets = false;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    addFile(command, "design", arguments->path);
    CLI::Option* workload = command.add_option("workload", arguments->scenario.workload,
                                               "A collective with --compare LOG, or training with --step");
    command.add_option("--step", arguments->step, "The measured time of one step of the training job")
        ->type_name("TIME");
    command.add_flag("--forget", arguments->forgets, "Go back to the published constants")
        ->excludes(workload, "--step");
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->scenario.addTo(command);
    command.callback([arguments] {
        const Fabric fabric = compileFabric(loadDesign(arguments->path));
        Draft draft(*fabric.design, builtInCatalog());
        if (arguments->forgets) {
            draft.set(&Settings::corrections, {});
        } else {
            const Scenario scenario = arguments->scenario.resolve(*fabric.design);
            if (arguments->step.empty() && std::ranges::count(collectives.names, scenario.workload) == 0) {
                fail("calibrate takes a collective with --compare LOG, or training with --step TIME");
            }
            keepCorrection(draft, resultOfLongJob([&](const Context& context) {
                               const ScenarioInput input{fabric, scenario, false, context};
                               return arguments->step.empty()
                                          ? calibrateCollectives(input)
                                          : calibrateTraining(input, within("--step", [&] {
                                                                  return parseDuration(arguments->step);
                                                              }));
                           }));
        }
        saveDesign(arguments->path, draft.design());
        Json list = Json::array();
        TextTable lines;
        for (const Correction& own : draft.design().settings.corrections) {
            list.push_back({{"workload", own.workload},
                            {"latency_factor", own.latency},
                            {"work_factor", own.work},
                            {"source", own.source}});
            lines.push_back({describe(own)});
        }
        arguments->json ? printJson({{"corrections", list}})
                        : printTable(lines.empty() ? TextTable{{"The design uses the published constants."}} : lines);
    });
}

} // namespace railyard::cli
