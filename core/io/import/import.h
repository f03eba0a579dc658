// Makes a design from another tool's description of a fabric.
#pragma once

#include "core/io/csv_table.h"
#include "core/io/survey/survey.h"

#include <filesystem>

namespace railyard {

/// The ids that `ImportOptions::format` takes.
std::vector<std::string> importFormats();

/// Reads a file's bytes, or text.
Imported importText(std::string_view content, const ImportOptions& options, const Catalog& catalog,
                    const Context& context = {});

struct TablePreview {
    std::vector<std::string> sheets; ///< None unless it is a workbook.
    int sheet = 0;
    std::optional<ColumnPreview> columns; ///< None unless it is a cable list, or a table that may be one.
};

TablePreview previewImport(std::string_view content, const ImportOptions& options);

/// Errors begin with the path.
Imported importFile(const std::filesystem::path& path, ImportOptions options, const Catalog& catalog,
                    const Context& context = {});
/// By its suffix, or because it opens as JSON does and is no other tool's.
bool isDesignFile(const std::filesystem::path& path);
/// A design file as it is, with no format, and any other imported.
/// Without a catalogue it takes the built-in one, which is then read only if the file must be imported.
Imported loadOrImport(const std::filesystem::path& path, const Catalog* catalog, const Context& context = {});

} // namespace railyard
