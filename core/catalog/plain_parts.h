// Plain parts in any size, for generators and importers that are not told which product to use.
#pragma once

#include "core/catalog/catalog.h"

namespace railyard {

Part plainNic(const Catalog& catalog, Bandwidth speed);
Part plainSwitch(const Catalog& catalog, int ports, Bandwidth speed, Protocol protocol);
/// One GPU for each of `gpuNics`, and `hostNics` more for other networks. The NICs are `plainNic(speed)`.
Part plainServer(const Catalog& catalog, int gpuNics, int hostNics, Bandwidth speed);
/// One GPU with `ports` of its own, as in a torus.
Part plainChip(const Catalog& catalog, int ports, Bandwidth speed);

} // namespace railyard
