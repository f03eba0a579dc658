// CSV as spreadsheets and people write it, and as Railyard writes it for them.
#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace railyard {

struct CsvColumn {
    std::string name; ///< Headers match whatever their letter case, spaces and punctuation.
    bool required = true;
    std::vector<std::string> aliases; ///< Other names that tools give it.
};

/// The cells of one row, in the order of the columns asked for, without outer spaces. An absent column is empty.
using CsvRow = std::vector<std::string>;

/// Whether one of the first lines is a header with the required columns.
bool hasCsvHeader(std::string_view text, const std::vector<CsvColumn>& columns);

/// Finds the header, under any title lines, and its separator: a comma, semicolon, tab or bar. Then hands over each
/// row, skipping empty ones, comments and repeats of the header. An Error from `read` gets the line's number.
void readCsv(std::string_view text, const std::vector<CsvColumn>& columns,
             const std::function<void(const CsvRow&)>& read);

/// A cell that a spreadsheet would run as a formula is written behind an apostrophe.
void writeCsvRow(std::ostream& out, const CsvRow& cells);
/// Takes that apostrophe off again.
std::string withoutFormulaGuard(std::string cell);

} // namespace railyard
