#include "ui/export/exports.h"

#include "core/base/error.h"
#include "core/io/export/cable_list.h"
#include "core/io/files.h"
#include "ui/export/pictures.h"

#include <QtGlobal>

namespace railyard {

const std::vector<ExportFormat>& exportFormats() {
    static const std::vector<ExportFormat> table = {
        {"svg", QT_TRANSLATE_NOOP("Export", "Diagram as SVG"), "svg", true, writeSvg},
        {"png", QT_TRANSLATE_NOOP("Export", "Diagram as PNG"), "png", true, writePng},
        {"cables", QT_TRANSLATE_NOOP("Export", "Cable list as CSV"), "csv", false, writeCableList},
    };
    return table;
}

const ExportFormat& exportFormat(std::string_view id) {
    return entryWithId(exportFormats(), "format", id);
}

void exportFabric(const Fabric& fabric, const ExportFormat& format, const std::filesystem::path& path,
                  const std::stop_token& stop) {
    within(path.string(), [&] {
        writeFileAtomically(path, [&](std::ostream& out) {
            format.write(out, fabric);
            throwIfStopped(stop);
        });
    });
}

} // namespace railyard
