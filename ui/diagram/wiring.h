// Turns links into lines: buses within units, and bundled curves everywhere else.
#pragma once

#include "ui/diagram/unit_layout.h"

namespace railyard {

/// Past this many, curves are an unreadable slab and slow to draw, so they are bundled by ever larger groups.
constexpr std::size_t mostCurves = 2100;

/// Links, each with its end at the wire's first point.
using Bundle = std::vector<std::pair<LinkId, DeviceId>>;

void addWire(Diagram& diagram, Wire wire, const Bundle& bundle);
/// For the links that have no wire yet.
void addWires(Diagram& diagram, const Design& design, const std::vector<UnitLayout>& units);

} // namespace railyard
