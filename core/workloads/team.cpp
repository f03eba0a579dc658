#include "core/workloads/team.h"

#include <algorithm>
#include <map>
#include <string_view>

namespace railyard {

Team::Team(const Fabric& fabric, std::span<const NodeIndex> order) {
    std::vector<std::vector<NodeIndex>> groups;
    std::map<int, std::size_t> groupOfDomain;
    for (const NodeIndex server : order) {
        const int domain = fabric.design->device(fabric.nodes[server].id).domain;
        const std::size_t group =
            domain == 0 ? groups.size() : groupOfDomain.try_emplace(domain, groups.size()).first->second;
        (group == groups.size() ? groups.emplace_back() : groups[group]).push_back(server);
    }
    for (const std::vector<NodeIndex>& group : groups) {
        firstRank.push_back(ranks());
        for (const NodeIndex server : group) {
            servers.push_back(server);
            for (int gpu = 0; gpu < fabric.nodes[server].gpus(); ++gpu) {
                members.push_back({server, gpu, static_cast<int>(firstRank.size()) - 1});
            }
        }
        lanes = std::max(lanes, ranks() - firstRank.back());
    }
    firstRank.push_back(ranks());
}

std::vector<DeviceId> serversNamed(const Fabric& fabric, const std::vector<std::string>& names) {
    const auto find = [&](std::string_view name) {
        const Device* device = fabric.design->findDevice(name);
        if (device == nullptr || fabric.nodes[fabric.indexOf(device->id)].gpus() == 0) {
            failUnknown("GPU server", name, fabric.namesOf(fabric.gpuServers()));
        }
        return fabric.indexOf(device->id);
    };
    std::vector<DeviceId> servers;
    for (const std::string& name : names) {
        const std::size_t dots = fabric.design->findDevice(name) != nullptr ? std::string::npos : name.find("..");
        const NodeIndex first = find(name.substr(0, dots));
        const NodeIndex last = dots == std::string::npos ? first : find(name.substr(dots + 2));
        for (NodeIndex node = std::min(first, last); node <= std::max(first, last); ++node) {
            servers.push_back(fabric.nodes[node].id);
        }
    }
    return servers;
}

} // namespace railyard
