#include "core/io/quotes/quotes.h"

#include "core/physical/plan_edits.h"

#include <fmt/format.h>

#include <set>

namespace railyard {
namespace {

/// The ids that a name in a sheet stands for, by the name in small letters.
std::map<std::string, std::set<std::string>> idsByName(const std::vector<BillLine>& bill) {
    std::map<std::string, std::set<std::string>> ids;
    for (const BillLine& line : bill) {
        ids[lowercased(line.item)].insert(line.item);
        ids[lowercased(line.partNumber)].insert(line.item);
        for (const std::string& family : line.families) {
            ids[family].insert(family);
        }
    }
    ids.erase("");
    return ids;
}

/// Whether the row is one of an exported bill that nobody has changed.
bool repeatsTheBill(const QuoteRow& row, const std::vector<BillLine>& bill) {
    return std::ranges::any_of(bill, [&](const BillLine& line) {
        return line.item == row.names.front() && line.price == Price{row.amount, row.source};
    });
}

void noteIfAny(std::vector<std::string>& notes, const std::vector<std::string>& names, const char* one,
               const char* many, const std::string& rest) {
    if (!names.empty()) {
        notes.push_back(fmt::format("{} {}: {}.", counted(names.size(), one, many), rest, listed(names, 5)));
    }
}

} // namespace

std::vector<std::string> applyQuotes(Draft& draft, const std::vector<BillLine>& bill, const QuoteSheet& sheet,
                                     const std::string& date) {
    const std::string currency = pricesOf(draft.design()).currency;
    const std::map<std::string, std::set<std::string>> ids = idsByName(bill);
    std::map<std::string, std::set<double>> amounts;
    std::vector<std::string> unknown;
    std::vector<std::string> foreign;
    std::vector<std::string> unchanged;
    for (const QuoteRow& row : sheet.rows) {
        const auto name =
            std::ranges::find_if(row.names, [&](const std::string& own) { return ids.contains(lowercased(own)); });
        if (name == row.names.end()) {
            unknown.push_back(fmt::format("'{}' on line {}", excerpt(row.names.back()), row.line));
        } else if (row.currency == "$" ? !currency.ends_with('D') : !row.currency.empty() && row.currency != currency) {
            foreign.push_back(fmt::format("{} on line {}", excerpt(row.currency), row.line));
        } else if (repeatsTheBill(row, bill)) {
            unchanged.push_back(*name);
        } else {
            for (const std::string& id : ids.at(lowercased(*name))) {
                amounts[id].insert(row.amount);
            }
        }
    }
    std::map<std::string, Price> prices;
    std::vector<std::string> disputed;
    for (const auto& [id, own] : amounts) {
        if (own.size() == 1) {
            prices[id] = {*own.begin(), std::string(quotedSource)};
        } else {
            disputed.push_back(id);
        }
    }
    std::vector<std::string> notes = sheet.notes;
    noteIfAny(notes, unknown, "row matches", "rows match", "nothing in the bill");
    noteIfAny(notes, foreign, "row is", "rows are",
              fmt::format("not in {}, so convert the design's prices first", currency));
    noteIfAny(notes, disputed, "item has", "items have", "unlike prices in the sheet, and none is taken");
    noteIfAny(notes, unchanged, "row repeats", "rows repeat", "a price as Railyard exported it");
    if (prices.empty()) {
        std::string causes;
        for (const std::string& note : notes) {
            causes += ". " + note.substr(0, note.size() - 1);
        }
        fail("the sheet has no price for this bill{}", causes);
    }
    setPrices(draft, prices, date);

    std::set<std::string> quoted;
    std::set<std::string> left;
    for (const BillLine& line : bill) {
        const std::optional<Price> price = priceOf(draft.design(), line);
        if (price && price->source == quotedSource) {
            quoted.insert(line.item);
        } else if (line.isNetwork()) {
            left.insert(line.item);
        }
    }
    notes.insert(notes.begin(), counted(quoted.size(), "item of the bill has", "items of the bill have") + " a quote.");
    noteIfAny(notes, {left.begin(), left.end()}, "item of the network has", "items of the network have", "none");
    return notes;
}

} // namespace railyard
