#include "core/io/import/import.h"

#include "core/base/limits.h"
#include "core/io/design_file.h"
#include "core/io/files.h"
#include "core/io/import/readers.h"
#include "core/io/import/xlsx.h"

#include <boost/regex.hpp>
#include <fmt/format.h>

namespace railyard {
namespace {

struct Format {
    std::string id;
    bool (*recognises)(std::string_view);
    Survey (*read)(const ImportSource&);
    std::uintmax_t mostBytes = limits::fileBytes;
    bool isPrintout = false; ///< It may have been copied from a terminal or a web page.
};

const std::vector<Format>& formatTable() {
    static const std::vector<Format> table = {
        {"air", looksLikeAirJson, readAirJson, limits::treeFileBytes},
        {"containerlab", looksLikeContainerlab, readContainerlab, limits::treeFileBytes},
        {"dot", looksLikeDot, readDot, limits::treeFileBytes},
        {"cables", looksLikeCableList, readCableList},
        {"iblinkinfo", looksLikeIblinkinfo, readIblinkinfo, limits::fileBytes, true},
        {"ibnetdiscover", looksLikeIbnetdiscover, readIbnetdiscover, limits::fileBytes, true},
        {"ibsim", looksLikeIbnetdiscover, readIbnetdiscover},
        {"slurm", looksLikeSlurmTree, readSlurmTree, limits::fileBytes, true},
        {"lldp", looksLikeLldp, readLldp, limits::fileBytes, true},
        {"xlsx", looksLikeXlsx, readCableList},
    };
    return table;
}

/// Without a terminal's colour codes, and with plain spaces for no-break ones.
std::string asPrinted(const std::string& text) {
    static const boost::regex marks("(\xC2\xA0)|\x1B\\[[0-9;?]{0,20}[A-Za-z]");
    const bool isPlain = text.find_first_of("\x1B\xA0") == std::string::npos;
    return isPlain ? text : boost::regex_replace(text, marks, "(?1 )", boost::format_all);
}

/// A file's text, and its format. A workbook gives one sheet as CSV.
struct OpenedFile {
    std::string text;
    const Format* format = nullptr; ///< Null if the text is of none.
    std::vector<std::string> sheets;
    int sheet = 0;
    std::vector<std::string> notes;
};

/// The sheet that the user names, or else the first that is a cable list.
void chooseSheet(const XlsxReader& book, const ImportOptions& options, OpenedFile& file) {
    constexpr std::size_t rowsForHeader = 60;
    const auto named = std::ranges::find(file.sheets, lowercased(excerpt(options.sheet)), lowercased);
    if (!options.sheet.empty()) {
        const double place = named != file.sheets.end() ? static_cast<double>(named - file.sheets.begin())
                                                        : toNumber(options.sheet).value_or(0) - 1;
        if (place < 0 || place >= static_cast<double>(file.sheets.size())) {
            failUnknown("sheet", options.sheet, file.sheets);
        }
        file.sheet = static_cast<int>(place);
        return;
    }
    std::vector<std::string> lists;
    for (int sheet = 0; sheet < std::ssize(file.sheets) && file.sheets.size() > 1; ++sheet) {
        // Railyard's own workbook lists every cable again under its ports, and by other headers.
        const std::string start = book.sheetAsCsv(sheet, rowsForHeader);
        if (const auto preview = previewCableList(start, {});
            preview && preview->isComplete && (lists.empty() || file.sheets[sheet] != "Port maps")) {
            file.sheet = lists.empty() ? sheet : file.sheet;
            lists.push_back(fmt::format("'{}'", file.sheets[sheet]));
        }
    }
    if (lists.size() > 1) {
        file.notes.push_back(fmt::format(
            "Only the sheet {} is read. {} also cables, which are left out; choose with --sheet.", lists.front(),
            listed({lists.begin() + 1, lists.end()}, 6) + (lists.size() == 2 ? " lists" : " list")));
    } else if (!lists.empty()) {
        file.notes.push_back(fmt::format("The sheet {} is read, as the only one that lists cables.", lists.front()));
    }
}

OpenedFile openForImport(std::string_view content, const ImportOptions& options) {
    OpenedFile file;
    if (looksLikeXlsx(content) || options.format == "xlsx") {
        const XlsxReader book(content);
        file.sheets = book.sheetNames();
        chooseSheet(book, options, file);
        file.text = decodeText(book.sheetAsCsv(file.sheet, limits::links));
        file.format = &entryWithId(formatTable(), "format", "xlsx");
        return file;
    }
    try {
        file.text = decodeText(std::string(content));
    } catch (const Error&) {
        refuseUnreadFormat(content);
        throw;
    }
    std::string printed = asPrinted(file.text);
    if (!options.format.empty() || !options.columns.empty()) {
        file.format = &entryWithId(formatTable(), "format", options.format.empty() ? "cables" : options.format);
    } else {
        const auto found =
            std::ranges::find_if(formatTable(), [&](const Format& format) { return format.recognises(printed); });
        file.format = found == formatTable().end() ? nullptr : &*found;
    }
    if (file.format != nullptr && file.format->isPrintout) {
        file.text = std::move(printed);
    }
    return file;
}

void noteUnusedOptions(const OpenedFile& file, const ImportOptions& options, std::vector<std::string>& notes) {
    for (const auto& [option, isUnused] :
         {std::pair("--sheet", !options.sheet.empty() && file.sheets.empty()),
          {"--device", !options.device.empty() && file.format->read != readLldp},
          {"--column", !options.columns.empty() && file.format->read != readCableList}}) {
        if (isUnused) {
            notes.push_back(fmt::format("{} has no effect on a file of the format {}.", option, file.format->id));
        }
    }
}

bool isDesign(const std::filesystem::path& path, const std::string& bytes) {
    if (lowercased(path.filename().string()).ends_with(".railyard")) {
        return true;
    }
    // Zeros and marks stand before and between the letters of UTF-16.
    const std::size_t first = bytes.find_first_not_of(std::string_view("\0\xEF\xBB\xBF\xFE\xFF \t\r\n", 10));
    if (first == std::string::npos || bytes[first] != '{') {
        return false;
    }
    const std::string text = decodeText(bytes);
    if (looksLikeAirJson(text)) {
        return false;
    }
    if (text.find("\"railyard\"") == std::string::npos) {
        refuseUnreadFormat(text);
    }
    return true;
}

} // namespace

std::vector<std::string> importFormats() {
    std::vector<std::string> ids(formatTable().size());
    std::ranges::transform(formatTable(), ids.begin(), &Format::id);
    return ids;
}

Imported importText(std::string_view content, const ImportOptions& options, const Catalog& catalog,
                    const Context& context) {
    const OpenedFile file = openForImport(content, options);
    if (file.format == nullptr) {
        refuseUnreadFormat(file.text);
        fail("this is neither a design, a cable list with columns such as A-Node, A-Port, Z-Node and Z-Port, the "
             "output of "
             "ibnetdiscover, iblinkinfo or LLDP, Slurm's topology.conf, nor a lab for containerlab or NVIDIA Air");
    }
    if (file.text.size() > file.format->mostBytes) {
        fail("a {} file is at most {} MiB; import a cable list instead", file.format->id,
             file.format->mostBytes >> 20U);
    }
    const auto read = [&] {
        return file.format->read({file.text, catalog, options, file.sheets.empty() ? "line" : "row"});
    };
    Survey survey = file.sheets.empty() ? read() : within(fmt::format("the sheet '{}'", file.sheets[file.sheet]), read);
    survey.notes.insert(survey.notes.begin(), file.notes.begin(), file.notes.end());
    noteUnusedOptions(file, options, survey.notes);
    context.report(0.3);
    Imported imported = assembleDesign(std::move(survey), options, catalog, context.part(0.7));
    imported.format = file.format->id;
    return imported;
}

TablePreview previewImport(std::string_view content, const ImportOptions& options) {
    const OpenedFile file = openForImport(content, options);
    if (file.format == nullptr) {
        refuseUnreadFormat(file.text);
    }
    const bool isTable = file.format == nullptr || file.format->read == readCableList;
    return {file.sheets, file.sheet, isTable ? previewCableList(file.text, options) : std::nullopt};
}

Imported importFile(const std::filesystem::path& path, ImportOptions options, const Catalog& catalog,
                    const Context& context) {
    options.fileName = path.stem().string();
    return within(path.string(), [&] { return importText(readFile(path), options, catalog, context); });
}

bool isDesignFile(const std::filesystem::path& path) {
    try {
        std::error_code ignored;
        // What is read from a pipe cannot be read again.
        return isDesign(path, "") ||
               (std::filesystem::is_regular_file(path, ignored) && isDesign(path, readFile(path)));
    } catch (const Error&) {
        // Importing it gives the cause.
        return false;
    }
}

Imported loadOrImport(const std::filesystem::path& path, const Catalog* catalog, const Context& context) {
    return within(path.string(), [&]() -> Imported {
        std::string bytes = readFile(path);
        if (isDesign(path, bytes)) {
            return {.design = readDesign(decodeText(std::move(bytes)), context)};
        }
        return importText(bytes, {.fileName = path.stem().string()}, catalog != nullptr ? *catalog : builtInCatalog(),
                          context);
    });
}

} // namespace railyard
