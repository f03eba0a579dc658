// Names that other tools accept.
#pragma once

#include "core/fabric/fabric.h"

#include <string>
#include <vector>

namespace railyard {

/// By node: ASCII letters, digits and hyphens, at most 40 of them, and unique whatever the letter case. A name that is
/// so already, or has only dots and underscores besides, is kept.
std::vector<std::string> hostNamesOf(const Fabric& fabric);
/// As a cable list gives it: a catalogue id, or the kind of a plain part.
std::string typeIdOf(const Part& part);

} // namespace railyard
