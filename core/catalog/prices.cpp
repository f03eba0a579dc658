#include "core/catalog/prices.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/quantities.h"
#include "core/base/text.h"
#include "core/catalog/embedded.h"
#include "core/catalog/prices_json.h"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>

namespace railyard {
namespace {

bool isDate(const std::string& text) {
    std::string shape = text;
    std::ranges::replace_if(
        shape, [](char c) { return c >= '0' && c <= '9'; }, '0');
    return shape == "0000-00-00" &&
           (std::chrono::year(std::stoi(text)) / std::stoi(text.substr(5)) / std::stoi(text.substr(8))).ok();
}

} // namespace

const PriceList& indicativePrices() {
    static const PriceList prices = pricesFromJson(parseJson(embedded::prices()));
    return prices;
}

void checkCurrency(const std::string& currency) {
    if (currency.size() != 3 || !std::ranges::all_of(currency, [](char c) { return c >= 'A' && c <= 'Z'; })) {
        fail("a currency is three capitals, such as EUR, not '{}'", excerpt(currency));
    }
}

std::string today() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_r(&now, &local);
    return fmt::format("{:%F}", local);
}

void checkPrices(const PriceList& prices) {
    checkCurrency(prices.currency);
    if (!isDate(prices.date)) {
        fail("'{}' is not a date such as 2026-12-25", excerpt(prices.date));
    }
    if (std::ssize(prices.items) > limits::prices) {
        fail("a design holds at most {}", counted(limits::prices, "price"));
    }
    for (const auto& [id, price] : prices.items) {
        checkName(id);
        checkRange("the price of " + id, price.amount, 0, limits::price);
        checkText(price.source, limits::reasonBytes, "the source of a price: ");
    }
}

} // namespace railyard
