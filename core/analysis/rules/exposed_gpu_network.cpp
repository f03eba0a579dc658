// Gateways and outside links from which switches alone lead into the GPU network, whatever the links' roles are.
#include "core/analysis/rules/rule_list.h"
#include "core/fabric/components.h"
#include "core/model/management_port.h"

#include <fmt/format.h>

#include <set>

namespace railyard {

std::vector<Problem> findExposedGpuNetwork(const RuleInput& input) {
    const Fabric& fabric = input.fabric;
    // A switch forwards nothing between its management port and its cages.
    const auto forwards = [&](const FabricLink& link) {
        const Link& own = fabric.design->link(link.id);
        return !manages(own, own.a.device) && !manages(own, own.z.device);
    };
    std::vector<std::pair<int, int>> edges;
    for (const FabricLink& link : fabric.links) {
        if (!fabric.nodes[link.ends[0]].isServer() && !fabric.nodes[link.ends[1]].isServer() && forwards(link)) {
            edges.emplace_back(link.ends[0], link.ends[1]);
        }
    }
    const std::vector<int> piece = componentsOf(static_cast<int>(fabric.nodes.size()), edges);
    std::set<int> gpuPieces;
    for (const LinkIndex link : input.network.links) {
        gpuPieces.insert({piece[fabric.links[link].ends[0]], piece[fabric.links[link].ends[1]]});
    }
    std::vector<NodeIndex> doors;
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        if (!fabric.nodes[node].isServer() && !fabric.nodes[node].isSwitch() && gpuPieces.contains(piece[node])) {
            doors.push_back(node);
        }
    }
    if (doors.empty()) {
        return {};
    }
    // The links that cross the border: from a door or a switch of another network, to a device on the GPU network.
    const auto isInside = [&](NodeIndex node) {
        return (fabric.nodes[node].isServer() || fabric.nodes[node].isSwitch()) &&
               !input.network.neighbours(node).empty();
    };
    std::vector<LinkId> border;
    for (const FabricLink& link : fabric.links) {
        const auto [inner, outer] = isInside(link.ends[0]) ? link.ends : std::array{link.ends[1], link.ends[0]};
        const bool open = std::ranges::count(doors, piece[outer], [&](NodeIndex door) { return piece[door]; }) > 0;
        const bool fromServer =
            fabric.nodes[inner].isServer() && fabric.design->link(link.id).network != NetworkRole::Gpu;
        if (isInside(inner) && !isInside(outer) && open && !fromServer && forwards(link)) {
            border.push_back(link.id);
        }
    }
    Problem problem{.title = "The outside can reach the GPU network",
                    .consequence = fmt::format("Switches lead from {} to the GPUs' NICs. RDMA trusts whoever can send "
                                               "to it, and outside traffic upsets its congestion control.",
                                               fabric.nameOf(doors.front())),
                    .devices = doors};
    if (!border.empty()) {
        problem.fixes = {{"Unplug " + counted(border.size(), "link"), [border](Draft& draft) {
                              for (const LinkId link : border) {
                                  draft.remove(link);
                              }
                          }}};
    }
    return {problem};
}

} // namespace railyard
