// Links that run slower than most of their kind: those between the same tiers, or from the same type of server.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/model/link_edits.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findSpeedMismatches(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    const auto kindOf = [&](LinkIndex link) {
        std::array<std::pair<int, std::string_view>, 2> ends;
        for (const int side : {0, 1}) {
            const NodeIndex node = input.fabric.links[link].ends[side];
            const FabricNode& device = input.fabric.nodes[node];

            if (device.isSwitch()) {
                ends[side] = {input.network.structure.tier[node], ""};
            } else {
                ends[side] = {-2 - device.gpus(), device.part->plain ? std::string_view() : device.part->id};
            }
        }
        std::ranges::sort(ends);
        // An import cannot tell a storage box from a GPU server of as many ports, so only those on one leaf are
        // compared.
        const auto [a, z] = input.fabric.links[link].ends;
        const auto isUntyped = [&](NodeIndex node) {
            return input.fabric.nodes[node].isServer() && input.fabric.nodes[node].part->plain;
        };
        return std::pair(ends, isUntyped(a) == isUntyped(z) ? -1 : (isUntyped(a) ? z : a));
    };
    std::map<decltype(kindOf(0)), std::map<Bandwidth, int>> speeds;
    for (const LinkIndex link : network.links) {
        ++speeds[kindOf(link)][fabric.links[link].speed];
    }
    std::vector<std::pair<LinkId, Bandwidth>> slow;
    std::set<NodeIndex> devices;
    for (const LinkIndex link : network.links) {
        if (const Bandwidth usual = commonest(speeds.at(kindOf(link))); fabric.links[link].speed < usual) {
            slow.emplace_back(fabric.links[link].id, usual);
            devices.insert(fabric.links[link].ends.begin(), fabric.links[link].ends.end());
        }
    }
    if (slow.empty()) {
        return {};
    }
    const Arc first = 2 * fabric.indexOf(slow.front().first);
    return {{.title = fmt::format("{} slower than the rest", counted(slow.size(), "link runs", "links run")),
             .consequence = fmt::format(
                 "{} to {} runs at {}, and others like it at {}. Whatever crosses it holds a collective back.",
                 fabric.portOf(first), fabric.portOf(reversed(first)), formatSpeed(fabric.links[linkOf(first)].speed),
                 formatSpeed(slow.front().second)),
             .devices = {devices.begin(), devices.end()},
             .fixes = {{"Match the speeds", [slow](Draft& draft) {
                            for (const auto& [link, speed] : slow) {
                                setLinkSpeed(draft, link, speed);
                            }
                        }}}}};
}

} // namespace railyard
