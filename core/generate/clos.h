// The arithmetic and wiring that every folded Clos shares, whether generated whole or drawn a layer at a time.
#pragma once

#include "core/model/link_edits.h"

namespace railyard {

/// The fewest uplinks that keep a switch at or under `ratio`. `downlinks` is its load, in links of the uplinks' speed.
int uplinksFor(double downlinks, double ratio);

/// The smallest divisor of `uplinks`, from `least` up, that gives enough ports; 0 if there is none.
/// A divisor lets every lower switch spread its uplinks evenly, and reproduces NVIDIA's SuperPOD tables.
int upperSwitchCount(int lowerSwitches, int uplinks, int portsPerSwitch, int least = 1);

struct Uplinks {
    int perSwitch = 0;
    Bandwidth speed;
    NetworkRole network = NetworkRole::Gpu;
};

/// Spreads each lower switch's uplinks evenly over the upper switches, whose count divides them.
void wireLayer(Cabler& cabler, std::span<const DeviceId> lower, std::span<const DeviceId> upper,
               const Uplinks& uplinks);

} // namespace railyard
