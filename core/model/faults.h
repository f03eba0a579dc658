// Failing or slowing a device or link by name, as the command line does.
#pragma once

#include "core/model/design.h"

namespace railyard {

/// `place` is "NAME" or "NAME:PORT". A health of 0 fails it.
void setHealthByName(Design& design, std::string_view place, double health);

} // namespace railyard
