// A part type as JSON: the one form that the catalogue and design files share.
#pragma once

#include "core/base/json_fields.h"
#include "core/catalog/part.h"

namespace railyard {

Part partFromJson(const Json& json);
Json partToJson(const Part& part);

/// `after`, with `source` for each figure that differs from `before`; with no source, those are marked as estimates.
/// Refuses a part that a file could not hold.
Part withSourcesOfChanges(const Part& before, Part after, const std::string& source);

} // namespace railyard
