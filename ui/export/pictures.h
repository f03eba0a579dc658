// The whole diagram as a picture, with its figures and a legend.
#pragma once

#include "core/fabric/fabric.h"

#include <iosfwd>

class QImage;
class QSize;

namespace railyard {

void writeSvg(std::ostream& out, const Fabric& fabric);
void writePng(std::ostream& out, const Fabric& fabric);
/// Only the shape of the GPU network, with no words.
QImage drawThumbnail(const Fabric& fabric, QSize size, const std::stop_token& stop);

} // namespace railyard
