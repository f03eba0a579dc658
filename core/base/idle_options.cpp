#include "core/base/idle_options.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace railyard {

IdleOptions& IdleOptions::when(bool areIdle, const std::vector<std::string>& ids, std::string_view reason,
                               std::string_view extent) {
    const std::string ending = fmt::format("{}{}, because {}", extent.empty() ? "" : " ", extent, reason);
    for (const std::string& id : ids) {
        if (areIdle && given_.erase(id) > 0) {
            const auto known = std::ranges::find(namesByEnding_, ending, [](const auto& own) { return own.first; });
            auto& entry = known != namesByEnding_.end() ? *known : namesByEnding_.emplace_back();
            entry.first = ending;
            entry.second.push_back("--" + id);
        }
    }
    return *this;
}

std::vector<std::string> IdleOptions::notes() const {
    std::vector<std::string> notes;
    notes.reserve(namesByEnding_.size());
    for (const auto& [ending, names] : namesByEnding_) {
        notes.push_back(
            fmt::format("{} {} no effect{}.", listed(names, names.size()), names.size() > 1 ? "have" : "has", ending));
    }
    return notes;
}

IdleOptions& IdleOptions::allBut(const std::set<std::string>& used, std::string_view reason) {
    std::vector<std::string> rest;
    std::ranges::set_difference(given_, used, std::back_inserter(rest));
    return when(true, rest, reason);
}

} // namespace railyard
