#include "app/cli/scenario_input.h"

#include "core/scenarios/options.h"
#include "core/scenarios/scenarios.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace railyard::cli {

void ScenarioArguments::addTo(CLI::App& command) {
    command.add_option("--scenario", saved, "Run one that is saved with the design; other options amend it")
        ->type_name("NAME");
    for (const OptionSpec& spec : optionSpecs()) {
        if (spec.kind == OptionSpec::Flag) {
            command.add_flag("--" + spec.id, flags[spec.id], spec.help)->group(spec.group);
        } else {
            command.add_option("--" + spec.id, given[spec.id], spec.help)
                ->group(spec.group)
                ->type_name(spec.type)
                ->expected(1)
                ->allow_extra_args(false)
                ->multi_option_policy(spec.kind == OptionSpec::List ? CLI::MultiOptionPolicy::TakeAll
                                                                    : CLI::MultiOptionPolicy::Throw);
        }
    }
}

Scenario ScenarioArguments::resolve(const Design& design) const {
    Scenario scenario = saved.empty() ? Scenario() : scenarioNamed(design, saved);
    scenario.workload = workload.empty() ? scenario.workload : workload;
    if (scenario.workload.empty()) {
        fail("name a workload, or a saved one with --scenario");
    }
    std::map<std::string, std::string> options;
    for (const auto& [id, words] : given) {
        if (!words.empty()) {
            options[id] = fmt::format("{}", fmt::join(words, ","));
        }
    }
    for (const auto& [id, isSet] : flags) {
        if (isSet) {
            options[id] = "on";
        }
    }
    scenario = amended(std::move(scenario), std::move(options));
    checkScenario(scenario);
    return scenario;
}

} // namespace railyard::cli
