// Reading and comparing the text that people type: numbers, names and lines.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace railyard {

std::string_view trimmed(std::string_view text);
/// Lowers ASCII letters only, so the result does not depend on the locale.
std::string lowercased(std::string_view text);
/// The finite number that the whole text spells, if it does.
std::optional<double> toNumber(std::string_view text);
/// Splits at LF, CRLF or CR, and refuses more lines than the limit.
std::vector<std::string_view> splitLines(std::string_view text);
/// Orders runs of digits by value: "leaf2" comes before "leaf10".
bool naturalLess(std::string_view a, std::string_view b);
bool isValidUtf8(std::string_view text);
/// Refuses a name that is empty, too long or not printable.
void checkName(std::string_view name);
/// Refuses a line that is too long or not printable. The message opens with `lead`.
void checkText(std::string_view text, std::size_t mostBytes, std::string_view lead = {});
/// A short, printable piece of the user's text, to quote in a message.
std::string excerpt(std::string_view text);
/// "a, b and c", or past `most` names "a, b and 7 more".
std::string listed(const std::vector<std::string>& names, std::size_t most = 3);
/// Refuses an unknown name of some `kind`, and offers the nearest known ones.
[[noreturn]] void failUnknown(std::string_view kind, std::string_view name, std::vector<std::string> known);

/// The entry of a table that has an `id`, or the same refusal.
template <class Entry>
const Entry& entryWithId(const std::vector<Entry>& table, std::string_view kind, std::string_view id) {
    std::vector<std::string> known;
    known.reserve(table.size());
    for (const Entry& entry : table) {
        if (entry.id == id) {
            return entry;
        }
        known.push_back(entry.id);
    }
    failUnknown(kind, id, std::move(known));
}

} // namespace railyard
