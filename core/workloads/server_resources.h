// The insides of servers as resources: each GPU's NVLink port, and the PCIe links of GPUs and NICs, in both directions.
#pragma once

#include "core/fabric/fabric.h"
#include "core/sim/simulator.h"

namespace railyard {

enum class Direction { Out, In };

class ServerResources {
public:
    ServerResources(Simulator& simulator, const Fabric& fabric, std::vector<NodeIndex> servers, bool ideal);

    std::size_t serverCount() const { return servers_.size(); }
    ResourceId nvlink(NodeIndex server, int gpu, Direction direction) const;
    /// Adds what GPUDirect RDMA crosses between a NIC and the GPU beside it: the PCIe link of each. An ideal run has
    /// none.
    void addPcie(std::vector<Usage>& usages, NodeIndex server, int slot, Direction direction, double share) const;

    struct Owner {
        NodeIndex server = 0;
        bool isNvlink = false;
    };
    Owner ownerOf(ResourceId resource) const;

private:
    const Fabric* fabric_;
    bool ideal_;
    std::vector<NodeIndex> servers_; ///< Ascending, as their resources are.
    std::vector<ResourceId> first_;  ///< By node.
};

} // namespace railyard
