// Links between an InfiniBand switch and an Ethernet one, which never come up. Swapping one switch's model makes them.
#include "core/analysis/rules/rules.h"

#include <fmt/core.h>

#include <set>

namespace railyard {

std::vector<Problem> findProtocolMismatches(const RuleInput& input) {
    const Fabric& fabric = input.fabric;
    // A plain part's protocol may be only an importer's guess.
    const auto isKnown = [&](NodeIndex node) {
        return !fabric.nodes[node].isServer() && !fabric.nodes[node].part->plain;
    };
    const auto protocolAt = [&](NodeIndex node) { return fabric.nodes[node].part->ports().protocol; };
    std::vector<LinkIndex> broken;
    std::set<NodeIndex> devices;
    for (const LinkIndex link : input.network.links) {
        const auto [a, z] = fabric.links[link].ends;
        if (isKnown(a) && isKnown(z) && protocolAt(a) != protocolAt(z)) {
            broken.push_back(link);
            devices.insert({a, z});
        }
    }
    if (broken.empty()) {
        return {};
    }
    const auto [a, z] = fabric.links[broken.front()].ends;
    return {{.title = fmt::format("{} InfiniBand to Ethernet", counted(broken.size(), "link joins", "links join")),
             .consequence = fmt::format(
                 "{} runs {} and {} runs {}. Such a link cannot come up, though the figures count it.",
                 fabric.nameOf(a), protocolTitle(protocolAt(a)), fabric.nameOf(z), protocolTitle(protocolAt(z))),
             .devices = {devices.begin(), devices.end()}}};
}

} // namespace railyard
