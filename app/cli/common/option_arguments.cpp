#include "app/cli/common/option_arguments.h"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

namespace railyard::cli {

void OptionArguments::addTo(CLI::App& command, const std::vector<Owner>& owners, const std::string& sharedHeading) {
    struct Added {
        CLI::Option* option = nullptr;
        std::set<std::string> meanings;
        std::string labelled;
    };
    std::map<std::string, Added> known;
    for (const Owner& owner : owners) {
        for (const OptionSpec& spec : owner.specs) {
            auto& [added, meanings, labelled] = known[spec.id];
            if (added != nullptr) {
                added->group(added->get_group() == owner.family ? owner.family : sharedHeading);
            } else if (spec.kind == OptionKind::Flag) {
                added = command.add_flag("--" + spec.id, flags_[spec.id])->group(owner.family);
            } else {
                added = command.add_option("--" + spec.id, given_[spec.id])
                            ->group(owner.family)
                            ->type_name(spec.caption)
                            ->expected(1)
                            ->allow_extra_args(false)
                            ->multi_option_policy(spec.kind == OptionKind::List ? CLI::MultiOptionPolicy::TakeAll
                                                                                : CLI::MultiOptionPolicy::Throw);
            }
            // Where owners mean different things by one name, each meaning gets a line.
            if (const auto [meaning, isNew] = meanings.insert(spec.description()); isNew) {
                labelled += fmt::format("{}({}) {}", labelled.empty() ? "" : "\n", owner.family, *meaning);
                added->description(meanings.size() > 1 ? labelled : *meaning);
            }
        }
    }
}

OptionTexts OptionArguments::texts() const {
    OptionTexts options;
    for (const auto& [id, words] : given_) {
        if (!words.empty()) {
            options[id] = fmt::format("{}", fmt::join(words, ","));
        }
    }
    for (const auto& [id, isSet] : flags_) {
        if (isSet) {
            options[id] = "on";
        }
    }
    return options;
}

IdleOptions idleOptionsOf(const CLI::App& command) {
    std::set<std::string> given;
    for (const CLI::Option* option : command.parse_order()) {
        given.insert(option->get_lnames().begin(), option->get_lnames().end());
    }
    return IdleOptions(std::move(given));
}

} // namespace railyard::cli
