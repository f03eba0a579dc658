// The topologies that Railyard can generate.
#pragma once

#include "core/generate/request.h"
#include "core/model/edit.h"

#include <string>
#include <string_view>
#include <vector>

namespace railyard {

/// The fields of a request that only some topologies read.
enum class Option {
    Servers,
    Switch,
    Radix,
    ServersPerLeaf,
    Oversubscription,
    Spines,
    Planes,
    Tiers,
    SpineSwitch,
    SpineOversubscription,
    LeavesPerPod,
    Groups,
    RoutersPerGroup,
    ServersPerRouter,
    SpinesPerGroup,
    LinksPerGroupPair,
    Shape,
    Mesh,
    Sharp,
    SharedStorage
};

struct Topology {
    std::string id;
    std::string title;
    std::string summary;
    std::vector<Option> options;
    FabricPlan (*planGpuNetwork)(const FabricRequest&, const Catalog&);
    std::vector<DeviceId> (*wireGpuNetwork)(const FabricRequest&, Draft&);

    bool takes(Option option) const;
    /// Both refuse an impossible request, and say what would fit.
    FabricPlan plan(const FabricRequest& request, const Catalog& catalog) const;
    Design build(const FabricRequest& request, const Catalog& catalog) const;
};

const std::vector<Topology>& topologies();
const Topology& topology(std::string_view id);

} // namespace railyard
