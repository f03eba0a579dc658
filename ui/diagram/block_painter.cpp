#include "ui/diagram/block_painter.h"

#include "ui/diagram/node_painter.h"
#include "ui/theme/theme.h"

#include <QPainter>

#include <algorithm>

namespace railyard {
namespace {

QFont captionFont(const View& view) {
    return interfaceFont(qRound(12 * view.magnification));
}

void paintPlate(QPainter& painter, const QRectF& rect, const QString& text, const QColor& colour) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(theme().canvas, 0.85));
    painter.drawRoundedRect(rect, 4, 4);
    painter.setPen(colour);
    painter.drawText(rect, Qt::AlignCenter, text);
}

/// A group's stands outside the circle, a pod's under it, and a bank's over it.
void paintCaption(QPainter& painter, const Block& block, int form, const View& view, LabelSpace& space) {
    const QString& text = block.captions[std::min<qsizetype>(form, block.captions.size() - 1)];
    const QRectF area = view.toPixels(block.rect);
    QRectF rect(0, 0, QFontMetricsF(painter.font()).horizontalAdvance(text) + 8, 16 * view.magnification);
    if (block.kind == Block::Group) {
        const QLineF out = block.captionRay.unitVector();
        rect.moveCenter(view.toPixels(out.p1()) +
                        QPointF(out.dx() * (rect.width() / 2 + 6), out.dy() * (rect.height() / 2 + 6)));
    } else {
        rect.moveCenter({area.center().x(), block.kind == Block::Pod ? area.bottom() + 0.7 * rect.height()
                                                                     : area.top() - 0.6 * rect.height()});
    }
    if ((block.kind == Block::Group || rect.width() <= area.width() + 8) && space.claim(rect)) {
        paintPlate(painter, rect, text, theme().muted);
    }
}

/// The longest form that fits every block of a kind, so that they read alike.
int formFor(const QPainter& painter, const Diagram& diagram, Block::Kind kind, const View& view) {
    const QFontMetricsF metrics(painter.font());
    int form = 0;
    for (const Block& block : diagram.blocks) {
        const double room = view.scale * (kind == Block::Group ? std::max(block.rect.width(), block.rect.height())
                                                               : block.rect.width());
        while (block.kind == kind && form + 1 < block.captions.size() &&
               metrics.horizontalAdvance(block.captions[form]) > room) {
            ++form;
        }
    }
    return form;
}

} // namespace

bool LabelSpace::claim(const QRectF& rect) {
    if (std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(rect); })) {
        return false;
    }
    taken_.push_back(rect);
    return true;
}

void paintBlocks(QPainter& painter, const Diagram& diagram, const View& view) {
    const QPen edge(faded(theme().border, 0.9), view.magnification);
    const QColor filled = faded(theme().gpu, 0.55);
    const double radius = view.between(12, 2, 16);
    for (const Block& block : diagram.blocks) {
        if (!view.shows(block.rect)) {
            continue;
        }
        const bool isTile = block.kind == Block::Group && isFolded(view);
        painter.setPen(isTile ? QPen(theme().gpu, 3 * view.magnification) : edge);
        painter.setBrush(isTile ? theme().gpu
                                : faded(theme().panel,
                                        block.kind == Block::Pod && diagram.arrangement == Diagram::Banks ? 0.45 : 1));
        if (block.outline.isEmpty()) {
            painter.drawRoundedRect(view.toPixels(block.rect), radius, radius);
        } else {
            painter.drawPolygon(view.toPixels(block.outline));
        }
    }
    painter.setPen(edge);
    painter.setBrush(theme().panel);
    for (const Frame& frame : diagram.frames) {
        if (frame.rect.isNull() || !view.shows(frame.rect)) {
            continue;
        }
        if (isFolded(view)) {
            painter.fillRect(view.toPixels(frame.rect), filled);
        } else {
            painter.drawRoundedRect(view.toPixels(frame.rect), radius, radius);
        }
    }
    painter.setPen(QPen(faded(theme().text, 0.8), view.between(3, 1, 5), Qt::SolidLine, Qt::RoundCap));
    for (const QLineF& line : diagram.domains) {
        if (!isFolded(view)) {
            painter.drawLine(view.toPixels(line.p1()), view.toPixels(line.p2()));
        }
    }
}

void paintCaptions(QPainter& painter, const Diagram& diagram, const View& view, LabelSpace& space) {
    painter.setFont(captionFont(view));
    for (const Block::Kind kind : {Block::Pod, Block::Group, Block::Bank}) {
        const int form = formFor(painter, diagram, kind, view);
        for (const Block& block : diagram.blocks) {
            if (block.kind == kind && view.shows(block.rect)) {
                paintCaption(painter, block, form, view, space);
            }
        }
    }
    painter.setPen(theme().muted);
    // The strip inside the frame is too low for text when zoomed out, so the caption moves under it.
    const bool inside = 32 * view.scale >= 15;
    for (const Frame& frame : diagram.frames) {
        if (frame.rect.isNull() || !view.shows(frame.rect) || (!inside && frame.roomBelow * view.scale < 20)) {
            continue;
        }
        const QRectF rect = view.toPixels(frame.rect);
        const QRectF strip = inside ? QRectF(rect.left() + 14 * view.scale, rect.bottom() - 33 * view.scale,
                                             rect.width() - 20 * view.scale, 32 * view.scale)
                                    : QRectF(rect.left(), rect.bottom() + 4, rect.width(), 16);
        space.claim(strip);
        drawFitted(painter, strip, frame.captions, qRound(view.between(12, 11, 14)),
                   Qt::AlignVCenter | (inside ? Qt::AlignLeft : Qt::AlignHCenter));
    }
}

void paintBundleLabels(QPainter& painter, const Diagram& diagram, const View& view, LabelSpace& space) {
    painter.setFont(interfaceFont(qRound(11 * view.magnification)));
    const QFontMetricsF metrics(painter.font());
    for (const Wire& wire : diagram.wires) {
        if (wire.label.isEmpty() || !view.shows(wire.bounds) || wire.labelRoom * view.scale < 30 * view.magnification) {
            continue;
        }
        QRectF rect(0, 0, metrics.horizontalAdvance(wire.label) + 8, 15 * view.magnification);
        rect.moveCenter(view.toPixels(wire.labelAt));
        if (space.claim(rect.adjusted(-2, 0, 2, 0))) {
            paintPlate(painter, rect, wire.label, theme().text);
        }
    }
}

} // namespace railyard
