// The model of the cluster as a whole.
#include "core/fabric/port_numbers.h"
#include "core/io/configs/site_model.h"
#include "core/model/spellings.h"
#include "core/model/tenants.h"
#include "core/workloads/collectives/collective.h"

#include <nlohmann/json.hpp>

namespace railyard {
namespace {

constexpr int firstPartitionKey = 0x100;

/// Turns {key: [members]} into a list of objects, each with its `name`.
Json groupsJson(const std::map<int, Json>& groups, const char* stem, const char* key) {
    Json list = Json::array();
    for (const auto& [number, members] : groups) {
        list.push_back({{"name", fmt::format("{}{}", stem, number)}, {key, members}});
    }
    return list;
}

/// For each server, all that sets its pace within its unit.
using ServerBuilds = std::vector<std::string>;

ServerBuilds buildsOf(const Fabric& fabric, const std::vector<NodeIndex>& servers) {
    ServerBuilds builds;
    std::map<NodeIndex, std::size_t> leaves;
    std::map<int, std::size_t> domains = {{0, 0}};
    for (const NodeIndex server : servers) {
        const Device& own = fabric.design->device(fabric.nodes[server].id);
        std::string& build =
            builds.emplace_back(fmt::format("{} {} {} {} {}", own.part, own.health, own.gpuDirect, own.mtu,
                                            domains.try_emplace(own.domain, domains.size()).first->second));
        for (const Fitting& fitting : own.fittings) {
            build += " " + fitting.nic;
        }
        for (const Neighbour& peer : fabric.gpuNetwork().neighbours(server)) {
            build += fmt::format(" {} {} {} {}", portNameOf(fabric, peer.arc),
                                 fabric.links[linkOf(peer.arc)].capacity.gbps(), fabric.nodes[peer.node].part->id,
                                 leaves.try_emplace(peer.node, leaves.size()).first->second);
        }
    }
    return builds;
}

} // namespace

Json SiteModel::tenants() const {
    const std::vector<NodeIndex> servers = fabric_.gpuServers();
    const int gpusEach = servers.empty() ? 0 : fabric_.nodes[servers.front()].gpus();
    Json list = Json::array();
    for (const Tenant& tenant : fabric_.design->settings.tenants) {
        std::int64_t gpus = 1LL * tenant.quota * gpusEach;
        std::ranges::for_each(tenant.servers, [&](DeviceId id) { gpus += fabric_.nodes[fabric_.indexOf(id)].gpus(); });
        list.push_back({{"name", slugOf(tenant)},
                        {"has_servers", !tenant.servers.empty()},
                        {"quota_gpus", gpus},
                        {"borrow_gpus", 1LL * tenant.borrow * gpusEach}});
    }
    return list;
}

Json SiteModel::units() const {
    const Structure& structure = fabric_.gpuNetwork().structure;
    std::map<int, Json> hostsOfUnit;
    std::map<int, Json> hostsOfDomain;
    std::map<int, Json> unitsOfPod;
    Json hosts = Json::array();
    for (NodeIndex node = 0; node < std::ssize(fabric_.nodes); ++node) {
        Json host = ofHost(node);
        if (host.is_null()) {
            continue;
        }
        const int domain = fabric_.design->device(fabric_.nodes[node].id).domain;
        const int unit = structure.unit[node] + 1;
        host.update({{"unit", fmt::format("unit{}", unit)},
                     {"pod", fmt::format("pod{}", std::max(0, structure.pod[node]) + 1)},
                     {"domain", domain == 0 ? Json(false) : Json(fmt::format("block{}", domain))}});
        if (fabric_.nodes[node].gpus() > 0) {
            if (!hostsOfUnit.contains(unit)) {
                unitsOfPod[std::max(0, structure.pod[node]) + 1].push_back({{"name", host["unit"]}});
            }
            hostsOfUnit[unit].push_back({{"name", names_[node]}});
            hostsOfDomain[domain].push_back({{"name", names_[node]}});
        }
        hosts.push_back(std::move(host));
    }
    std::size_t largest = 0;
    for (const auto& [domain, members] : hostsOfDomain) {
        largest = std::max(largest, domain == 0 ? 0 : members.size());
    }
    return {{"hosts", hosts},
            {"units", groupsJson(hostsOfUnit, "unit", "members")},
            {"pods", groupsJson(unitsOfPod, "pod", "members")},
            {"domains", groupsJson(hostsOfDomain, "block", "members")},
            {"domain_size", largest == 0 ? Json(false) : Json(largest)}};
}

Json SiteModel::ofCluster() const {
    Json model = units();
    model.update({{"tenants", tenants()}, {"switches", Json::array()}, {"cables", Json::array()}});
    for (NodeIndex node = 0; node < std::ssize(fabric_.nodes); ++node) {
        if (!fabric_.nodes[node].isSwitch()) {
            continue;
        }
        const SwitchAddresses& own = addresses_.ofSwitch[node];
        Json& entry = model["switches"].emplace_back(Json{{"name", names_[node]},
                                                          {"asn", own.loopback ? Json(own.asn) : Json(false)},
                                                          {"loopback", own.loopback ? own.loopback->text() : ""},
                                                          {"management", false}});
        for (const Neighbour& peer : fabric_.networks.back().manages(node) ? fabric_.networks.back().neighbours(node)
                                                                           : std::span<const Neighbour>()) {
            entry["management"] =
                addresses_.ofArc[peer.arc] ? Json(addresses_.ofArc[peer.arc]->address()) : Json(false);
        }
    }
    for (const Network& network : fabric_.networks) {
        for (const LinkIndex link : network.links) {
            if (const Arc down = reversed(upwardArc(fabric_, network, link)); isRouted(fabric_, link)) {
                model["cables"].push_back({{"a", names_[fabric_.from(down)]},
                                           {"a_port", interfaceOf(down)},
                                           {"z", names_[fabric_.to(down)]},
                                           {"z_port", interfaceOf(reversed(down))}});
            }
        }
    }
    model["has_cables"] = !model["cables"].empty();
    model["has_gpus"] = !model["units"].empty();
    return model;
}

Json SiteModel::partitions() const {
    const Network& network = fabric_.gpuNetwork();
    if (enclaves_.empty() || network.links.empty() ||
        fabric_.links[network.links.front()].protocol != Protocol::InfiniBand) {
        return Json::array();
    }
    std::vector<Json> guids(enclaves_.size());
    for (const NodeIndex server : network.servers) {
        const std::vector<IbAddress>& known = fabric_.design->device(fabric_.nodes[server].id).addresses;
        for (const Neighbour& peer : network.neighbours(server)) {
            const auto own = std::ranges::find(known, portNameOf(fabric_, peer.arc), &IbAddress::port);
            if (own == known.end() || own->guid == 0) {
                fail("partitions need the GUID of every server's port, and {} has none; import the output of "
                     "ibnetdiscover, and give that design the tenants",
                     fabric_.portOf(peer.arc));
            }
            for (Json& list :
                 enclaveOfNode_[server] < 0 ? std::span(guids) : std::span(guids).subspan(enclaveOfNode_[server], 1)) {
                list.push_back({{"guid", formatGuid(own->guid)}});
            }
        }
    }
    Json list = Json::array();
    for (std::size_t index = 0; index < guids.size(); ++index) {
        if (!guids[index].empty()) {
            list.push_back({{"name", enclaves_[index].name},
                            {"key", fmt::format("{:#06x}", firstPartitionKey + enclaves_[index].number)},
                            {"guids", guids[index]}});
        }
    }
    return list;
}

Json SiteModel::tests(const Context& context) const {
    // Four healthy clusters of five come within a tenth of the prediction for a large collective.
    constexpr double leastShare = 0.9;
    const std::vector<NodeIndex> all = wiredServers(fabric_);
    Json list = Json::array();
    std::map<std::pair<ServerBuilds, int>, double> known;
    const auto fewestGpus = [&](const std::vector<NodeIndex>& servers) {
        return fabric_.nodes[std::ranges::min(servers, {}, [&](NodeIndex own) { return fabric_.nodes[own].gpus(); })]
            .gpus();
    };
    const auto add = [&](const std::string& title, const std::vector<NodeIndex>& servers, int rail) {
        const int gpus = rail >= 0 ? 1 : fewestGpus(servers);
        CollectiveOptions options{.sizes = {Bytes::fromCount(0x1p33)}, .gpusPerServer = gpus};
        Json hosts = Json::array();
        for (const NodeIndex server : servers) {
            if (rail >= 0) {
                options.groups.resize(1);
                options.groups.front()[static_cast<int>(hosts.size())] = {rail};
            }
            options.run.servers.push_back(fabric_.nodes[server].id);
            hosts.push_back({{"name", names_[server]}});
        }
        // Units that are built alike run alike, and a large cluster has hundreds.
        const auto [entry, isNew] = known.try_emplace({buildsOf(fabric_, servers), rail});
        entry->second = isNew ? simulateCollective(fabric_, options, context.part(0))
                                    .results.front()
                                    .busBandwidth.gigabytesPerSecond()
                              : entry->second;
        list.push_back({{"title", title},
                        {"members", hosts},
                        {"ranks", servers.size() * gpus},
                        {"gpus", gpus},
                        {"gpu", rail >= 0 ? Json(rail) : Json(false)},
                        {"busbw", fmt::format("{:.1f}", entry->second)},
                        {"least", fmt::format("{:.1f}", leastShare * entry->second)}});
    };
    for (int rail = 0; all.size() > 1 && rail < fewestGpus(all); ++rail) {
        add(fmt::format("rail{}", rail), all, rail);
    }
    const std::vector<Unit>& units = fabric_.gpuNetwork().structure.units;
    for (std::size_t unit = 0; unit < units.size() && units.size() > 1; ++unit) {
        std::vector<NodeIndex> servers;
        std::ranges::copy_if(units[unit].servers, std::back_inserter(servers),
                             [&](NodeIndex own) { return std::ranges::binary_search(all, own); });
        if (servers.size() > 1) {
            add(fmt::format("unit{}", unit + 1), servers, -1);
        }
    }
    if (all.size() > 1) {
        add("cluster", all, -1);
    }
    return list;
}

} // namespace railyard
