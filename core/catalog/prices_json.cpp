#include "core/catalog/prices_json.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

namespace railyard {

PriceList pricesFromJson(const Json& json) {
    checkKeys(json, {"currency", "date", "items"});
    PriceList prices{textField(json, "currency"), textField(json, "date")};
    if (!field(json, "items").is_object()) {
        fail("'items' must be an object");
    }
    for (const auto& [id, entry] : json["items"].items()) {
        if (!entry.is_array() || entry.size() != 2) {
            fail("the price of '{}' must be [amount, source]", excerpt(id));
        }
        prices.items[id] = {asNumber(entry[0], "price", 0, limits::price), asText(entry[1], "source")};
    }

    checkPrices(prices);
    return prices;
}

Json pricesToJson(const PriceList& prices) {
    Json json = {{"currency", prices.currency}, {"date", prices.date}, {"items", Json::object()}};
    for (const auto& [id, price] : prices.items) {
        json["items"][id] = Json::array({jsonNumber(price.amount), price.source});
    }
    return json;
}

} // namespace railyard
