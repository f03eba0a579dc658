// Switches whose uplinks favour some upper switches, or miss one that their peers reach.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/fabric/structure.h"
#include "core/model/link_edits.h"

#include <fmt/format.h>

namespace railyard {

namespace {

/// A switch beside this one whose uplinks are even; or -1. `uneven` is ascending.
NodeIndex soundPeer(const Network& network, NodeIndex node, const std::vector<NodeIndex>& uneven) {
    for (const auto& uplink : uplinksOf(network, node)) {
        for (const Neighbour& peer : network.neighbours(uplink.first)) {
            if (network.structure.tier[peer.node] == network.structure.tier[node] &&
                !std::ranges::binary_search(uneven, peer.node)) {
                return peer.node;
            }
        }
    }
    return -1;
}

/// Wires each switch as a sound peer is wired: spare links move, and missing ones are added.
std::vector<Fix> copyPeers(const Fabric& fabric, const Network& network, const std::vector<NodeIndex>& uneven) {
    std::vector<LinkMove> moves;
    std::vector<std::tuple<DeviceId, DeviceId, Bandwidth>> added;
    for (const NodeIndex node : uneven) {
        const NodeIndex peer = soundPeer(network, node, uneven);
        if (peer < 0) {
            return {};
        }
        auto own = uplinksOf(network, node);
        auto wanted = uplinksOf(network, peer);
        std::vector<LinkMove> spare;
        for (const auto& [upper, links] : own) {
            for (std::size_t i = wanted[upper].size(); i < links.size(); ++i) {
                spare.push_back({fabric.links[links[i]].id, fabric.nodes[upper].id});
            }
        }
        for (const auto& [upper, links] : wanted) {
            for (std::size_t i = own[upper].size(); i < links.size(); ++i) {
                if (spare.empty()) {
                    added.emplace_back(fabric.nodes[node].id, fabric.nodes[upper].id, fabric.links[links[i]].speed);
                    continue;
                }
                moves.push_back({spare.back().link, spare.back().from, fabric.nodes[upper].id});
                spare.pop_back();
            }
        }
        if (!spare.empty()) {
            return {};
        }
    }
    if (moves.empty() && added.empty()) {
        return {};
    }
    return {{moves.empty() ? "Add " + counted(added.size(), "uplink") : "Even them out",
             [moves, added, role = network.role](Draft& draft) {
                 moveLinks(draft, moves);
                 Cabler cabler(draft);
                 for (const auto& [lower, upper, speed] : added) {
                     cabler.connectSwitches(lower, upper, speed, role);
                 }
             }}};
}

} // namespace

std::optional<Problem> findUnevenUplinksIn(const RuleInput& input, const TierRatio& tier) {
    const Fabric& fabric = input.fabric;
    const Network& network = input.network;
    const auto bandwidthUp = [&](NodeIndex node) {
        std::map<NodeIndex, Bandwidth> uplinks;
        for (const Neighbour& neighbour : network.neighbours(node)) {
            if (network.structure.tier[neighbour.node] > network.structure.tier[node] &&
                fabric.capacity(neighbour.arc).positive()) {
                uplinks[neighbour.node] += fabric.capacity(neighbour.arc);
            }
        }
        return uplinks;
    };
    // For each upper switch, the most upper switches that any switch under it reaches.
    std::vector<std::size_t> widest(fabric.nodes.size());
    for (const SwitchRatio& lower : tier.switches) {
        const auto uplinks = bandwidthUp(lower.node);
        for (const auto& uplink : uplinks) {
            widest[uplink.first] = std::max(widest[uplink.first], uplinks.size());
        }
    }
    std::vector<NodeIndex> uneven;
    for (const SwitchRatio& lower : tier.switches) {
        const auto uplinks = bandwidthUp(lower.node);
        const auto differs = [&](const auto& uplink) {
            return uplink.second != uplinks.begin()->second || widest[uplink.first] > uplinks.size();
        };
        if (std::ranges::any_of(uplinks, differs)) {
            uneven.push_back(lower.node);
        }
    }
    if (uneven.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(uneven);
    return Problem{.title = fmt::format("{} uneven uplinks", counted(uneven.size(), tierName(tier.tier) + " has",
                                                                     tierName(tier.tier, true) + " have")),
                   .consequence = fmt::format("Some {} get fewer links than others, so those links fill first.",
                                              tierName(tier.tier + 1, true)),
                   .devices = uneven,
                   .fixes = hasFaults(fabric, network) ? std::vector<Fix>() : copyPeers(fabric, network, uneven)};
}

std::vector<Problem> findUnevenUplinks(const RuleInput& input) {
    std::vector<Problem> problems;
    for (const TierRatio& tier : input.oversubscription.tiers) {
        if (std::optional<Problem> problem = findUnevenUplinksIn(input, tier)) {
            problems.push_back(std::move(*problem));
        }
    }
    return problems;
}

} // namespace railyard
