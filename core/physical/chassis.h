// The height, weight and power of a part, with an estimate for each figure that its entry lacks.
#pragma once

#include "core/catalog/part.h"

namespace railyard {

Chassis chassisOf(const Part& part);
/// Whether its height or its power is an estimate, be it the catalogue's or the one made here.
bool hasEstimatedChassis(const Part& part);

} // namespace railyard
