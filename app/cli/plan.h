// What `check` shows of the physical plan.
#pragma once

#include "core/analysis/analysis.h"
#include "core/base/json_fields.h"

namespace railyard::cli {

Json totalsAsJson(const Fabric& fabric, const Analysis& analysis);

} // namespace railyard::cli
