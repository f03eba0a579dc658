// A diagram as a draw.io file: a shape for each device, and for each link an edge that stays attached when they move.
#pragma once

#include "ui/diagram/diagram.h"

#include <iosfwd>
#include <ostream>

namespace railyard {

void writeDrawio(std::ostream& out, const Diagram& diagram);

} // namespace railyard
