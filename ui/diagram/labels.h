// Shorter forms of devices' names, for where the whole name does not fit.
#pragma once

#include "ui/diagram/diagram.h"

namespace railyard {

/// Fills in each node's `labels`.
void addLabels(Diagram& diagram);

} // namespace railyard
