// Turns links into lines: buses within units, and bundled curves everywhere else.
#pragma once

#include "ui/diagram/unit_layout.h"

namespace railyard {

void addWires(Diagram& diagram, const Design& design, const std::vector<UnitLayout>& units);

} // namespace railyard
