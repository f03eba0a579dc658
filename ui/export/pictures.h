// The whole diagram as a picture, with its figures and a legend.
#pragma once

#include "core/fabric/fabric.h"

#include <iosfwd>

namespace railyard {

void writeSvg(std::ostream& out, const Fabric& fabric);
void writePng(std::ostream& out, const Fabric& fabric);

} // namespace railyard
