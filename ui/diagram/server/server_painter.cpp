#include "ui/diagram/server/server_painter.h"

#include "ui/diagram/paint/node_painter.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace railyard {
namespace {

std::optional<double> busierOf(const std::vector<InsideLoads::OutAndIn>& pairs, int index) {
    return index < std::ssize(pairs) ? std::optional<double>(std::ranges::max(pairs[index])) : std::nullopt;
}

double loadOf(const ServerLane& lane, const InsideLoads& loads) {
    switch (lane.kind) {
    case ServerLane::Cable:
        return busierOf(loads.links, lane.index).value_or(0);
    case ServerLane::Slot:
        return busierOf(lane.index < std::ssize(loads.slotPcie) ? loads.slotPcie : loads.links, lane.index).value_or(0);
    case ServerLane::Uplink:
        return loads.uplinks.contains(lane.index) ? std::ranges::max(loads.uplinks.at(lane.index)) : 0;
    case ServerLane::Memory:
        return loads.memory;
    case ServerLane::ScaleUp:
        return busierOf(loads.nvlink, lane.index).value_or(0);
    default:
        return busierOf(loads.gpuPcie, lane.index).value_or(0);
    }
}

QColor colourOf(const ServerPiece& piece) {
    switch (piece.kind) {
    case ServerPiece::Gpu:
    case ServerPiece::ScaleUp:
        return theme().gpu;
    case ServerPiece::Cpu:
    case ServerPiece::Memory:
        return theme().accent;
    default:
        return theme().rail(piece.rail);
    }
}

void paintPiece(QPainter& painter, const ServerPiece& piece, std::optional<double> load, const View& view) {
    const QRectF rect = view.toPixels(piece.rect);
    const double radius = view.between(7, 2, 10);
    if (piece.kind != ServerPiece::FarEnd) {
        const bool isFilled = piece.kind == ServerPiece::Gpu || piece.kind == ServerPiece::Memory;
        painter.setPen(Qt::NoPen);
        painter.setBrush(piece.isEmpty ? theme().panel : theme().card);
        painter.drawRoundedRect(rect, radius, radius);
        painter.setPen(QPen(colourOf(piece), 1.4, piece.isEmpty ? Qt::DashLine : Qt::SolidLine));
        painter.setBrush(faded(colourOf(piece), isFilled ? 0.22 : 0));
        painter.drawRoundedRect(rect, radius, radius);
    }
    QStringList details = piece.details;
    if (load) {
        const QString share = toQt(formatPercent(*load));
        details = {details.value(0) + " · " + share, Words::tr("%1 busy").arg(share), share};
    }
    const double margin = rect.width() > 30 ? 3 : 0;
    QRectF room = rect.adjusted(margin, rect.height() * 0.1, -margin, -rect.height() * 0.1);
    if (piece.kind == ServerPiece::FarEnd) {
        // It has no frame, so in a small window its two lines may reach into the margin above.
        room.setTop(std::min(room.top(), room.bottom() - 24));
    }
    const double half = details.isEmpty() ? 0 : room.height() / 2;
    painter.setPen(theme().text);
    drawFitted(painter, room.adjusted(0, 0, 0, -half), piece.titles, qRound(view.between(15, 11, 18)));
    painter.setPen(load || piece.kind == ServerPiece::Gpu ? theme().text : theme().muted);
    drawFitted(painter, room.adjusted(0, half, 0, 0), details, qRound(view.between(13, 10, 15)));
}

} // namespace

std::optional<double> loadOf(const ServerPiece& piece, const InsideLoads& loads) {
    switch (piece.kind) {
    case ServerPiece::Nic:
        return piece.isEmpty ? std::nullopt : busierOf(loads.links, piece.index);
    case ServerPiece::Memory:
        return loads.gpuPcie.empty() ? std::nullopt : std::optional<double>(loads.memory);
    case ServerPiece::ScaleUp: {
        std::optional<double> busiest;
        for (int gpu = 0; gpu < std::ssize(loads.nvlink); ++gpu) {
            busiest = std::max(busiest, busierOf(loads.nvlink, gpu));
        }
        return busiest;
    }
    default:
        return std::nullopt;
    }
}

void paintServer(QPainter& painter, const ServerDiagram& diagram, const std::optional<InsideLoads>& loads,
                 const View& view) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().border, 1.5));
    painter.setBrush(theme().panel);
    painter.drawRoundedRect(view.toPixels(diagram.chassis), 14, 14);
    for (const ServerLane& lane : diagram.lanes) {
        const bool isScaleUp = lane.kind == ServerLane::ScaleUp;
        const QColor idle = isScaleUp ? theme().gpu : theme().rail(lane.rail);
        const double width = isScaleUp && lane.points.size() > 2 ? 1.2 : (isScaleUp ? 6 : 3);
        painter.setPen(QPen(loads ? theme().load(loadOf(lane, *loads)) : idle, view.thickness(width, 1, 8),
                            Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
        painter.drawPolyline(view.toPixels(lane.points));
    }
    for (const ServerPiece& piece : diagram.pieces) {
        const bool isUnplugged =
            piece.kind == ServerPiece::Nic && diagram.find(ServerPiece::FarEnd, piece.index) == nullptr;
        paintPiece(painter, piece, loads && !isUnplugged ? loadOf(piece, *loads) : std::nullopt, view);
    }
}

} // namespace railyard
