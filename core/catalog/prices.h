// What things cost: a dated list, of which the catalogue has one and a design may have its own.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace railyard {

struct Price {
    double amount = 0;
    std::string source; ///< An address, "estimate", "entered" or "quoted".
    bool operator==(const Price&) const = default;
};

constexpr std::string_view enteredSource = "entered";
constexpr std::string_view quotedSource = "quoted";

struct PriceList {
    std::string currency;
    std::string date; ///< As 2026-12-25.
    std::map<std::string, Price> items;
    bool operator==(const PriceList&) const = default;
};

/// From resources/catalog/prices.json. None is a quote.
const PriceList& indicativePrices();
/// Refuses a currency that is not three capitals.
void checkCurrency(const std::string& currency);
/// The date in the local time zone, as 2026-12-25.
std::string today();
/// Refuses such a currency, a date that is not one, and a price out of range.
void checkPrices(const PriceList& prices);

} // namespace railyard
