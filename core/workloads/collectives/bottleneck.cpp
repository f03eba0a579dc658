#include "core/workloads/collectives/bottleneck.h"

#include <fmt/core.h>

#include <set>

namespace railyard {
namespace {

/// Where resources are equally busy the earlier kind is named: a wider spine would not help a full NIC.
enum class Kind { Nic, Nvlink, Pcie, Uplink };

struct Culprit {
    Kind kind;
    NodeIndex node;
};

Culprit culpritOf(const Fabric& fabric, const ServerResources& insides, ResourceId resource) {
    if (resource >= 2 * std::ssize(fabric.links)) {
        const ServerResources::Owner owner = insides.ownerOf(resource);
        return {owner.isNvlink ? Kind::Nvlink : Kind::Pcie, owner.server};
    }
    const std::vector<int>& tier = fabric.gpuNetwork().structure.tier;
    const NodeIndex lower =
        tier[fabric.from(resource)] <= tier[fabric.to(resource)] ? fabric.from(resource) : fabric.to(resource);
    return {fabric.nodes[lower].isServer() ? Kind::Nic : Kind::Uplink, lower};
}

} // namespace

std::string describeBottleneck(const Fabric& fabric, const ServerResources& insides, const Trace& trace,
                               double seconds) {
    const std::vector<float> loads = trace.loadBetween(0, seconds);
    const float most = std::ranges::max(loads);
    std::map<Kind, std::set<NodeIndex>> full;
    std::set<LinkIndex> fullNicLinks;
    for (ResourceId resource = 0; resource < std::ssize(loads); ++resource) {
        if (loads[resource] < most * 0.9999F) {
            continue;
        }
        const Culprit culprit = culpritOf(fabric, insides, resource);
        full[culprit.kind].insert(culprit.node);
        if (culprit.kind == Kind::Nic) {
            fullNicLinks.insert(linkOf(resource));
        }
    }
    const auto& [kind, nodes] = *full.begin();
    const std::string names = listed(fabric.namesOf({nodes.begin(), nodes.end()}), 2);
    const bool everyServer = nodes.size() == insides.serverCount();
    if (kind == Kind::Nic && fullNicLinks.size() == 1) {
        const Arc arc = 2 * *fullNicLinks.begin();
        return fmt::format("the link from {} to {}", fabric.portOf(arc), fabric.portOf(reversed(arc)));
    }
    if (kind == Kind::Nic) {
        return everyServer ? "the servers' NICs" : "the NICs of " + names;
    }
    if (kind == Kind::Uplink) {
        const int tier = fabric.gpuNetwork().structure.tier[*nodes.begin()];
        const bool atTop = tier == fabric.gpuNetwork().structure.tiers;
        return atTop ? "the links between switches at " + names : "the uplinks of " + names;
    }
    return fmt::format("{} inside {}", kind == Kind::Nvlink ? "NVLink" : "PCIe",
                       everyServer && nodes.size() > 1 ? "the servers" : names);
}

} // namespace railyard
