// Servers with less bandwidth into the GPU network than the best of their type: a NIC unwired, dead or slow.
#include "core/analysis/rules/rules.h"

#include <fmt/core.h>

namespace railyard {

std::vector<Problem> findWeakServers(const RuleInput& input) {
    const Fabric& fabric = input.fabric;
    const Network& network = input.network;
    if (network.role != NetworkRole::Gpu) {
        return {};
    }
    const auto injectionOf = [&](NodeIndex server) {
        Bandwidth sum;
        for (const Neighbour& neighbour : network.neighbours(server)) {
            sum += fabric.capacity(neighbour.arc);
        }
        return sum;
    };
    std::map<std::string, Bandwidth> best;
    for (const NodeIndex server : network.servers) {
        Bandwidth& most = best[fabric.nodes[server].part->id];
        most = std::max(most, injectionOf(server));
    }
    const auto shareOf = [&](NodeIndex server) { return injectionOf(server) / best.at(fabric.nodes[server].part->id); };
    std::vector<NodeIndex> weak;
    // One with nothing left has failed, or is another rule's to report.
    std::ranges::copy_if(network.servers, std::back_inserter(weak), [&](NodeIndex server) {
        return injectionOf(server).positive() && shareOf(server) < 1 - 1e-9;
    });
    if (weak.empty()) {
        return {};
    }
    const NodeIndex weakest = std::ranges::min(weak, {}, shareOf);
    return {
        {.title = fmt::format("{} a NIC that is unwired or slow", counted(weak.size(), "server has", "servers have")),
         .consequence =
             fmt::format("{} can send {}, and others of its type {}. A ring runs at the pace of its weakest server.",
                         fabric.nameOf(weakest), formatBandwidth(injectionOf(weakest)),
                         formatBandwidth(best.at(fabric.nodes[weakest].part->id))),
         .devices = weak}};
}

} // namespace railyard
