// The cable list: CSV with a row for each link, the end nearer the servers first.
#pragma once

#include "core/fabric/fabric.h"

#include <iosfwd>

namespace railyard {

void writeCableList(std::ostream& out, const Fabric& fabric);

} // namespace railyard
