#include "ui/export/exports.h"

#include "core/base/error.h"
#include "core/io/export/cable_list.h"
#include "core/io/export/writers.h"
#include "core/io/files.h"
#include "ui/export/pictures.h"

#include <QtGlobal>

namespace railyard {

const std::vector<ExportFormat>& exportFormats() {
    static const std::vector<ExportFormat> table = {
        {"svg", QT_TRANSLATE_NOOP("Export", "Diagram as SVG"), "svg", true, writeSvg},
        {"png", QT_TRANSLATE_NOOP("Export", "Diagram as PNG"), "png", true, writePng},
        {"cables", QT_TRANSLATE_NOOP("Export", "Cable list as CSV"), "csv", false, writeCableList},
        {"slurm", QT_TRANSLATE_NOOP("Export", "Slurm topology"), "conf", false, writeSlurm},
        {"slurm-tree", QT_TRANSLATE_NOOP("Export", "Slurm topology, always as a tree"), "conf", false, writeSlurmTree},
        {"containerlab", QT_TRANSLATE_NOOP("Export", "containerlab topology"), "clab.yml", false, writeContainerlab},
        {"dot", QT_TRANSLATE_NOOP("Export", "DOT for NVIDIA Air"), "dot", false, writeDot},
        {"graphml", QT_TRANSLATE_NOOP("Export", "GraphML"), "graphml", false, writeGraphMl},
        {"ibsim", QT_TRANSLATE_NOOP("Export", "ibsim net"), "net", false, writeIbsim},
        {"simai", QT_TRANSLATE_NOOP("Export", "SimAI topology"), "txt", false, writeSimAi},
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
