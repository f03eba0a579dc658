// A part type as JSON: the one form that the catalogue and design files share.
#pragma once

#include "core/base/json_fields.h"
#include "core/catalog/part.h"

namespace railyard {

Part partFromJson(const Json& json);
Json partToJson(const Part& part);

} // namespace railyard
