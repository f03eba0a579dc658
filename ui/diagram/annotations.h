// What the analysis adds to a diagram: each tier's name and ratio, and the narrowest cut.
#pragma once

#include "core/analysis/analysis.h"
#include "ui/diagram/diagram.h"

namespace railyard {

struct Annotations {
    struct Tier {
        QPointF corner; ///< Its label stands above this, and to the right.
        QString label;
        bool oversubscribed = false;
    };

    std::vector<Tier> tiers;
    std::vector<QRectF> cutOutlines;  ///< Around the devices of one side.
    std::vector<QPolygonF> cutGroups; ///< And around a dragonfly's groups that are wholly on it.
    std::vector<bool> wireIsCut;
    QString cutLabel;
    QPointF cutFoot; ///< The label hangs from here.
};

/// The analysis may be older than the diagram.
Annotations annotate(const Diagram& diagram, const Fabric& fabric, const Analysis& analysis);

} // namespace railyard
