// An animation as a file for slides. Both report their progress, and can be stopped between frames.
#pragma once

#include "ui/export/exports.h"

namespace railyard {

void writeGif(std::ostream& out, const ExportInput& input);
/// Needs ffmpeg on the path.
void writeMp4(std::ostream& out, const ExportInput& input);

} // namespace railyard
