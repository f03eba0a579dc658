// Paints what holds many devices or links: frames, pods, banks and groups, with their captions and bundles' labels.
#pragma once

#include "ui/diagram/diagram.h"
#include "ui/diagram/view.h"

#include <vector>

class QPainter;

namespace railyard {

/// The pixels that labels have taken, so that none is written over another.
class LabelSpace {
public:
    /// False, and takes nothing, if some of it is taken.
    bool claim(const QRectF& rect);

private:
    std::vector<QRectF> taken_;
};

/// Whether servers are too small to draw, so that units and groups stand for them.
inline bool isFolded(const View& view) {
    return view.scale < 0.06;
}

void paintBlocks(QPainter& painter, const Diagram& diagram, const View& view);
void paintCaptions(QPainter& painter, const Diagram& diagram, const View& view, LabelSpace& space);
void paintBundleLabels(QPainter& painter, const Diagram& diagram, const View& view, LabelSpace& space);

} // namespace railyard
