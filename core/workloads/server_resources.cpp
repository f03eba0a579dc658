#include "core/workloads/server_resources.h"

namespace railyard {

// A server's resources are pairs, out and in: NVLink for each GPU, then PCIe for each GPU, then PCIe for each slot.
ServerResources::ServerResources(Simulator& simulator, const Fabric& fabric, std::vector<NodeIndex> servers, bool ideal)
    : fabric_(&fabric), ideal_(ideal), servers_(std::move(servers)), first_(fabric.nodes.size(), -1) {
    std::ranges::sort(servers_);
    for (const NodeIndex server : servers_) {
        const FabricNode& node = fabric.nodes[server];
        const ServerSpec& spec = node.part->server();
        first_[server] = static_cast<ResourceId>(simulator.trace().capacities.size());
        for (int i = 0; i < 2 * spec.gpus(); ++i) {
            simulator.addResource(spec.nvlink.bytesPerSecond() * node.health * (ideal ? 1 : spec.nvlinkEfficiency));
        }
        for (int i = 0; !ideal && i < 2 * (spec.gpus() + std::ssize(spec.slots)); ++i) {
            simulator.addResource(spec.pcie.bytesPerSecond() * node.health);
        }
    }
}

ResourceId ServerResources::nvlink(NodeIndex server, int gpu, Direction direction) const {
    return first_[server] + 2 * gpu + static_cast<int>(direction);
}

void ServerResources::addPcie(std::vector<Usage>& usages, NodeIndex server, int slot, Direction direction,
                              double share) const {
    const ServerSpec& spec = fabric_->nodes[server].part->server();
    if (ideal_ || spec.nicsOnChip) {
        return;
    }
    for (const int pair : {spec.gpus() + spec.gpuNear(slot), 2 * spec.gpus() + slot}) {
        usages.push_back({first_[server] + 2 * pair + static_cast<int>(direction), share});
    }
}

ServerResources::Owner ServerResources::ownerOf(ResourceId resource) const {
    const NodeIndex server =
        *std::prev(std::ranges::upper_bound(servers_, resource, {}, [&](NodeIndex node) { return first_[node]; }));
    return {server, resource - first_[server] < 2 * fabric_->nodes[server].gpus()};
}

} // namespace railyard
