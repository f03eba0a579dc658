#include "core/generate/clos_shape.h"

#include "core/generate/side_networks.h"

#include <numeric>

namespace railyard {
namespace {

/// How each leaf is used. The rest of the fabric follows from it.
struct LeafUse {
    int nics = 1; ///< From each server.
    int servers = 0;
    int uplinks = 0;
    std::optional<int> leavesPerPod;
};

class Shaper {
public:
    Shaper(ClosKind kind, const FabricRequest& request, const Catalog& catalog)
        : kind_(kind), request_(request), parts_(chooseParts(request, catalog)),
          domain_(std::max(1, request.nvlinkDomain == 0 ? parts_.server.server().domainServers : request.nvlinkDomain)),
          copies_(parts_.planes * (kind == ClosKind::RailOnly ? parts_.nics() : 1)) {
        if (request.storage == StorageNetwork::Shared) {
            // Storage has as many links in one copy as in any other.
            const Part& type = catalog.part("storage", PartKind::Server);
            const int nics = static_cast<int>(hostSlots(type.server()).size());
            const int step = copies_ / std::gcd(copies_, nics);
            const int wanted = request.storageServers.value_or(storageServersFor(request.servers, type, parts_.speed));
            storageServers_ = step * divideRoundingUp(wanted, step);
            storageLinks_ = storageServers_ * nics / copies_;
        }
    }

    Clos run() const {
        if (const std::optional<LeafUse> flat = withoutSpines()) {
            return closOf(*flat);
        }
        std::optional<LeafUse> use;
        if (request_.compact) {
            use = fewestSwitches(domain_);
            use = use || domain_ == 1 ? use : fewestSwitches(1);
        }
        use = use ? use : fullLeaves();
        Clos clos = closOf(*use);
        checkSize(request_.servers, 1.0 * clos.units * clos.rails * parts_.planes * use->uplinks);
        const UpperRequest wanted = upperOf(*use);
        if (const int most = mostLeaves(wanted); wanted.leaves > most) {
            const int units = std::max(0, most - clos.storageLeaves) / wanted.leavesPerUnit;
            fail("{}switches with a radix of {} reach at most {} at {} per leaf, not {}",
                 request_.tiers == 2 ? "in two tiers, " : "", wanted.ports,
                 counted(1.0 * units * clos.serversPerLeaf, "server"), clos.serversPerLeaf,
                 formatNumber(request_.servers));
        }
        clos.upper = planUpperTiers(wanted);
        return clos;
    }

private:
    int usualNics() const { return request_.railsPerLeaf.value_or(kind_ == ClosKind::LeafSpine ? parts_.nics() : 1); }

    /// Storage gets leaves of its own, which are never oversubscribed.
    int storageLeaves(int uplinks) const {
        return storageLinks_ == 0 ? 0 : divideRoundingUp(storageLinks_, std::min(uplinks, parts_.leafPorts - uplinks));
    }

    Clos closOf(const LeafUse& use) const {
        const int rails = parts_.nics() / use.nics;
        return {.parts = parts_,
                .rails = rails,
                .linksToLeaf = use.nics,
                .copies = parts_.planes * (kind_ == ClosKind::RailOnly ? rails : 1),
                .serversPerLeaf = use.servers,
                .units = divideRoundingUp(request_.servers, use.servers),
                .storageServers = storageServers_,
                .storageLeaves = storageLeaves(use.uplinks)};
    }

    UpperRequest upperOf(const LeafUse& use) const {
        const int leavesPerUnit = kind_ == ClosKind::RailOnly ? 1 : parts_.nics() / use.nics;
        return {.leaves = divideRoundingUp(request_.servers, use.servers) * leavesPerUnit + storageLeaves(use.uplinks),
                .uplinks = use.uplinks,
                .ports = parts_.spinePorts,
                .leavesPerUnit = leavesPerUnit,
                .leastSpines = request_.leastSpines,
                .spineRatio = request_.spineOversubscription,
                .leavesPerPod = use.leavesPerPod,
                .tiers = request_.tiers};
    }

    /// One switch may hold a whole rail. In a compact fabric it may hold several, or all of them.
    std::optional<LeafUse> withoutSpines() const {
        const bool railsMayPart = kind_ == ClosKind::RailOnly;
        if ((!railsMayPart && !request_.compact) || storageServers_ > 0 || request_.tiers ||
            request_.leastSpines != 1) {
            return std::nullopt;
        }
        const int most = request_.compact ? parts_.nics() : usualNics();
        for (int nics = most; nics >= (railsMayPart ? usualNics() : most); --nics) {
            const int servers = request_.serversPerLeaf.value_or(parts_.leafPorts / nics);
            if (parts_.nics() % nics == 0 && request_.servers <= servers && servers <= parts_.leafPorts / nics) {
                return LeafUse{nics, servers};
            }
        }
        return std::nullopt;
    }

    LeafUse fullLeaves() const {
        const int nics = usualNics();
        const double ratio = request_.oversubscription;
        const int most = downlinksFor(parts_.leafPorts, ratio) / nics;
        if (most == 0) {
            fail("a switch with a radix of {} is too small for a leaf at {} with {} from each server", parts_.leafPorts,
                 formatRatio(ratio), counted(nics, "link"));
        }
        const int servers = request_.serversPerLeaf.value_or(most >= domain_ ? most / domain_ * domain_ : most);
        if (servers < 1 || servers > most) {
            fail("at {}, a leaf with {} ports of {} takes 1 to {} servers, not {}", formatRatio(ratio),
                 parts_.leafPorts, formatSpeed(parts_.speed), most, servers);
        }
        return {nics, servers, uplinksFor(servers * nics, ratio), request_.leavesPerPod};
    }

    /// The switches and the links between them, in each copy; nothing if the spines cannot join the leaves.
    std::optional<std::pair<double, double>> sizeOf(const LeafUse& use) const {
        const UpperRequest wanted = upperOf(use);
        if (wanted.leastSpines > use.uplinks || wanted.leaves > mostLeaves(wanted)) {
            return std::nullopt;
        }
        const UpperTiers upper = planUpperTiers(wanted);
        return std::pair(1.0 * wanted.leaves + upper.spines + upper.cores,
                         1.0 * wanted.leaves * use.uplinks + 1.0 * upper.spines * upper.spineUplinks);
    }

    /// The choices of uplinks and pods for one size of unit. A few more uplinks may divide among fewer spines.
    std::vector<LeafUse> choicesAbove(int nics, int servers) const {
        const int least = uplinksFor(servers * nics, request_.oversubscription);
        const int free = parts_.leafPorts - servers * nics;
        const UpperRequest plain = upperOf({nics, servers, least});
        std::vector<LeafUse> choices;
        if (request_.tiers != 3 && plain.leaves <= request_.leavesPerPod.value_or(plain.ports)) {
            std::set<int> counts;
            for (int spines = std::max(1, request_.leastSpines); spines <= free; ++spines) {
                const int each = divideRoundingUp(least, spines);
                if (each * spines <= free && plain.leaves * each <= plain.ports &&
                    counts.insert(each * spines).second) {
                    choices.push_back({nics, servers, each * spines});
                }
            }
            return choices;
        }
        const int largest = request_.tiers == 2 ? 0 : downlinksFor(plain.ports, plain.spineRatio);
        for (int pod = largest / plain.leavesPerUnit * plain.leavesPerUnit; pod > 0 && 2 * pod >= largest;
             pod -= plain.leavesPerUnit) {
            if (request_.leavesPerPod.value_or(pod) == pod) {
                choices.push_back({nics, servers, least, pod});
            }
        }
        return choices;
    }

    /// Units hold a multiple of `step` servers, unless one holds them all. Of equals it takes the one with the fewest
    /// rails on a leaf. Whatever meets a ratio meets every higher one, so a taper never needs more.
    std::optional<LeafUse> fewestSwitches(int step) const {
        std::optional<LeafUse> best;
        std::pair<double, double> least;
        const int downlinks = downlinksFor(parts_.leafPorts, request_.oversubscription);
        for (int nics = usualNics(); nics <= (kind_ == ClosKind::RailOnly ? 1 : parts_.nics()); ++nics) {
            for (int servers = 1; parts_.nics() % nics == 0 && servers <= downlinks / nics; ++servers) {
                const bool isLone = servers == request_.servers;
                const int units = divideRoundingUp(request_.servers, servers);
                const bool isTight = servers % step == 0 && 1LL * (servers - step) * units < request_.servers;
                if (request_.serversPerLeaf ? servers != *request_.serversPerLeaf : !isLone && !isTight) {
                    continue;
                }
                for (const LeafUse& use : choicesAbove(nics, servers)) {
                    if (const auto size = sizeOf(use); size && (!best || *size < least)) {
                        best = use;
                        least = *size;
                    }
                }
            }
        }
        return best;
    }

    ClosKind kind_;
    const FabricRequest& request_;
    ChosenParts parts_;
    int domain_;
    int copies_;
    int storageServers_ = 0;
    int storageLinks_ = 0; ///< In each copy.
};

} // namespace

Clos shapeOf(ClosKind kind, const FabricRequest& request, const Catalog& catalog) {
    checkCount(request.servers, mostServers, "servers");
    return Shaper(kind, request, catalog).run();
}

} // namespace railyard
