#include "core/fabric/routing.h"

#include "core/base/error.h"
#include "core/fabric/components.h"

namespace railyard {

Router::Router(const Fabric& fabric, const Network& network)
    : fabric_(&fabric), network_(&network), distance_(fabric.nodes.size(), -1), paths_(fabric.nodes.size()) {
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        forwards_.push_back(fabric.forwards(network, node));
    }
    std::vector<std::pair<int, int>> edges;
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        firstTrunk_.push_back(static_cast<int>(trunks_.size()));
        if (!forwards_[node]) {
            continue;
        }
        std::vector<Neighbour> peers(network.neighbours(node).begin(), network.neighbours(node).end());
        std::ranges::stable_sort(peers, {}, &Neighbour::node);
        for (const Neighbour& peer : peers) {
            if (!forwards_[peer.node] || !fabric.capacity(peer.arc).positive()) {
                continue;
            }
            if (std::ssize(trunks_) == firstTrunk_.back() || trunks_.back().to != peer.node) {
                trunks_.push_back({.to = peer.node, .firstArc = static_cast<int>(trunkArcs_.size())});
                edges.emplace_back(node, peer.node);
            }
            trunks_.back().gbps += fabric.capacity(peer.arc).gbps();
            ++trunks_.back().arcCount;
            trunkArcs_.push_back(peer.arc);
        }
    }
    firstTrunk_.push_back(static_cast<int>(trunks_.size()));
    component_ = componentsOf(static_cast<int>(fabric.nodes.size()), edges);
}

std::span<const Router::Trunk> Router::trunksOf(NodeIndex node) const {
    return std::span(trunks_).subspan(firstTrunk_[node], firstTrunk_[node + 1] - firstTrunk_[node]);
}

std::vector<Arc> Router::exits(NodeIndex host) const {
    std::vector<Arc> arcs;
    for (const Neighbour& neighbour : network_->neighbours(host)) {
        if (fabric_->capacity(neighbour.arc).positive()) {
            arcs.push_back(neighbour.arc);
        }
    }
    std::ranges::stable_sort(arcs, {}, [&](Arc arc) { return fabric_->slotOf(arc); });
    return arcs;
}

std::vector<Transfer> Router::transfers(std::span<const Arc> sources, std::span<const Arc> destinations) const {
    std::vector<Transfer> found;
    double total = 0;
    for (const Arc source : sources) {
        for (const Arc destination : destinations) {
            const NodeIndex first = fabric_->to(source);
            if (source == reversed(destination) ||
                (forwards_[first] && component_[first] == component_[fabric_->to(destination)])) {
                found.push_back({source, reversed(destination),
                                 fabric_->capacity(source).gbps() * fabric_->capacity(destination).gbps()});
                total += found.back().share;
            }
        }
    }
    for (Transfer& transfer : found) {
        transfer.share /= total;
    }
    return found;
}

std::vector<Transfer> Router::shortestTransfers(NodeIndex from, NodeIndex to) {
    if (component_[from] != component_[to]) {
        return {};
    }
    search(to, {&from, 1});
    const int hops = distance_[from];
    std::vector<Transfer> found;
    double total = 0;
    for (const Arc exit : exits(to)) {
        search(fabric_->to(exit), {&from, 1});
        if (distance_[from] != hops - 1) {
            continue;
        }
        for (const Arc leaving : exits(from)) {
            const NodeIndex next = fabric_->to(leaving);
            if (hops == 1 ? leaving == reversed(exit) : distance_[next] == hops - 2) {
                const double between =
                    hops == 1 ? 1 : static_cast<double>(paths_[next]) * fabric_->capacity(exit).gbps();
                found.push_back({leaving, reversed(exit), between * fabric_->capacity(leaving).gbps()});
                total += found.back().share;
            }
        }
    }
    for (Transfer& transfer : found) {
        transfer.share /= total;
    }
    return found;
}

void Router::search(NodeIndex target, std::span<const NodeIndex> sources) {
    for (const NodeIndex node : reached_) {
        distance_[node] = -1;
    }
    reached_ = {target};
    distance_[target] = 0;
    paths_[target] = 1;
    for (std::size_t i = 0; i < reached_.size(); ++i) {
        const NodeIndex node = reached_[i];
        const bool startsLevel = i == 0 || distance_[node] != distance_[reached_[i - 1]];
        if (startsLevel && std::ranges::all_of(sources, [&](NodeIndex source) { return distance_[source] >= 0; })) {
            return;
        }
        for (const Trunk& trunk : trunksOf(node)) {
            if (distance_[trunk.to] < 0) {
                distance_[trunk.to] = distance_[node] + 1;
                paths_[trunk.to] = 0;
                reached_.push_back(trunk.to);
            }
            if (distance_[trunk.to] == distance_[node] + 1) {
                paths_[trunk.to] += paths_[node] * trunk.gbps;
            }
        }
    }
}

double Router::shareOf(NodeIndex node, const Trunk& trunk) const {
    const bool nearer = distance_[trunk.to] >= 0 && distance_[trunk.to] == distance_[node] - 1;
    return nearer ? static_cast<double>(paths_[trunk.to] * trunk.gbps / paths_[node]) : 0;
}

std::vector<ArcShare> Router::spread(std::vector<Transfer> all, const std::stop_token& stop) {
    std::map<Arc, double> hostLoad;
    for (const Transfer& transfer : all) {
        hostLoad[transfer.leaving] += transfer.share;
        if (transfer.entering != transfer.leaving) {
            hostLoad[transfer.entering] += transfer.share;
        }
    }
    std::erase_if(all, [&](const Transfer& transfer) {
        return transfer.entering == transfer.leaving ||
               fabric_->to(transfer.leaving) == fabric_->from(transfer.entering);
    });
    // All that goes to one switch is pushed down its shortest paths together, from the farthest source in.
    const auto lastSwitch = [&](const Transfer& transfer) { return fabric_->from(transfer.entering); };
    std::ranges::stable_sort(all, {}, lastSwitch);
    std::vector<double> trunkLoad(all.empty() ? 0 : trunks_.size());
    std::vector<double> passing(all.empty() ? 0 : fabric_->nodes.size());
    for (auto next = all.begin(); next != all.end();) {
        throwIfStopped(stop);
        const NodeIndex target = lastSwitch(*next);
        std::vector<NodeIndex> sources;
        for (; next != all.end() && lastSwitch(*next) == target; ++next) {
            passing[sources.emplace_back(fabric_->to(next->leaving))] += next->share;
        }
        search(target, sources);
        for (std::size_t i = reached_.size(); i-- > 0;) {
            const NodeIndex node = reached_[i];
            const double load = std::exchange(passing[node], 0);
            for (int trunk = firstTrunk_[node]; load > 0 && trunk < firstTrunk_[node + 1]; ++trunk) {
                const double taken = load * shareOf(node, trunks_[trunk]);
                trunkLoad[trunk] += taken;
                passing[trunks_[trunk].to] += taken;
            }
        }
    }
    std::vector<ArcShare> shares;
    shares.reserve(hostLoad.size());
    for (const auto& [arc, load] : hostLoad) {
        shares.push_back({arc, load});
    }
    for (std::size_t index = 0; index < trunkLoad.size(); ++index) {
        const Trunk& trunk = trunks_[index];
        for (int i = 0; trunkLoad[index] > 0 && i < trunk.arcCount; ++i) {
            const Arc arc = trunkArcs_[trunk.firstArc + i];
            shares.push_back({arc, trunkLoad[index] * fabric_->capacity(arc).gbps() / trunk.gbps});
        }
    }
    return shares;
}

std::vector<Arc> Router::samplePath(const Transfer& transfer, Random& random) {
    std::vector<Arc> path = {transfer.leaving};
    if (transfer.entering == transfer.leaving) {
        return path;
    }
    NodeIndex node = fabric_->to(transfer.leaving);
    search(fabric_->from(transfer.entering), {&node, 1});
    while (distance_[node] > 0) {
        double left = random.uniform();
        Arc chosen = 0;
        for (const Trunk& trunk : trunksOf(node)) {
            const double share = shareOf(node, trunk);
            for (int i = 0; share > 0 && left >= 0 && i < trunk.arcCount; ++i) {
                chosen = trunkArcs_[trunk.firstArc + i];
                left -= share * fabric_->capacity(chosen).gbps() / trunk.gbps;
            }
        }
        path.push_back(chosen);
        node = fabric_->to(chosen);
    }
    path.push_back(transfer.entering);
    return path;
}

} // namespace railyard
