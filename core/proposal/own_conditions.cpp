#include "core/proposal/own_conditions.h"

#include "core/scenarios/shared_options.h"

#include <fmt/ranges.h>

namespace railyard {
namespace {

std::string choiceTitle(const OptionSpec& spec, const std::string& value) {
    const auto choice = std::ranges::find(spec.choices, lowercased(value), &OptionChoice::value);
    return choice == spec.choices.end() ? value : choice->title;
}

} // namespace

std::vector<OptionSpec> conditionsToChoose(const std::string& workload) {
    std::vector<OptionSpec> specs;
    for (const char* id : {"algorithm", "routing", "transport", "queue-pairs", "detours", "pxn", "gpudirect", "mtu"}) {
        if (const OptionSpec* spec = findOption(workloadKind(workload).options, id)) {
            specs.push_back(*spec);
        }
    }
    for (OptionSpec& spec : specs) {
        if (spec.choices.empty()) {
            for (const int count :
                 spec.id == "mtu" ? std::vector{1024, 1500, 4096, 9000} : std::vector{1, 2, 4, 8, 16}) {
                spec.choices.push_back({std::to_string(count), formatNumber(count)});
            }
        }
    }
    return specs;
}

void checkConditions(OptionTexts options) {
    const OptionTable<RunOptions> conditions = conditionOptions();
    std::erase_if(options, [&](const auto& option) { return findOption(conditions.specs(), option.first) == nullptr; });
    const RunOptions run = conditions.read(options, "a comparison");
    if (!run.transport.empty()) {
        entryWithId(run.calibration->transports, "transport", run.transport);
    }
}

Scenario underOwnConditions(const Scenario& shared, OptionTexts own) {
    std::erase_if(own, [&](const auto& option) {
        return findOption(workloadKind(shared.workload).options, option.first) == nullptr;
    });
    return amended(shared, std::move(own));
}

std::string describeConditions(const Fabric& fabric, const Scenario& scenario, const OptionTexts& own) {
    const OptionTable<RunOptions> conditions = conditionOptions();
    const std::vector<OptionSpec>& specs = workloadKind(scenario.workload).options;
    const auto given = [&](const OptionSpec& spec) {
        const auto found = scenario.options.find(spec.id);
        return found == scenario.options.end() ? spec.usual : found->second;
    };
    std::vector<std::string> words;
    if (const OptionSpec* routing = findOption(specs, "routing")) {
        words.push_back(choiceTitle(*routing, given(*routing)) + " routing");
    }
    if (const OptionSpec* transport = findOption(specs, "transport")) {
        words.push_back(
            choiceTitle(*transport, given(*transport).empty() ? transportOf(fabric, {}).id : given(*transport)));
    }
    for (const OptionSpec& spec : specs) {
        const bool isUnusual = findOption(conditions.specs(), spec.id) != nullptr && given(spec) != spec.usual;
        if (spec.id != "routing" && spec.id != "transport" && (isUnusual || own.contains(spec.id))) {
            words.push_back(spec.title + ": " + excerpt(choiceTitle(spec, given(spec))));
        }
    }
    return fmt::format("{}", fmt::join(words, " · "));
}

} // namespace railyard
