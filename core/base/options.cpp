#include "core/base/options.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace railyard {
namespace {

double parseShare(std::string_view text) {
    const bool isPercent = trimmed(text).ends_with('%');
    const std::optional<double> value = toNumber(trimmed(isPercent ? text.substr(0, text.rfind('%')) : text));
    if (!value) {
        fail("'{}' is not a number", excerpt(text));
    }
    return *value / (isPercent ? 100 : 1);
}

std::vector<std::string> parseList(std::string_view text) {
    std::vector<std::string> items;
    std::istringstream stream{std::string(text)};
    for (std::string item; std::getline(stream, item, ',');) {
        items.emplace_back(trimmed(item));
    }
    return items;
}

} // namespace

std::string OptionSpec::description() const {
    return usual.empty() || !wordsForNone.empty() || kind == OptionKind::Flag ? help : help + "; by default " + usual;
}

void OptionSpec::checkValue(const std::string& text) const {
    if (quantity.empty()) {
        return;
    }
    const double value = parseShare(text);
    if ((value >= least && value <= most) || (!wordsForNone.empty() && toNumber(usual) == 0 && value == 0)) {
        return;
    }
    if (quantity.find('{') != std::string::npos) {
        throw Error(fmt::format(fmt::runtime(quantity), formatNumber(least), formatNumber(most), value));
    }
    checkRange(quantity, value, least, most);
}

namespace option {

OptionType<int> count(const char* caption) {
    return {OptionKind::Count, caption, parseCount, [](int value) { return std::to_string(value); }};
}

OptionType<double> number(const char* caption) {
    return {OptionKind::Number, caption, parseShare, [](double value) { return fmt::format("{:g}", value); }};
}

OptionType<double> share() {
    return {OptionKind::Number, "SHARE", parseShare, formatPercent};
}

OptionType<Bytes> size() {
    return {OptionKind::Text, "SIZE", parseBytes, formatBytes};
}

OptionType<Duration> time() {
    return {OptionKind::Text, "TIME", parseDuration, formatDuration};
}

OptionType<Bandwidth> speed() {
    return {OptionKind::Text, "G", parseBandwidth, formatSpeed};
}

OptionType<std::string> text(OptionKind kind, const char* caption) {
    return {kind, caption, [](std::string_view own) { return std::string(own); }, std::identity()};
}

OptionType<std::vector<std::string>> list(const char* caption) {
    return {OptionKind::List, caption, parseList,
            [](const std::vector<std::string>& items) { return fmt::format("{}", fmt::join(items, ",")); }};
}

OptionType<bool> flag(const char* titleOff, const char* titleOn) {
    OptionType<bool> type = titleOff == nullptr ? choice(onOrOff, {}) : choice(onOrOff, {titleOff, titleOn});
    type.kind = OptionKind::Flag;
    return type;
}

} // namespace option

const OptionSpec* findOption(const std::vector<OptionSpec>& specs, std::string_view id) {
    const auto found = std::ranges::find(specs, id, &OptionSpec::id);
    return found == specs.end() ? nullptr : &*found;
}

void checkApplicable(const std::vector<OptionSpec>& specs, const OptionTexts& texts, std::string_view owner) {
    for (const auto& given : texts) {
        const OptionSpec* spec = findOption(specs, given.first);
        if (spec == nullptr) {
            fail("--{} does not apply to {}", excerpt(given.first), owner);
        }
        for (const std::string& other : spec->excluded) {
            if (texts.contains(other)) {
                fail("--{} excludes --{}", spec->id, other);
            }
        }
    }
}

IdleOptions idleAmong(const std::vector<OptionSpec>& specs, const OptionTexts& texts) {
    std::set<std::string> given;
    for (const OptionSpec& spec : specs) {
        // A form leaves an unset option out, so the value that stands for unset was typed.
        if (texts.contains(spec.id) && (texts.at(spec.id) != spec.usual || !spec.wordsForNone.empty())) {
            given.insert(spec.id);
        }
    }
    return IdleOptions(std::move(given));
}

void checkComplete(const std::vector<OptionSpec>& specs, const OptionTexts& texts, std::string_view owner) {
    for (const OptionSpec& spec : specs) {
        if (spec.hintIfLacking && !texts.contains(spec.id)) {
            fail("{} needs --{}{}", owner, spec.id, spec.hintIfLacking->empty() ? "" : "; " + *spec.hintIfLacking);
        }
        if (!spec.needed.empty() && texts.contains(spec.id) && !texts.contains(spec.needed)) {
            fail("--{} {}", spec.id, spec.reasonNeeded);
        }
    }
}

std::string asArguments(const std::vector<std::pair<std::string, std::string>>& options) {
    std::string text;
    for (const auto& [id, value] : options) {
        text += fmt::format("{}--{}{}", text.empty() ? "" : " ", id, value == "on" ? "" : " " + value);
    }
    return text;
}

Command commandOf(const std::string& text, std::string* argument) {
    std::istringstream words(text);
    Command command;
    words >> command.word;
    std::string option;
    for (std::string word; words >> std::quoted(word);) {
        if (word.starts_with("--")) {
            command.options[option = word.substr(2)] = "on";
        } else if (!option.empty()) {
            command.options[std::exchange(option, {})] = word;
        } else if (argument != nullptr && argument->empty()) {
            *argument = word;
        } else {
            fail("'{}' follows no option", excerpt(word));
        }
    }

    return command;
}

} // namespace railyard
