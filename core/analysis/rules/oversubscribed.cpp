// Switches of the GPU network, or groups of a dragonfly, whose ratio is above the design's target.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/base/limits.h"
#include "core/fabric/structure.h"
#include "core/generate/clos.h"
#include "core/growth/layers.h"

#include <fmt/format.h>

#include <tuple>

namespace railyard {
namespace {

bool exceeds(const SwitchRatio& entry, double target) {
    return entry.ratio() > target * (1 + 1e-9);
}

/// The uplinks of whichever switch under `upper` reaches the most upper switches.
std::map<NodeIndex, std::vector<LinkIndex>> widestUnder(const Network& network, NodeIndex upper) {
    std::set<NodeIndex> seen;
    std::map<NodeIndex, std::vector<LinkIndex>> widest;
    for (const Neighbour& lower : network.neighbours(upper)) {
        if (network.structure.tier[lower.node] + 1 == network.structure.tier[upper] && seen.insert(lower.node).second) {
            auto uplinks = uplinksOf(network, lower.node);
            if (uplinks.size() > widest.size()) {
                widest = std::move(uplinks);
            }
        }
    }
    return widest;
}

/// Gives each switch as many links as the target needs, to every upper switch that it or its peers have.
std::optional<Fix> addUplinks(const Fabric& fabric, const Network& network, const std::vector<SwitchRatio>& above,
                              double target) {
    std::vector<std::tuple<DeviceId, DeviceId, Bandwidth>> links;
    std::set<std::size_t> counts;
    std::map<NodeIndex, std::map<NodeIndex, std::vector<LinkIndex>>> widest;
    for (const SwitchRatio& entry : above) {
        auto uplinks = uplinksOf(network, entry.node);
        if (uplinks.empty()) {
            return std::nullopt;
        }
        const Bandwidth speed = fabric.links[uplinks.begin()->second.front()].speed;
        const auto [peer, isNew] = widest.try_emplace(uplinks.begin()->first);
        if (isNew) {
            peer->second = widestUnder(network, peer->first);
        }
        if (peer->second.size() > uplinks.size()) {
            for (const auto& uplink : peer->second) {
                uplinks.try_emplace(uplink.first);
            }
        }
        const auto each = static_cast<std::size_t>(
            std::ceil(uplinksFor(entry.down / speed, target) / static_cast<double>(uplinks.size())));
        if (std::cmp_greater(each * uplinks.size(), fabric.nodes[entry.node].part->ports().portsAt(speed))) {
            return std::nullopt;
        }
        const std::size_t before = links.size();
        for (const auto& [upper, own] : uplinks) {
            links.insert(links.end(), each - std::min(each, own.size()),
                         {fabric.nodes[entry.node].id, fabric.nodes[upper].id, speed});
        }
        counts.insert(links.size() - before);
    }
    if (links.empty()) {
        return std::nullopt;
    }
    const bool alike = counts.size() == 1 && above.size() > 1;
    return Fix{fmt::format("Add {}{}", counted(alike ? *counts.begin() : links.size(), "uplink"), alike ? " each" : ""),
               [links](Draft& draft) {
                   Cabler cabler(draft);
                   for (const auto& [lower, upper, speed] : links) {
                       cabler.connectSwitches(lower, upper, speed, NetworkRole::Gpu);
                   }
               }};
}

std::vector<Fix> fixesFor(const Fabric& fabric, const Network& network, const TierRatio& tier,
                          const std::vector<SwitchRatio>& above, double target) {
    std::vector<Fix> fixes;
    if (hasFaults(fabric, network)) {
        return fixes;
    }
    if (const std::optional<Fix> fix = addUplinks(fabric, network, above, target)) {
        fixes.push_back(*fix);
    }
    // Starting afresh is the obvious cure only where all the leaves are short, or some have no uplinks at all.
    const Structure& structure = network.structure;
    const auto loose = std::ranges::count(above, Bandwidth(), &SwitchRatio::up);
    if (structure.tiers == 2 && !structure.hasGroups() && structure.planes == 1 + loose &&
        (loose > 0 || above.size() == tier.switches.size())) {
        std::set<DeviceId> leaves;
        for (const SwitchRatio& entry : tier.switches) {
            leaves.insert(fabric.nodes[entry.node].id);
        }
        fixes.push_back({"Rebuild the spine layer", [leaves = std::vector(leaves.begin(), leaves.end()),
                                                     target](Draft& draft) { addSpineLayer(draft, leaves, target); }});
    }
    return fixes;
}

/// Runs the uplinks as fast as the target needs, though no port may.
std::function<void(Draft&)> fasterUplinks(const Fabric& fabric, const Network& network,
                                          const std::vector<SwitchRatio>& above, double target) {
    std::map<LinkId, Bandwidth> speeds;
    for (const SwitchRatio& entry : above) {
        const std::vector<LinkIndex> uplinks = linksOfSwitch(network, entry.node).up;
        for (const LinkIndex link : uplinks) {
            speeds[fabric.links[link].id] =
                std::max(fabric.links[link].speed, entry.down / target / static_cast<double>(uplinks.size()));
        }
    }
    return [speeds](Draft& draft) {
        for (const auto& [id, speed] : speeds) {
            Link link = draft.design().link(id);
            link.speed = speed;
            link.health = 1;
            draft.replace(link);
        }
    };
}

std::string consequenceOf(const SwitchRatio& worst, const std::string& name) {
    if (!worst.up.positive()) {
        return fmt::format("{} has no working uplink.", name);
    }
    return fmt::format("At full load, traffic leaving {} gets {} of its rate.", name,
                       formatPercent(std::min(1.0, 1 / worst.ratio())));
}

std::vector<Problem> findOversubscribedGroups(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    const double target = fabric.design->settings.targetRatio;
    std::set<int> groups;
    for (const SwitchRatio& group : ratios.groups) {
        if (exceeds(group, target)) {
            groups.insert(network.structure.pod[group.node]);
        }
    }
    if (groups.empty()) {
        return {};
    }
    std::vector<NodeIndex> switches = network.switches;
    std::erase_if(switches, [&](NodeIndex node) { return !groups.contains(input.network.structure.pod[node]); });
    return {{.title = fmt::format("{} the {} target", counted(groups.size(), "group exceeds", "groups exceed"),
                                  formatRatio(target)),
             .consequence = consequenceOf(
                 ratios.groups.front(), fmt::format("group {}", network.structure.pod[ratios.groups.front().node] + 1)),
             .devices = switches}};
}

} // namespace

std::vector<Problem> findOversubscribedSwitches(const RuleInput& input) {
    std::vector<Problem> problems = findOversubscribedGroups(input);
    for (const TierRatio& tier : input.oversubscription.tiers) {
        const double target = input.fabric.design->settings.targetAt(tier.tier);
        std::vector<SwitchRatio> above = tier.switches;
        std::erase_if(above, [&](const SwitchRatio& entry) { return !exceeds(entry, target); });
        if (above.empty()) {
            continue;
        }
        Problem problem{.title = fmt::format("{} the {} target",
                                             counted(above.size(), tierName(tier.tier) + " exceeds",
                                                     tierName(tier.tier, true) + " exceed"),
                                             formatRatio(target)),
                        .consequence = consequenceOf(tier.worst(), input.fabric.nameOf(tier.worst().node)),
                        .fixes = fixesFor(input.fabric, input.network, tier, above, target)};
        for (const SwitchRatio& entry : above) {
            problem.devices.push_back(entry.node);
        }
        // Where uplinks are missing, both findings have that one cure.
        if (const std::optional<Problem> uneven = findUnevenUplinksIn(input, tier);
            uneven && std::ranges::binary_search(uneven->devices, tier.worst().node)) {
            problem.fixes.insert(problem.fixes.begin(), uneven->fixes.begin(), uneven->fixes.end());
        }
        problem.remedy = fasterUplinks(input.fabric, input.network, above, target);
        problems.push_back(std::move(problem));
    }
    return problems;
}

} // namespace railyard
