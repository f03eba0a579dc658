// Ethernet switches of the GPU network whose buffer cannot hold the headroom that PFC needs for their cables.
#include "core/analysis/rules/rule_list.h"
#include "core/physical/buffers.h"
#include "core/physical/plan.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findSmallBuffers(const Fabric& fabric, const PhysicalPlan& plan) {
    constexpr double packetBytes = 4178;
    constexpr double mostForHeadroom = 0.75;
    Problem problem;
    for (const NodeIndex node : fabric.gpuNetwork().switches) {
        const Part& part = *fabric.nodes[node].part;
        const Bytes buffer = part.ports().protocol == Protocol::Ethernet ? knownBufferOf(part) : Bytes();
        Bytes needed;
        for (const Neighbour& peer :
             buffer.positive() ? fabric.gpuNetwork().neighbours(node) : std::span<const Neighbour>()) {
            needed += headroomFor(fabric.links[linkOf(peer.arc)].speed,
                                  delayOver(plan.cabling.routeOfLink[linkOf(peer.arc)]), packetBytes);
        }
        if (needed > buffer * mostForHeadroom) {
            problem.devices.push_back(node);
            problem.consequence = fmt::format(
                "The cables of {} need {} MB of headroom for PFC, and at most three quarters of its {} MB can be set "
                "aside. So it drops packets that should be lossless.",
                fabric.nameOf(node), formatNumber(needed.count() / 1e6, 1), formatNumber(buffer.count() / 1e6, 1));
        }
    }
    problem.title = counted(problem.devices.size(), "switch has", "switches have") + " too small a buffer";
    return problem.devices.empty() ? std::vector<Problem>() : std::vector{problem};
}

} // namespace railyard
