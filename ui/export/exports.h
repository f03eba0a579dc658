// Every format that a design can be exported to, for the window and the command line alike.
#pragma once

#include "core/fabric/fabric.h"

#include <filesystem>
#include <iosfwd>
#include <ostream>

namespace railyard {

struct ExportFormat {
    std::string id;
    const char* title; ///< To translate in the context "Export".
    std::string suffix;
    bool drawn = false; ///< Needs fonts, and so an application object.
    void (*write)(std::ostream&, const Fabric&);
};

const std::vector<ExportFormat>& exportFormats();
const ExportFormat& exportFormat(std::string_view id);
/// A failure leaves any existing file as it was.
void exportFabric(const Fabric& fabric, const ExportFormat& format, const std::filesystem::path& path,
                  const std::stop_token& stop = {});

} // namespace railyard
