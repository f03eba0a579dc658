// Working servers that have no path to the largest part of their network.
#include "core/analysis/rules/rules.h"
#include "core/fabric/components.h"

#include <fmt/core.h>

namespace railyard {

std::vector<Problem> findUnreachableServers(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    std::vector<NodeIndex> servers = network.servers;
    if (network.role == NetworkRole::Gpu) {
        // A server with GPUs belongs on this network, wired or not.
        servers = fabric.gpuServers();
    }
    std::erase_if(servers, [&](NodeIndex server) { return input.fabric.nodes[server].health == 0; });
    std::vector<std::pair<int, int>> edges;
    for (const LinkIndex link : network.links) {
        if (fabric.links[link].capacity.positive()) {
            edges.emplace_back(fabric.links[link].ends[0], fabric.links[link].ends[1]);
        }
    }
    const std::vector<int> component = componentsOf(static_cast<int>(fabric.nodes.size()), edges);
    std::map<int, int> sizes;
    for (const NodeIndex server : servers) {
        ++sizes[component[server]];
    }
    if (sizes.size() < 2) {
        return {};
    }
    const auto largest = std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; });
    std::erase_if(servers,
                  [&](NodeIndex server) { return largest->second > 1 && component[server] == largest->first; });
    const auto isUnwired = [&](NodeIndex server) { return input.network.neighbours(server).empty(); };
    if (std::ranges::all_of(servers, isUnwired)) {
        return {{.title = fmt::format("{} not wired", counted(servers.size(), "server is", "servers are")),
                 .consequence = "A server without a link on the GPU network cannot share a job with the others.",
                 .devices = servers}};
    }
    return {{.title = fmt::format("{} cannot reach the others", counted(servers.size(), "server")),
             .consequence = fmt::format("The {} network is in {} pieces, so no job can span it.",
                                        roleTitle(network.role), formatNumber(sizes.size())),
             .devices = servers}};
}

} // namespace railyard
