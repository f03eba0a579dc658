#include "core/io/csv_table.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <csv.h>

#include <algorithm>
#include <set>

namespace railyard {
namespace {

constexpr std::size_t linesBeforeHeader = 50;

/// Feeds libcsv a line at a time, so that each row's line is known.
class RowParser {
public:
    explicit RowParser(char separator) {
        csv_init(&parser_, 0);
        csv_set_delim(&parser_, separator);
        csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    }
    ~RowParser() { csv_free(&parser_); }
    RowParser(const RowParser&) = delete;
    RowParser& operator=(const RowParser&) = delete;

    /// The row that this line ends; none while a quoted cell is open.
    std::optional<CsvRow> feed(std::string_view line) {
        const auto endCell = [](void* text, std::size_t size, void* self) {
            static_cast<RowParser*>(self)->row_.emplace_back(trimmed({static_cast<const char*>(text), size}));
        };
        const auto endRow = [](int, void* self) { static_cast<RowParser*>(self)->open_ = false; };
        open_ = open_ || !trimmed(line).empty();
        for (const std::string_view piece : {line, std::string_view("\n")}) {
            csv_parse(&parser_, piece.data(), piece.size(), endCell, endRow, this);
        }
        if (open_) {
            return std::nullopt;
        }
        CsvRow ended = std::exchange(row_, {});
        row_.reserve(ended.size());
        return ended;
    }

    bool isOpen() const { return open_; }

private:
    csv_parser parser_{};
    CsvRow row_;
    bool open_ = false;
};

std::string headerKey(std::string_view name) {
    std::string key = lowercased(name);
    // A no-break space and dashes, as word processors put them in.
    for (const std::string_view mark : {"\u00a0", "\u2010", "\u2011", "\u2013", "\u2014", "\ufeff"}) {
        for (std::size_t at = 0; (at = key.find(mark, at)) != std::string::npos;) {
            key.replace(at, mark.size(), mark.size(), ' ');
        }
    }
    std::erase_if(key, [](char c) {
        return static_cast<unsigned char>(c) < 0x80 && (c < 'a' || c > 'z') && (c < '0' || c > '9');
    });
    return key;
}

struct Header {
    std::size_t line = 0;
    char separator = ',';
    CsvRow cells;
    std::vector<int> places; ///< The place of each column asked for, or -1.
    std::vector<std::string> missing;
    std::vector<std::string> repeated;
    int unnamed = 0; ///< Required columns that no cell names.
};

void locate(Header& header, const std::vector<std::string>& keys, const CsvColumn& column) {
    std::set<std::string> names = {headerKey(column.name)};
    std::ranges::transform(column.aliases, std::inserter(names, names.end()), headerKey);
    const auto isNamed = [&](const std::string& key) { return !key.empty() && names.contains(key); };
    const auto found = std::ranges::find_if(keys, isNamed);
    header.unnamed += found == keys.end() && column.required ? 1 : 0;
    const int place = column.place.value_or(found == keys.end() ? -1 : static_cast<int>(found - keys.begin()));
    header.places.push_back(place < std::ssize(keys) ? place : -1);
    if (header.places.back() < 0 && column.required) {
        header.missing.push_back(column.name);
    }
    if (!column.place && std::ranges::count_if(keys, isNamed) > 1) {
        header.repeated.push_back(column.name);
    }
}

/// The header is the first line that names the most required columns, and is wide enough to hold them all.
Header bestHeader(const std::vector<std::string_view>& lines, const std::vector<CsvColumn>& columns,
                  HeaderClarifier clarify) {
    const auto required = std::ranges::count(columns, true, &CsvColumn::required);
    const auto shortfall = [&](const Header& header) {
        return std::pair(header.unnamed, std::ssize(header.cells) - std::ranges::count(header.cells, "") < required);
    };
    std::optional<Header> best;
    for (std::size_t line = 0; line < std::min(lines.size(), linesBeforeHeader); ++line) {
        for (const char separator : {',', ';', '\t', '|'}) {
            Header header{line, separator,
                          RowParser(separator).feed(lines[line].substr(0, 1U << 16U)).value_or(CsvRow())};
            std::vector<std::string> keys(header.cells.size());
            std::ranges::transform(header.cells, keys.begin(), headerKey);
            if (clarify != nullptr) {
                clarify(keys);
            }
            for (const CsvColumn& column : columns) {
                locate(header, keys, column);
            }
            if (!best || shortfall(header) < shortfall(*best)) {
                best = std::move(header);
            }
        }
    }
    return best.value_or(Header{.missing = {"header"}});
}

bool runsAsFormula(std::string_view cell) {
    const std::size_t first = cell.find_first_not_of('\'');
    return first != std::string_view::npos && std::string_view("=+-@\t\r").find(cell[first]) != std::string_view::npos;
}

} // namespace

bool hasCsvHeader(std::string_view text, const std::vector<CsvColumn>& columns, HeaderClarifier clarify) {
    return bestHeader(splitLines(text.substr(0, 1U << 16U)), columns, clarify).missing.empty();
}

std::optional<ColumnPreview> previewCsv(std::string_view text, const std::vector<CsvColumn>& columns,
                                        HeaderClarifier clarify) {
    constexpr std::size_t mostRows = 21;
    const std::vector<std::string_view> lines = splitLines(text.substr(0, 1U << 16U));
    const Header header = bestHeader(lines, columns, clarify);
    if (std::ssize(header.cells) < std::ranges::count(columns, true, &CsvColumn::required)) {
        return std::nullopt;
    }
    ColumnPreview preview{.isComplete = header.missing.empty()};
    RowParser parser(header.separator);
    for (std::size_t line = header.line; line < lines.size() && preview.rows.size() < mostRows; ++line) {
        if (std::optional<CsvRow> cells = parser.feed(lines[line]); cells && !cells->empty()) {
            preview.rows.emplace_back(std::move(*cells)).resize(header.cells.size());
        }
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        preview.places.emplace_back(columns[i].name, header.places[i]);
    }
    return preview;
}

void readCsv(std::string_view text, const std::vector<CsvColumn>& columns,
             const std::function<void(const CsvRow&)>& read) {
    const auto readWhole = [&](int /*line*/, const CsvRow& row) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (columns[i].required && row[i].empty()) {
                fail("{} is empty", columns[i].name);
            }
        }
        read(row);
    };
    readEveryCsvRow(text, columns, nullptr, readWhole,
                    [](int line, const std::string& cause) { fail("line {}: {}", line, cause); });
}

void readEveryCsvRow(std::string_view text, const std::vector<CsvColumn>& columns, HeaderClarifier clarify,
                     const std::function<void(int line, const CsvRow&)>& read,
                     const std::function<void(int line, const std::string& cause)>& complain) {
    const std::vector<std::string_view> lines = splitLines(text);
    const Header header = bestHeader(lines, columns, clarify);
    if (!header.missing.empty()) {
        fail("no header row names the column{} {}", header.missing.size() > 1 ? "s" : "", listed(header.missing, 5));
    }
    if (!header.repeated.empty()) {
        fail("line {}: two columns are named {}", header.line + 1, header.repeated.front());
    }
    RowParser parser(header.separator);
    CsvRow row(columns.size());
    std::size_t start = 0;
    for (std::size_t line = header.line + 1; line < lines.size(); ++line) {
        if (!parser.isOpen()) {
            start = line;
        }
        if (!parser.isOpen() && lines[line].starts_with('#') &&
            (lines[line].starts_with("# ") || lines[line].find(header.separator) == std::string_view::npos)) {
            continue;
        }
        std::optional<CsvRow> cells = parser.feed(lines[line]);
        if (!cells || *cells == header.cells || std::ranges::all_of(*cells, &std::string::empty)) {
            continue;
        }
        try {
            while (cells->back().empty()) {
                cells->pop_back();
            }
            if (cells->size() > header.cells.size()) {
                fail("it has {} cells, and the header has {}", cells->size(), header.cells.size());
            }
            for (std::size_t i = 0; i < columns.size(); ++i) {
                const int place = header.places[i];
                row[i] =
                    place >= 0 && place < std::ssize(*cells) ? std::string_view((*cells)[place]) : std::string_view();
            }
            read(static_cast<int>(start + 1), row);
        } catch (const Error& error) {
            complain(static_cast<int>(start + 1), error.what());
        }
    }
    if (parser.isOpen()) {
        complain(static_cast<int>(start + 1), "a quoted cell is never closed");
    }
}

void writeCsvRow(std::ostream& out, const CsvRow& cells) {
    const char* separator = "";
    for (const std::string& plain : cells) {
        std::string cell = runsAsFormula(plain) ? "'" + plain : plain;
        if (cell.starts_with('#') || cell.find_first_of(",;\"\r\n") != std::string::npos) {
            std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), ' ');
            csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
            cell = std::move(quoted);
        }
        out << std::exchange(separator, ",") << cell;
    }
    out << "\r\n";
}

std::string withoutFormulaGuard(std::string cell) {
    if (cell.starts_with('\'') && runsAsFormula(cell)) {
        cell.erase(0, 1);
    }
    return cell;
}

} // namespace railyard
