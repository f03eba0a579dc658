#include "ui/diagram/painter.h"

#include "ui/diagram/block_painter.h"
#include "ui/diagram/node_painter.h"
#include "ui/theme/theme.h"

#include <QCoreApplication>
#include <QFontMetricsF>
#include <QPainter>

#include <cmath>

namespace railyard {
namespace {

QString tr(const char* text) {
    return QCoreApplication::translate("Legend", text);
}

QFont annotationFont(const View& view, QFont::Weight weight = QFont::Normal) {
    return interfaceFont(qRound(12 * view.magnification), weight);
}

/// The wires that a selection brings out. Empty if it brings out none, or nearly all.
std::vector<bool> wiresOf(const Diagram& diagram, const Appearance& appearance) {
    const Selection& selection = appearance.selection;
    if (selection.empty()) {
        return {};
    }
    std::vector<bool> chosen(diagram.wires.size());
    for (std::size_t i = 0; i < diagram.wires.size(); ++i) {
        const Wire& wire = diagram.wires[i];
        if (!appearance.path.empty()) {
            chosen[i] = std::ranges::any_of(wire.links, [&](LinkId id) { return appearance.path.contains(id); });
            continue;
        }
        const auto hasDevice = [&](DeviceId id) { return selection.devices.contains(id); };
        chosen[i] = wire.shape == Wire::Bus
                        ? hasDevice(wire.leaf)
                        : std::ranges::any_of(wire.ends, hasDevice) ||
                              std::ranges::any_of(wire.links, [&](LinkId id) { return selection.links.contains(id); });
    }
    return std::ranges::count(chosen, true) == 0 ? std::vector<bool>() : chosen;
}

struct Stroke {
    QColor colour;
    double opacity = 1;
    double width = 1;
};

Stroke strokeOf(const Diagram& diagram, std::size_t index, const Annotations& annotations, const Appearance& appearance,
                const View& view) {
    const Wire& wire = diagram.wires[index];
    Stroke stroke{theme().rail(wire.rail), 1, view.between(3, 1, 4)};
    if (wire.shape != Wire::Bus) {
        // The more curves there are, the fainter each one, so that together they shade and do not blot.
        stroke.opacity = wire.shape == Wire::Stub ? 0.3 : std::clamp(4.4 / std::sqrt(diagram.curves), 0.1, 0.85);
        stroke.width = view.magnification;
    }
    if (wire.shape == Wire::Spoke || wire.shape == Wire::Wrap) {
        stroke = {stroke.colour, 0.75, view.between(3, 0.9, 3)};
    } else if (wire.shape == Wire::Curve && diagram.arrangement == Diagram::Banks) {
        stroke.width *= std::clamp(std::log2(static_cast<double>(wire.links.size())) / 2 - 1.5, 1.0, 4.0);
        // Bundles that share a gutter add up; those between banks stand alone.
        stroke.opacity =
            diagram.find(wire.ends[0])->unit < 0 && diagram.find(wire.ends[1])->unit < 0 ? 0.7 : stroke.opacity;
    }
    if (wire.failed) {
        return {theme().error, std::min(0.6, stroke.opacity * 1.5), stroke.width};
    }
    if (appearance.colourBy == ColourBy::Load) {
        const double load = appearance.wireLoads.empty() ? 0 : appearance.wireLoads[index];
        stroke.colour = theme().load(load);
        stroke.opacity = wire.shape == Wire::Bus
                             ? 0.85
                             : std::min(1.0, stroke.opacity * (1.5 + load * (wire.shape == Wire::Stub ? -0.4 : 0.8)));
    } else if (appearance.colourBy == ColourBy::Cut) {
        const bool cut = index < annotations.wireIsCut.size() && annotations.wireIsCut[index];
        stroke.colour = cut ? theme().warning : theme().wire;
        stroke.opacity = cut ? std::min(1.0, 0.3 + 2 * stroke.opacity) : 0.3 * stroke.opacity;
    }
    return stroke;
}

void paintWire(QPainter& painter, const Wire& wire, const Stroke& stroke, const View& view) {
    const bool dashed = wire.failed && wire.shape != Wire::Stub;
    painter.setPen(QPen(faded(stroke.colour, stroke.opacity), stroke.width, dashed ? Qt::DotLine : Qt::SolidLine,
                        Qt::RoundCap, Qt::RoundJoin));
    const QPolygonF points = view.toPixels(wire.points);
    painter.drawPolyline(points);
    if (wire.shape == Wire::Wrap) {
        const QPolygonF onward = view.toPixels(wire.onward);
        painter.drawPolyline(onward);
        painter.setBrush(theme().canvas);
        for (const QPointF& mark : {points.back(), onward.front()}) {
            if (view.scale > 0.2) {
                painter.drawEllipse(mark, 5 * view.scale, 5 * view.scale);
            }
        }
    }
    if ((wire.shape == Wire::Stub && view.scale > 0.55) || wire.endsInJunction) {
        const double radius = wire.endsInJunction ? view.between(4.5, 1.2, 6) : view.between(2.6, 1, 4);
        painter.setPen(Qt::NoPen);
        painter.setBrush(faded(stroke.colour, std::min(1.0, stroke.opacity * (wire.endsInJunction ? 1 : 3.4))));
        painter.drawEllipse(points.back(), radius, radius);
    }
}

void paintWires(QPainter& painter, const Diagram& diagram, const Annotations& annotations, const Appearance& appearance,
                const View& view) {
    const std::vector<bool> chosen = wiresOf(diagram, appearance);
    for (std::size_t i = 0; i < diagram.wires.size(); ++i) {
        const Wire& wire = diagram.wires[i];
        const bool tooSmall = wire.shape != Wire::Curve &&
                              view.scale < (wire.shape == Wire::Stub || wire.shape == Wire::Wrap ? 0.16 : 0.06);
        if (tooSmall || !view.shows(wire.bounds)) {
            continue;
        }
        Stroke stroke = strokeOf(diagram, i, annotations, appearance, view);
        if (!chosen.empty()) {
            stroke.opacity = chosen[i]
                                 ? std::min(1.0, stroke.opacity * 3)
                                 : stroke.opacity * (wire.shape == Wire::Bus && appearance.path.empty() ? 0.55 : 0.3);
            if (chosen[i] && wire.shape != Wire::Bus &&
                (!appearance.path.empty() || appearance.selection.links.contains(wire.links.front()))) {
                stroke.width *= 2;
            }
        }
        paintWire(painter, wire, stroke, view);
    }
}

void paintTierLabels(QPainter& painter, const Annotations& annotations, const View& view, LabelSpace& space) {
    painter.setFont(annotationFont(view, QFont::DemiBold));
    for (const Annotations::Tier& tier : annotations.tiers) {
        const QPointF baseline = view.toPixels(tier.corner) - QPointF(0, 12 * view.magnification);
        const QRectF plate =
            QFontMetricsF(painter.font()).boundingRect(tier.label).translated(baseline).adjusted(-3, 0, 4, 0);
        if (!space.claim(plate)) {
            continue;
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(faded(theme().canvas, 0.8));
        painter.drawRoundedRect(plate, 3, 3);
        painter.setPen(tier.oversubscribed ? theme().warning : theme().muted);
        painter.drawText(baseline, tier.label);
    }
}

void paintCut(QPainter& painter, const Annotations& annotations, const View& view) {
    const QRectF label = cutLabelRect(annotations, view);
    if (label.isNull()) {
        return;
    }
    const bool single = annotations.cutOutlines.size() == 1 && annotations.cutGroups.empty();
    QPen dashes(faded(theme().warning, 0.9), (single ? 1.5 : 1) * view.magnification);
    dashes.setDashPattern({4, 3});
    painter.setPen(dashes);
    painter.setBrush(Qt::NoBrush);
    const double gap = view.between(single ? 5 : 3, 1.5, 8);
    for (const QRectF& outline : annotations.cutOutlines) {
        const double radius = view.between(outline.height() > 150 ? 16 : 8, 2, 20);
        if (view.shows(outline)) {
            painter.drawRoundedRect(view.toPixels(outline).adjusted(-gap, -gap, gap, gap), radius, radius);
        }
    }
    for (const QPolygonF& outline : annotations.cutGroups) {
        painter.drawPolygon(view.toPixels(outline));
    }
    if (const double bottom = single ? view.toPixels(annotations.cutOutlines.front()).bottom() + gap : 0;
        single && label.top() - bottom < 24 * view.magnification && view.scale > 0.47) {
        painter.drawLine(QPointF(label.center().x(), bottom), QPointF(label.center().x(), label.top()));
    }
    // Dashed like the outlines, so that it is their key wherever they are.
    painter.setPen(dashes);
    painter.setBrush(theme().card);
    painter.drawRoundedRect(label, label.height() / 2, label.height() / 2);
    painter.setFont(annotationFont(view));
    painter.setPen(theme().warning);
    painter.drawText(label, Qt::AlignCenter, annotations.cutLabel);
}

} // namespace

QRectF cutLabelRect(const Annotations& annotations, const View& view) {
    if (annotations.cutLabel.isEmpty()) {
        return {};
    }
    const double width =
        QFontMetricsF(annotationFont(view)).horizontalAdvance(annotations.cutLabel) + 32 * view.magnification;
    return {view.toPixels(annotations.cutFoot) + QPointF(-width / 2, 24 * view.magnification),
            QSizeF(width, 24 * view.magnification)};
}

void paintDiagram(QPainter& painter, const Diagram& diagram, const Annotations& annotations,
                  const Appearance& appearance, const View& view) {
    painter.setRenderHint(QPainter::Antialiasing);
    paintBlocks(painter, diagram, view);
    paintWires(painter, diagram, annotations, appearance, view);
    const Selection& selection = appearance.selection;
    for (const Node& node : diagram.nodes) {
        const bool selected = selection.devices.contains(node.id);
        const bool folded =
            isFolded(view) && node.unit >= 0 && diagram.arrangement != Diagram::Grid && node.health == 1 && !selected;
        if (!folded && view.shows(node.rect)) {
            paintNode(painter, node, view, selected,
                      selected && selection.gpus.contains(node.id) && selection.devices.size() <= 2
                          ? selection.gpus.at(node.id)
                          : -1);
        }
    }
    LabelSpace space;
    if (appearance.showsCut()) {
        paintCut(painter, annotations, view);
        space.claim(cutLabelRect(annotations, view));
    }
    paintTierLabels(painter, annotations, view, space);
    if (!appearance.underServersIsTaken) {
        paintCaptions(painter, diagram, view, space);
    }
    paintBundleLabels(painter, diagram, view, space);
}

void paintLegend(QPainter& painter, const Diagram& diagram, ColourBy colourBy, QPointF topRight, double magnification) {
    std::vector<std::pair<QColor, QString>> keys;
    QString title;
    if (colourBy == ColourBy::Rail && !diagram.legend.empty()) {
        title = tr("Links");
        for (const auto& [colour, text] : diagram.legend) {
            keys.emplace_back(theme().rail(colour), text);
        }
    } else if (colourBy == ColourBy::Rail) {
        title = tr("Rail");
        for (int rail = 0; diagram.rails > 1 && rail < std::min<int>(diagram.rails, theme().rails.size()); ++rail) {
            keys.emplace_back(theme().rail(rail), QString::number(rail));
        }
        if (!diagram.domains.empty()) {
            keys.emplace_back(theme().text, tr("NVLink domain"));
        }
    } else if (colourBy == ColourBy::Load) {
        title = tr("Link load");
        for (int percent = 0; percent <= 100; percent += 25) {
            keys.emplace_back(theme().load(percent / 100.0), QString::number(percent) + "%");
        }
    } else {
        keys = {{theme().warning, tr("crosses the cut")}, {faded(theme().wire, 0.5), tr("stays on one side")}};
    }
    if (keys.empty() || diagram.wires.empty()) {
        return;
    }
    const QFontMetricsF metrics(interfaceFont(12));
    double width = metrics.horizontalAdvance(title) + 16;
    for (const auto& key : keys) {
        width += 28 + metrics.horizontalAdvance(key.second);
    }
    painter.save();
    painter.translate(topRight);
    painter.scale(magnification, magnification);
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(theme().canvas, 0.88));
    painter.drawRoundedRect(QRectF(-width, 0, width, 22), 6, 6);
    painter.setFont(interfaceFont(12));
    double x = 8 - width;
    const auto write = [&](const QString& text) {
        painter.setPen(theme().muted);
        painter.drawText(QPointF(x, 15.5), text);
        x += metrics.horizontalAdvance(text);
    };
    write(title);
    for (const auto& [colour, text] : keys) {
        painter.setPen(QPen(colour, 4, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(QPointF(x + 12, 11), QPointF(x + 22, 11));
        x += 28;
        write(text);
    }
    painter.restore();
}

} // namespace railyard
