#include "core/proposal/overview.h"

#include "core/analysis/explanation.h"
#include "core/fabric/structure.h"

#include <fmt/ranges.h>

#include <set>

namespace railyard {
namespace {

/// Links count as they are built, whether they work or not.
LinkTally tallyOf(const Fabric& fabric, const std::vector<LinkIndex>& links) {
    std::map<Bandwidth, int, std::greater<>> bySpeed;
    for (const LinkIndex link : links) {
        ++bySpeed[fabric.links[link].speed];
    }
    std::vector<std::string> terms;
    terms.reserve(bySpeed.size());
    for (const auto& [speed, count] : bySpeed) {
        terms.push_back(formatNumber(count) + " × " + formatSpeed(speed));
    }
    return {static_cast<int>(links.size()),
            terms.size() > 2 ? fmt::format("{} of {} to {}", formatNumber(links.size()),
                                           formatSpeed(bySpeed.rbegin()->first), formatSpeed(bySpeed.begin()->first))
                             : fmt::format("{}", fmt::join(terms, " + "))};
}

/// The commonest is first.
std::vector<std::string> modelsAmong(const Fabric& fabric, const std::vector<NodeIndex>& devices) {
    std::map<std::string, int> counts;
    for (const NodeIndex node : devices) {
        ++counts[fabric.nodes[node].part->name];
    }
    std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, int>::second);
    std::vector<std::string> words;
    words.reserve(ranked.size());
    for (const auto& [name, count] : ranked) {
        words.push_back(formatNumber(count) + " × " + name);
    }
    return words;
}

bool carriesDataBefore(const Fabric& fabric, const Network& network, NodeIndex node) {
    return std::ranges::any_of(fabric.networks, [&](const Network& other) {
        return other.role < network.role && !other.neighbours(node).empty();
    });
}

/// None for a switch that is one of the network's own.
std::optional<EdgeBlock::EdgeKind> edgeKindOf(const Fabric& fabric, const Network& network, NodeIndex node) {
    const FabricNode& device = fabric.nodes[node];
    if (device.isServer()) {
        return device.gpus() > 0 ? EdgeBlock::GpuServers
                                 : (device.part->isStorage() ? EdgeBlock::Storage : EdgeBlock::OtherHosts);
    }
    if (!device.isSwitch()) {
        return EdgeBlock::Gateways;
    }
    return network.manages(node) ? std::optional(EdgeBlock::ManagedSwitches) : std::nullopt;
}

/// Those that link to the switches that stand for the tier before come first, so that the wires are real ones.
std::vector<NodeIndex> standIns(const Network& network, std::vector<NodeIndex> tier,
                                const std::vector<NodeIndex>& before) {
    const std::size_t most = network.role == NetworkRole::Gpu ? 16 : 6;
    if (tier.size() > most) {
        const auto isLinked = [&](NodeIndex node) {
            return std::ranges::any_of(network.neighbours(node), [&](const Neighbour& peer) {
                return std::ranges::count(before, peer.node) > 0;
            });
        };
        std::ranges::stable_partition(tier, isLinked);
        tier.resize(most);
    }
    return tier;
}

std::string captionOf(const Fabric& fabric, const Network& network, const NetworkAnalysis& result) {
    std::set<std::string> spoken;
    for (const LinkIndex link : network.links) {
        spoken.insert(protocolTitle(fabric.links[link].protocol));
    }
    std::string caption = spoken.empty() ? "No links" : listed({spoken.begin(), spoken.end()});
    const Structure& structure = network.structure;
    if (network.role == NetworkRole::Management) {
        return caption;
    }
    caption += structure.byShape(
        [&](const TieredShape&) {
            return (structure.rails > 1 && network.role == NetworkRole::Gpu ? " · " + counted(structure.rails, "rail")
                                                                            : "") +
                   (result.oversubscription.worst ? " · " + formatRatio(*result.oversubscription.worst) : "");
        },
        [&](const DragonflyShape&) { return " · dragonfly of " + counted(structure.pods, "group"); },
        [&](const Grid& grid) { return " · " + grid.title(); });
    return caption + (result.bisection ? " · " + describeInterval(*result.bisection) + " bisection" : "");
}

using EdgeLinks = std::map<EdgeBlock::EdgeKind, std::map<NetworkRole, std::vector<LinkIndex>>>;

NetworkBlock blockOf(const Fabric& fabric, const Network& network, EdgeLinks& edgeLinks) {
    constexpr int unreached = 1000;
    const auto tierOf = [&](NodeIndex node) {
        return network.structure.tier[node] < 1 ? unreached : network.structure.tier[node];
    };
    std::vector<NodeIndex> all;
    std::map<int, std::vector<NodeIndex>> tiers;
    for (const NodeIndex node : network.switches) {
        if (!edgeKindOf(fabric, network, node)) {
            tiers[tierOf(node)].push_back(node);
            all.push_back(node);
        }
    }
    std::map<int, std::vector<LinkIndex>> down;
    std::map<int, std::vector<LinkIndex>> within;
    std::vector<LinkIndex> direct;
    for (const LinkIndex link : network.links) {
        const auto [a, z] = fabric.links[link].ends;
        const auto atA = edgeKindOf(fabric, network, a);
        const auto atZ = edgeKindOf(fabric, network, z);
        if (atA && atZ) {
            direct.push_back(link);
        } else if (atA || atZ) {
            edgeLinks[atA ? *atA : *atZ][network.role].push_back(link);
        } else {
            (tierOf(a) == tierOf(z) ? within : down)[std::max(tierOf(a), tierOf(z))].push_back(link);
        }
    }
    NetworkBlock block{.role = network.role, .models = modelsAmong(fabric, all), .direct = tallyOf(fabric, direct)};
    std::vector<NodeIndex> before;
    for (const auto& [tier, switches] : tiers) {
        TierBlock& own = block.tiers.emplace_back();
        own.count = static_cast<int>(switches.size());
        own.title = tier == unreached ? counted(own.count, "switch", "switches") + " apart"
                    : tiers.size() == 1 && !network.structure.hasGroups()
                        ? counted(own.count, "switch", "switches")
                        : formatNumber(own.count) + " " + switchName(network.structure, tier, own.count > 1);
        own.details = modelsAmong(fabric, switches);
        if (const auto shared = std::ranges::count_if(
                switches, [&](NodeIndex node) { return carriesDataBefore(fabric, network, node); });
            shared > 0) {
            own.details.push_back(formatNumber(shared) + " in another network too");
        }
        own.down = tallyOf(fabric, down[tier]);
        own.within = tallyOf(fabric, within[tier]);
        const std::vector<NodeIndex> shown = standIns(network, switches, before);
        std::set<std::pair<int, int>> wires;
        std::set<std::pair<int, int>> sideways;
        for (const NodeIndex node : shown) {
            for (const Neighbour& peer : network.neighbours(node)) {
                if (const auto other = std::ranges::find(before, peer.node); other != before.end()) {
                    wires.emplace(own.rails.size(), other - before.begin());
                } else if (const auto beside = std::ranges::find(shown, peer.node);
                           beside != shown.end() && node < peer.node) {
                    sideways.emplace(own.rails.size(), beside - shown.begin());
                }
            }
            own.rails.push_back(
                network.role == NetworkRole::Gpu && network.structure.rails > 1 ? network.structure.rail[node] : -1);
        }
        own.wires.assign(wires.begin(), wires.end());
        own.sideways.assign(sideways.begin(), sideways.end());
        before = shown;
    }
    return block;
}

} // namespace

DesignOverview overviewOf(const Fabric& fabric, const Analysis& analysis) {
    DesignOverview overview;
    EdgeLinks links;
    for (std::size_t index = 0; index < fabric.networks.size(); ++index) {
        overview.networks.push_back(blockOf(fabric, fabric.networks[index], links));
        overview.networks.back().caption = captionOf(fabric, fabric.networks[index], analysis.networks[index]);
    }
    std::map<EdgeBlock::EdgeKind, std::vector<NodeIndex>> members;
    const Network& last = fabric.networks.back();
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        const auto kind = edgeKindOf(fabric, last, node);
        if (kind) {
            members[*kind].push_back(node);
        }
    }
    static constexpr std::array<std::pair<const char*, const char*>, 5> nouns = {{{"GPU server", "GPU servers"},
                                                                                  {"storage server", "storage servers"},
                                                                                  {"other host", "other hosts"},
                                                                                  {"gateway", "gateways"},
                                                                                  {"switch", "switches"}}};
    for (const auto& [kind, devices] : members) {
        EdgeBlock& edge = overview.edges.emplace_back();
        edge.kind = kind;
        edge.count = static_cast<int>(devices.size());
        edge.title = kind == EdgeBlock::Gateways ? "To the outside"
                                                 : counted(edge.count, nouns.at(kind).first, nouns.at(kind).second);
        edge.details = kind == EdgeBlock::ManagedSwitches ? std::vector<std::string>{"Their management ports"}
                                                          : modelsAmong(fabric, devices);
        if (kind == EdgeBlock::GpuServers) {
            edge.details.insert(edge.details.begin(), counted(analysis.counts.gpus, "GPU"));
        }
        for (const auto& [role, own] : links[kind]) {
            edge.links[role] = tallyOf(fabric, own);
        }
    }
    return overview;
}

} // namespace railyard
