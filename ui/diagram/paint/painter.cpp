#include "ui/diagram/paint/painter.h"

#include "ui/diagram/paint/block_painter.h"
#include "ui/diagram/paint/holdings.h"
#include "ui/diagram/paint/node_painter.h"
#include "ui/diagram/paint/note_painter.h"
#include "ui/diagram/paint/wire_painter.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QFontMetricsF>
#include <QPainter>

namespace railyard {
namespace {

QFont annotationFont(const View& view, QFont::Weight weight = QFont::Normal) {
    return interfaceFont(qRound(12 * view.magnification), weight);
}

void paintNodes(QPainter& painter, const Diagram& diagram, const Selection& selection, const View& view,
                const std::set<DeviceId>& covered) {
    const Detail detail = detailOf(diagram, view);
    const auto paint = [&](const Node& node) {
        const bool selected = selection.devices.contains(node.id);
        if (node.tile < 0 && view.shows(node.rect) && !covered.contains(node.id)) {
            paintNode(painter, diagram, node, view, selected,
                      selected && selection.gpus.contains(node.id) && selection.devices.size() <= 2
                          ? selection.gpus.at(node.id)
                          : -1);
        }
    };
    if (detail == Detail::Devices) {
        for (const int index : diagram.nodeIndex.meeting(view.visible())) {
            paint(diagram.nodes[index]);
        }
        return;
    }
    for (const int index : diagram.landmarks) {
        const Node& node = diagram.nodes[index];
        if (node.health < 1) {
            // A fault must be found from afar.
            const QColor& colour = node.health == 0 ? theme().error : theme().warning;
            painter.fillRect(view.toPixels(node.rect).adjusted(-2, -2, 2, 2), colour);
        }
        if (detail == Detail::Units || node.pod < 0) {
            paint(node);
        }
    }
    for (const DeviceId id : selection.devices) {
        if (const Node* node = diagram.find(id)) {
            paint(*node);
        }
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
        painter.setBrush(faded(theme().canvas, 0.92));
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

/// One line stands for all of a leaf's links to its servers, so a selected leaf says how many go each way.
void paintDownAndUp(QPainter& painter, const Diagram& diagram, DeviceId id, const View& view) {
    const Node* leaf = diagram.find(id);
    if (leaf == nullptr || leaf->tier != 1 || leaf->tile >= 0 || diagram.arrangement != Diagram::Rows ||
        view.scale < 0.5) {
        return;
    }
    std::array<int, 2> links{};
    for (const LinkId link : diagram.design.linksOf(id)) {
        if (const Node* peer = diagram.find(diagram.design.link(link).endOpposite(id).device);
            peer != nullptr && peer->tier >= 0 && peer->tier != 1) {
            ++links.at(peer->tier > 1 ? 1 : 0);
        }
    }
    painter.setFont(annotationFont(view, QFont::DemiBold));
    const QRectF rect = view.toPixels(leaf->rect);
    for (const bool isUp : {false, true}) {
        const QString text = isUp ? countOf(links.at(1), Noun::Uplink)
                                  : Words::tr("%1 to servers").arg(countOf(links.at(0), Noun::Link));
        QRectF plate = QFontMetricsF(painter.font()).boundingRect(text).adjusted(-5, -1, 5, 1);
        plate.moveTopLeft(
            {rect.center().x() + 14, isUp ? rect.top() - plate.height() - 30 * view.magnification : rect.bottom() + 2});
        if (links.at(isUp ? 1 : 0) > 0) {
            paintPlate(painter, plate, text, theme().accent);
        }
    }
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
                  const Appearance& appearance, const View& given, const Amendments& amendments) {
    View view = given;
    view.showsRails = appearance.colourBy != ColourBy::Load && appearance.colourBy != ColourBy::Tenant;
    painter.setRenderHint(QPainter::Antialiasing);
    const Selection& selection = appearance.selection;
    const std::vector<NoteBox> notes = amendments.notesOver(diagram);
    LabelSpace space;
    paintBlocks(painter, diagram, view);
    paintRegions(painter, notes, selection, view);
    paintWires(painter, diagram, annotations, appearance, view, amendments.wires);
    paintWires(painter, amendments.drawn, {}, {.colourBy = appearance.colourBy}, view, {});
    paintTiles(painter, diagram, selection, view, space);
    paintNodes(painter, diagram, selection, view, amendments.devices);
    paintNodes(painter, amendments.drawn, selection, view, {});
    if (appearance.colourBy == ColourBy::Tenant) {
        paintHoldings(painter, holdingsOfTenants(diagram.design), diagram, view);
    }
    paintNotes(painter, notes, selection, view, space);
    if (appearance.showsCut()) {
        paintCut(painter, annotations, view);
        space.claim(cutLabelRect(annotations, view));
    }
    if (!appearance.wireLoads.empty()) {
        // A run's callout stands where the top tier's name would.
        space.claim(view.toPixels(QRectF(diagram.bounds.topLeft(), QSizeF(diagram.bounds.width(), 0)))
                        .adjusted(-40, -60, 0, -14));
    }
    paintTierLabels(painter, annotations, view, space);
    if (!appearance.underServersIsTaken) {
        paintCaptions(painter, diagram, view, space);
    }
    paintBundleLabels(painter, diagram, view, space);
    if (selection.devices.size() == 1 && appearance.colourBy != ColourBy::Load) {
        paintDownAndUp(painter, diagram, *selection.devices.begin(), view);
    }
}

void paintShapes(QPainter& painter, const Diagram& diagram, const View& view) {
    painter.setRenderHint(QPainter::Antialiasing);
    View wordless = view;
    wordless.hasWords = false;
    LabelSpace space;
    space.claim(view.viewport);
    paintBlocks(painter, diagram, wordless);
    paintWires(painter, diagram, {}, {}, wordless, {});
    paintTiles(painter, diagram, {}, wordless, space);
    paintNodes(painter, diagram, {}, wordless, {});
}

} // namespace railyard
