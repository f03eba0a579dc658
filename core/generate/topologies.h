// The topologies that Railyard can generate, and the request that they all take.
#pragma once

#include "core/catalog/catalog.h"
#include "core/model/design.h"

namespace railyard {

struct FabricRequest {
    int servers = 0;
    std::string server;                         ///< A part's id; empty for one GPU with one NIC of `speed`.
    std::string switchType;                     ///< A part's id; empty for `radix` ports of `speed`.
    Bandwidth speed = Bandwidth::fromGbps(400); ///< Of plain parts.
    int radix = 64;
    std::optional<int> serversPerLeaf; ///< By default, as many as the ports allow.
    double oversubscription = 1;       ///< At the leaves.
    int leastSpines = 1;
    bool gateway = false; ///< With a front-end network.
};

/// The counts of the GPU network, known without building it.
struct FabricPlan {
    int gpus = 0;
    int rails = 0;
    int serversPerLeaf = 0;
    int uplinksPerLeaf = 0;
    int units = 0;
    int pods = 1;
    Bandwidth speed;
    std::vector<int> switchesByTier;
    std::vector<int> linksByTier;

    double oversubscription() const { return 1.0 * serversPerLeaf / uplinksPerLeaf; }
};

/// Both functions refuse an impossible request, and say what would fit.
struct Topology {
    std::string id;
    FabricPlan (*plan)(const FabricRequest&, const Catalog&);
    Design (*build)(const FabricRequest&, const Catalog&);
};

const Topology& topology(std::string_view id);

} // namespace railyard
