// Failing or slowing a device or link by name, as the command line does, and mending them all.
#pragma once

#include "core/model/edit.h"

namespace railyard {

/// Makes every device and link healthy.
void restoreAll(Draft& draft);

/// `place` is "NAME" or "NAME:PORT". A health of 0 fails it.
void setHealthByName(Design& design, std::string_view place, double health);

} // namespace railyard
