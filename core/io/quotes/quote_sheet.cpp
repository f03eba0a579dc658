// Reads the rows of a supplier's sheet.
#include "core/base/limits.h"
#include "core/io/cell_numbers.h"
#include "core/io/csv_table.h"
#include "core/io/files.h"
#include "core/io/import/xlsx.h"
#include "core/io/quotes/quotes.h"

#include <fmt/format.h>

namespace railyard {
namespace {

enum QuoteCell { PriceCell, ItemCell, NumberCell, CurrencyCell, SourceCell };

/// The headers of unit prices. Where a sheet has several, the first of these counts.
constexpr std::array priceHeaders = {"quotedunitprice", "quotedprice", "netunitprice",        "unitnetprice",
                                     "netprice",        "unitprice",   "priceperunit",        "priceeach",
                                     "unitcost",        "quote",       "indicativeunitprice", "price"};
constexpr std::array currencyCodes = {"usd", "eur", "gbp", "jpy", "cny", "chf", "cad", "aud", "inr", "krw", "sek",
                                      "nok", "dkk", "pln", "sgd", "hkd", "twd", "aed", "sar", "brl", "nzd", "ils"};

/// Leaves one header of unit prices, without any currency that follows it.
void clarifyQuoteHeader(std::vector<std::string>& keys) {
    for (const std::string header : priceHeaders) {
        for (std::string& key : keys) {
            const auto isIn = [&](const char* code) { return key == header + code || key == header + "in" + code; };
            if (key == header || std::ranges::any_of(currencyCodes, isIn)) {
                std::ranges::replace(keys, std::string("unitprice"), std::string("otherprice"));
                key = "unitprice";
                return;
            }
        }
    }
}

std::optional<std::vector<CsvColumn>> quoteColumnsOf(std::string_view text) {
    for (const QuoteCell name : {ItemCell, NumberCell}) {
        const std::vector<CsvColumn> columns = {
            {"Unit price"},
            {"Item", name == ItemCell, {"Item id", "Id"}},
            {"Part number",
             name == NumberCell,
             {"Part no", "Part", "PN", "MPN", "OPN", "SKU", "Mfr part number", "Manufacturer part number"}},
            {"Currency", false},
            {"Price source", false}};
        if (hasCsvHeader(text, columns, clarifyQuoteHeader)) {
            return columns;
        }
    }
    return std::nullopt;
}

/// Takes a currency's sign or code out of the text, and returns the code. A dollar sign stays a sign.
std::string takeCurrency(std::string& text) {
    const std::string lower = lowercased(text);
    for (const std::string_view code : currencyCodes) {
        if (const std::size_t at = lower.find(code); at != std::string::npos) {
            std::string capitals(code);
            std::ranges::transform(code, capitals.begin(), [](char letter) { return letter - 'a' + 'A'; });
            std::erase(text.erase(at, code.size()), '$');
            return capitals;
        }
    }
    for (const auto& [sign, code] :
         {std::pair<std::string_view, const char*>("€", "EUR"), {"£", "GBP"}, {"₹", "INR"}, {"$", "$"}}) {
        if (const std::size_t at = text.find(sign); at != std::string::npos) {
            text.erase(at, sign.size());
            return code;
        }
    }
    return {};
}

/// Reads "1,250.50", "1.250,50" and "1 250". It refuses "1.250", which may be either of two amounts.
double quotedAmount(std::string_view cell) {
    const std::size_t mark = cell.find_last_of(".,");
    const std::size_t decimals = mark == std::string_view::npos ? 0 : cell.size() - mark - 1;
    std::optional<double> amount = wholeNumberIn(cell);
    if (!amount && decimals == 3 && mark <= 3 && cell[mark] == '.' && toNumber(cell)) {
        fail("the point in '{}' may mark thousands or decimals", excerpt(cell));
    }
    amount = amount ? amount : decimalIn(cell);
    if (!amount && decimals > 0 && cell.find(cell[mark]) == mark) {
        std::string whole(cell.substr(0, mark));
        std::ranges::replace(whole, '.', ',');
        const std::optional<double> units = wholeNumberIn(whole);
        const std::optional<double> fraction = toNumber("0." + std::string(cell.substr(mark + 1)));
        amount = units && fraction && *fraction < 1 ? std::optional(*units + *fraction) : std::nullopt;
    }
    if (!amount || *amount < 0 || *amount > limits::price) {
        fail("'{}' is not a price", excerpt(cell));
    }
    return *amount;
}

QuoteSheet readQuoteTable(std::string_view text, const std::vector<CsvColumn>& columns) {
    std::string usual;
    if (const auto preview = previewCsv(text, columns, clarifyQuoteHeader);
        preview && preview->places[PriceCell].second >= 0) {
        std::string header = preview->rows.front().at(preview->places[PriceCell].second);
        usual = takeCurrency(header);
    }
    if (std::ssize(splitLines(text)) > limits::quoteRows) {
        fail("a sheet of quotes has at most {}", counted(limits::quoteRows, "row"));
    }
    QuoteSheet sheet;
    std::vector<std::string> unread;
    const auto read = [&](int line, const CsvRow& cells) {
        QuoteRow row{.line = line, .source = cells[SourceCell]};
        for (const QuoteCell name : {ItemCell, NumberCell}) {
            if (!cells[name].empty()) {
                row.names.push_back(withoutFormulaGuard(cells[name]));
            }
        }
        if (cells[PriceCell].empty()) {
            return;
        }
        if (row.names.empty()) {
            fail("it has a price, but no item or part number");
        }
        std::string price = cells[PriceCell];
        std::string stated = cells[CurrencyCell];
        const std::string known = takeCurrency(stated);
        // A code says more than a dollar sign.
        for (const std::string& currency : {takeCurrency(price), known.empty() ? stated : known, usual}) {
            row.currency =
                row.currency.empty() || (row.currency == "$" && currency.ends_with('D')) ? currency : row.currency;
        }
        row.amount = quotedAmount(trimmed(price));
        sheet.rows.push_back(std::move(row));
    };
    readEveryCsvRow(text, columns, clarifyQuoteHeader, read, [&](int line, const std::string& cause) {
        unread.push_back(fmt::format("line {} ({})", line, cause));
    });
    if (!unread.empty()) {
        sheet.notes.push_back(
            fmt::format("{} not be read: {}.", counted(unread.size(), "row could", "rows could"), listed(unread, 5)));
    }
    return sheet;
}

} // namespace

QuoteSheet readQuotes(std::string_view bytes) {
    if (!looksLikeXlsx(bytes)) {
        const std::string text = decodeText(std::string(bytes));
        if (const auto columns = quoteColumnsOf(text)) {
            return readQuoteTable(text, *columns);
        }
    } else {
        constexpr std::size_t rowsForHeader = 60;
        const XlsxReader book(bytes);
        const std::vector<std::string> names = book.sheetNames();
        std::optional<QuoteSheet> sheet;
        for (std::size_t index = 0; index < names.size(); ++index) {
            const auto columns = quoteColumnsOf(decodeText(book.sheetAsCsv(index, rowsForHeader)));
            if (columns && sheet) {
                sheet->notes.push_back(fmt::format(
                    "The sheet '{}' also has prices, and is left out; only the first is read.", excerpt(names[index])));
            } else if (columns) {
                sheet = readQuoteTable(decodeText(book.sheetAsCsv(index, limits::links)), *columns);
            }
        }
        if (sheet) {
            return *sheet;
        }
    }
    fail("no header has the column 'Unit price' beside 'Item' or 'Part number'");
}

} // namespace railyard
