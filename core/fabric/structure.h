// Infers tiers, rails, units and pods from wiring alone, so drawn, generated and imported fabrics are served alike.
#pragma once

#include "core/fabric/fabric.h"

namespace railyard {

/// Needs only the nodes and links of `fabric`, and the adjacency of `network`.
Structure inferStructure(const Fabric& fabric, const Network& network);

/// The NIC indices that the servers of one leaf reach it by.
struct RailVote {
    int rail = -1;         ///< The index that most ports have, if there is one.
    int nicsPerServer = 0; ///< That of most of its servers. Other hosts number their NICs differently, and do not vote.
};

RailVote voteOnRail(const Fabric& fabric, const Network& network, NodeIndex leaf);

/// "leaf", "spine", "core", then "tier 4"; a switch of the tier, or with `plural` all of them.
std::string tierName(int tier, bool plural = false);
/// The same, but the one tier of a dragonfly is of routers.
std::string switchName(const Structure& structure, int tier, bool plural = false);

} // namespace railyard
