// Devices that are on no network but the management one, and GPU servers that lack the front end of the others.
#include "core/analysis/rules/rule_list.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findDevicesWithoutDataLink(const Fabric& fabric, const PhysicalPlan& /*plan*/) {
    const auto linksOn = [&](NetworkRole role, NodeIndex node) {
        const Network& network = fabric.networks[fabric.indexOf(role)];
        return network.role == role ? network.neighbours(node).size() : 0;
    };
    std::vector<NodeIndex> idle;
    std::vector<NodeIndex> withoutFrontEnd;
    std::size_t withFrontEnd = 0;
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        const FabricNode& device = fabric.nodes[node];
        const bool isOnFrontEnd = linksOn(NetworkRole::Storage, node) > 0;
        const bool isOnGpuNetwork = linksOn(NetworkRole::Gpu, node) > 0;
        // A management switch has several links there. A host of no type may be there to manage the others.
        const std::size_t managing = linksOn(NetworkRole::Management, node);
        const bool manages =
            device.isSwitch() ? managing > 1 : device.isServer() && !device.part->isStorage() && managing > 0;
        if (device.gpus() == 0 && !isOnFrontEnd && !isOnGpuNetwork && !manages) {
            idle.push_back(node);
        } else if (device.gpus() > 0 && isOnFrontEnd) {
            ++withFrontEnd;
        } else if (device.gpus() > 0 && isOnGpuNetwork) {
            withoutFrontEnd.push_back(node);
        }
    }
    std::vector<Problem> problems;
    if (!idle.empty()) {
        const bool isStorage = fabric.nodes[idle.front()].part->isStorage();
        problems.push_back(
            {.title = fmt::format("{} no data link", counted(idle.size(), "device has", "devices have")),
             .consequence =
                 fmt::format("{} is on neither the GPU network nor the front end, so {}.", fabric.nameOf(idle.front()),
                             isStorage ? "no server can read from it" : "it is bought and carries nothing"),
             .devices = idle});
    }
    if (!withoutFrontEnd.empty() && withFrontEnd >= withoutFrontEnd.size()) {
        problems.push_back(
            {.network = NetworkRole::Storage,
             .title = fmt::format("{} no link to the front end",
                                  counted(withoutFrontEnd.size(), "GPU server has", "GPU servers have")),
             .consequence = fmt::format("Unlike most of the others, {} cannot reach storage or take requests there.",
                                        fabric.nameOf(withoutFrontEnd.front())),
             .devices = withoutFrontEnd});
    }
    return problems;
}

} // namespace railyard
