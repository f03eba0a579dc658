// Tenants with servers of their own that share an NVLink domain, or uplinks too thin for both.
#include "core/analysis/isolation.h"
#include "core/analysis/rules/rule_list.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findBrokenIsolation(const RuleInput& input) {
    std::vector<SharedFabric> pairs = isolationOf(input.fabric, false);
    // Those who share the pool were promised nothing.
    std::erase_if(pairs, [](const SharedFabric& pair) { return pair.victim == pair.other; });
    std::vector<Problem> problems;
    if (const auto split =
            std::ranges::find_if(pairs, [](const SharedFabric& pair) { return !pair.inSharedDomains.empty(); });
        split != pairs.end()) {
        problems.push_back({.title = "Tenants share an NVLink domain",
                            .consequence = fmt::format("The domain of {} holds both {} and {}. No filter on the "
                                                       "network parts them, so it needs NVLink partitions.",
                                                       input.fabric.nameOf(split->inSharedDomains.front()),
                                                       split->victim, split->other),
                            .devices = split->inSharedDomains});
    }
    if (const auto worst = std::ranges::max_element(pairs, {}, &SharedFabric::slowdown);
        worst != pairs.end() && worst->where >= 0) {
        problems.push_back({.title = "One tenant can slow another",
                            .consequence = fmt::format("The links beyond {} are too few for both {} and {}, so the "
                                                       "second can make the first's transfers take {} times as long.",
                                                       input.fabric.nameOf(worst->where), worst->victim, worst->other,
                                                       formatNumber(worst->slowdown, 2)),
                            .devices = {worst->where}});
    }
    return problems;
}

} // namespace railyard
