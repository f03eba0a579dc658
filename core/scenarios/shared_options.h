// The options that several workloads have. Each workload lists its own in its own file.
#pragma once

#include "core/base/options.h"
#include "core/catalog/language_model.h"
#include "core/network/conditions.h"
#include "core/scenarios/scenarios.h"

namespace railyard {

OptionTable<RunOptions> conditionOptions();
/// The ids of the conditions that every workload takes, and then `more`.
std::vector<std::string> basicConditions(std::vector<std::string> more);
/// The same, with those of traffic between GPUs.
std::vector<std::string> gpuConditions(std::vector<std::string> more);

/// Its text is a model's id, or the path of a config.json.
OptionType<std::string> modelType();
constexpr const char* modelHelp = "The model: an id from the catalogue, or a Hugging Face config.json";
constexpr const char* whereModelsAre = "'railyard-cli catalog' lists the ids";

/// The options that a search of this workload fills in.
const std::vector<std::string>& layoutOptionsOf(std::string_view workload);

OptionType<Precision> precisionType();
/// The model's notes, each behind its name.
std::vector<std::string> notesOn(const LanguageModel& model);

template <class Settings>
void addPlacement(OptionTable<Settings>& all) {
    all.add("placement", &Settings::placement, option::choice(placements, {"Packed", "Random"}), "Placement",
            "The order of the servers in a job");
}

/// The settings hold their conditions as `run`.
template <class Settings>
Settings readOptions(const OptionTable<Settings>& table, const ScenarioInput& input) {
    Settings settings = table.read(input.scenario.options, input.scenario.workload);
    settings.run.record = input.record;
    settings.run.calibration = input.calibration != nullptr ? input.calibration : settings.run.calibration;
    // This refuses an unknown transport, even where the run would not use one.
    transportOf(input.fabric, settings.run);
    return settings;
}

} // namespace railyard
