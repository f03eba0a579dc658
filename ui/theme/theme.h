// One set of colour tokens for widgets, canvas and charts.
#pragma once

#include "core/analysis/explanation.h"

#include <QColor>
#include <QFont>

namespace railyard {

struct Theme {
    QColor canvas;
    QColor panel;
    QColor card;
    QColor cardHover;
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor good;
    QColor warning;
    QColor error;
    QColor gpu;
    QColor wire; ///< A link that is on no rail.
    std::array<QColor, 8> rails;
    std::array<QColor, 5> loads; ///< From idle to full. Lightness rises with load, so hue is not needed to read it.

    /// `wire` for -1.
    QColor rail(int index) const;
    QColor load(double share) const;
    QColor of(Verdict verdict) const;
    QColor of(Severity severity) const;
};

const Theme& theme();
QColor faded(QColor colour, double opacity);
QFont interfaceFont(int pixels, QFont::Weight weight = QFont::Normal);

} // namespace railyard
