// Something drawn, which can be written as SVG, PNG or PDF, or put on a page.
#pragma once

#include "ui/theme/theme.h"

#include <QByteArray>
#include <QImage>
#include <QSizeF>

#include <iosfwd>
#include <ostream>

class QPainter;

namespace railyard {

struct Picture {
    QString title;
    QSizeF size;
    double pixelsPerPoint = 1;            ///< How much larger than on a screen it is drawn.
    std::function<void(QPainter&)> paint; ///< Over the canvas's colour.
};

QByteArray asSvg(const Picture& picture);
QImage asImage(const Picture& picture);
QImage asImageWithin(const Picture& picture, QSize room);
void writeSvg(std::ostream& out, const Picture& picture);
void writePng(std::ostream& out, const Picture& picture);
void writePdf(std::ostream& out, const Picture& picture);
void writeBytes(std::ostream& out, const QByteArray& bytes);

} // namespace railyard
