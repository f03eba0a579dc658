// What a clip shows, as a picture at any moment: traffic on the fabric or inside a server, or a walkthrough.
#pragma once

#include "ui/export/exports.h"

#include <QSize>

class QPainter;

namespace railyard {

struct Animation {
    double seconds = 0;
    QSize size;
    /// `progress` is from 0 to 1. It paints over the canvas's colour.
    std::function<void(QPainter&, double progress)> paint;
};

/// With no scenario it takes the design's first, or a 1 GiB all-reduce.
Animation animate(const ExportInput& input, QSize usualSize);

} // namespace railyard
