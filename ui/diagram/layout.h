// The automatic layout: units side by side, the upper tiers in rows above them, and other networks in rows below.
#pragma once

#include "ui/diagram/unit_layout.h"

namespace railyard {

/// Gives every node of the diagram its rectangle, and adds the units' frames. What the user placed stays there.
std::vector<UnitLayout> layOut(Diagram& diagram, const Design& design, const Fabric& fabric);

} // namespace railyard
