// A price list as the catalogue and design files spell it.
#pragma once

#include "core/base/json_fields.h"
#include "core/catalog/prices.h"

namespace railyard {

PriceList pricesFromJson(const Json& json);
Json pricesToJson(const PriceList& prices);

} // namespace railyard
