#include "core/base/text.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/quantities.h"

#include <unicode/ustring.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace railyard {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// Takes the leading digits off `text`, and returns them without leading zeros.
std::string_view takeDigits(std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

int editDistance(std::string_view a, std::string_view b) {
    std::vector<int> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        int diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const int replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view noBreakSpace = "\xC2\xA0";
    const auto isSpace = [](char letter) {
        return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    };
    while (!text.empty()) {
        if (isSpace(text.front())) {
            text.remove_prefix(1);
        } else if (isSpace(text.back())) {
            text.remove_suffix(1);
        } else if (text.starts_with(noBreakSpace)) {
            text.remove_prefix(noBreakSpace.size());
        } else if (text.ends_with(noBreakSpace)) {
            text.remove_suffix(noBreakSpace.size());
        } else {
            break;
        }
    }
    return text;
}

std::string lowercased(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        }
    }
    return lower;
}

std::optional<double> toNumber(std::string_view text) {
    text = trimmed(text);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::vector<std::string_view> splitLines(std::string_view text) {
    std::vector<std::string_view> lines;
    lines.reserve(std::min<std::size_t>(std::ranges::count(text, '\n') + 1, limits::lines));
    while (!text.empty()) {
        if (std::ssize(lines) == limits::lines) {
            fail("a text has at most {}", counted(limits::lines, "line"));
        }
        const auto endsLine = [](char letter) { return letter == '\n' || letter == '\r'; };
        const auto end = static_cast<std::size_t>(std::ranges::find_if(text, endsLine) - text.begin());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end);
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    }
    return lines;
}

bool naturalLess(std::string_view a, std::string_view b) {
    const bool tieBreak = a < b;
    while (!a.empty() && !b.empty()) {
        if (isDigit(a.front()) && isDigit(b.front())) {
            const std::string_view first = takeDigits(a);
            const std::string_view second = takeDigits(b);
            if (first != second) {
                return std::pair(first.size(), first) < std::pair(second.size(), second);
            }
        } else if (a.front() != b.front()) {
            return a.front() < b.front();
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && b.empty() ? tieBreak : a.empty();
}

bool isValidUtf8(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<int>(text.size()), &status);
    return status != U_INVALID_CHAR_FOUND;
}

void checkName(std::string_view name) {
    if (trimmed(name).empty()) {
        fail("a name cannot be empty");
    }
    checkText(name, limits::nameBytes, "the name ");
}

void checkText(std::string_view text, std::size_t mostBytes, std::string_view lead) {
    if (text.size() > mostBytes) {
        fail("{}'{}' is longer than {} bytes", lead, excerpt(text), mostBytes);
    }
    const bool hasControl = std::ranges::any_of(text, [](unsigned char c) { return c < 0x20 || c == 0x7F; });
    // XML forbids U+FFFE and U+FFFF.
    const bool hasNonCharacter =
        text.find("\xEF\xBF\xBE") != std::string_view::npos || text.find("\xEF\xBF\xBF") != std::string_view::npos;
    if (hasControl || hasNonCharacter || !isValidUtf8(text)) {
        fail("{}'{}' has a character that cannot be printed", lead, excerpt(text));
    }
}

std::string excerpt(std::string_view text) {
    std::size_t length = std::min<std::size_t>(60, text.size());
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) {
        --length;
    }
    std::string piece(text.substr(0, length));
    const bool valid = isValidUtf8(piece);
    for (char& c : piece) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0x20 || byte == 0x7F || (!valid && byte >= 0x80)) {
            c = c == '\t' ? ' ' : '?';
        }
    }
    return length < text.size() ? piece + "..." : piece;
}

std::string listed(const std::vector<std::string>& names, std::size_t most) {
    const std::size_t shown = names.size() > most ? most - 1 : names.size();
    std::string text;
    for (std::size_t i = 0; i < shown; ++i) {
        if (i > 0) {
            text += i + 1 == names.size() ? " and " : ", ";
        }
        text += names[i];
    }
    return shown < names.size() ? fmt::format("{} and {} more", text, formatNumber(names.size() - shown)) : text;
}

void failUnknown(std::string_view kind, std::string_view name, std::vector<std::string> known) {
    if (known.empty()) {
        fail("unknown {} '{}'", kind, excerpt(name));
    }
    const std::string wanted = lowercased(excerpt(name));
    std::vector<std::pair<int, std::string>> ranked;
    ranked.reserve(known.size());
    for (std::string& candidate : known) {
        ranked.emplace_back(editDistance(wanted, lowercased(candidate)), std::move(candidate));
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<int, std::string>::first);
    const std::size_t offered = ranked.size() <= 5 ? ranked.size() : 3;
    known.clear();
    for (std::size_t i = 0; i < offered; ++i) {
        known.push_back(ranked[i].second);
    }
    fail("unknown {} '{}'; {}: {}", kind, excerpt(name),
         offered == ranked.size() ? "the choices are" : "the nearest are", listed(known, offered));
}

} // namespace railyard
