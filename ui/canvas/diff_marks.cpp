#include "ui/canvas/diff_marks.h"

#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace railyard {
namespace {

QPen penOf(Mismatch change) {
    const std::array colours = {theme().error,   theme().good,   theme().error, theme().good,
                                theme().warning, theme().accent, theme().accent};
    const bool isAbsent = change == Mismatch::Missing || change == Mismatch::MissingDevice;
    const Qt::PenStyle present = change >= Mismatch::Slow ? Qt::DashDotLine : Qt::SolidLine;
    return {colours.at(static_cast<std::size_t>(change)), 3, isAbsent ? Qt::DashLine : present, Qt::RoundCap,
            Qt::RoundJoin};
}

} // namespace

DiffMarks::DiffMarks(Canvas& canvas) : QWidget(&canvas), canvas_(&canvas) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setAccessibleName(Words::tr("Differences on the canvas"));
    setGeometry(canvas.rect());
    canvas.installEventFilter(this);
    lower();
}

void DiffMarks::present(std::vector<Difference> differences) {
    differences_ = std::move(differences);
    setVisible(!differences_.empty());
    update();
}

bool DiffMarks::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        setGeometry(canvas_->rect());
    }
    return false;
}

void DiffMarks::paintMark(QPainter& painter, const Difference& difference) const {
    const Diagram& diagram = canvas_->scene().diagram();
    const View& view = canvas_->view();
    QPen pen = penOf(difference.change);
    if (const Link* link = difference.link ? diagram.design.links().find(*difference.link) : nullptr;
        link != nullptr && diagram.places.find(link->id) != nullptr) {
        // Where a moved link should have been is dotted.
        painter.setPen(difference.change == Mismatch::Moved ? QPen(pen.color(), 2, Qt::DotLine) : pen);
        painter.drawPolyline(view.toPixels(diagram.pathOf(link->id, link->a.device)));
    }

    std::vector<QRectF> ends;
    for (const DeviceId id : difference.devices) {
        if (const Node* node = diagram.find(id)) {
            ends.push_back(view.toPixels(node->rect));
        }
    }

    painter.setPen(pen);
    std::ranges::sort(ends, {}, &QRectF::top);
    if (ends.size() == 2) {
        painter.drawPolyline(
            curveBetween({ends[0].center().x(), ends[0].bottom()}, {ends[1].center().x(), ends[1].top()}));
    } else if (ends.size() == 1) {
        painter.drawRoundedRect(ends.front().adjusted(-3, -3, 3, 3), 6, 6);
    }
}

void DiffMarks::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), faded(theme().canvas, 0.55));
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Difference& difference : differences_) {
        paintMark(painter, difference);
    }
    painter.fillRect(QRectF(0, height() - 30, 480, 30), theme().canvas);
    painter.setFont(interfaceFont(12));
    QPointF next(16, height() - 15);
    for (const auto& [change, text] : {std::pair(Mismatch::Missing, Words::tr("missing")),
                                       {Mismatch::Extra, Words::tr("extra")},
                                       {Mismatch::Moved, Words::tr("moved")},
                                       {Mismatch::Slow, Words::tr("at another speed")}}) {
        painter.setPen(penOf(change));
        painter.drawLine(next, next + QPointF(30, 0));
        painter.setPen(theme().text);
        painter.drawText(next + QPointF(38, 4), text);
        next.rx() += 56 + painter.fontMetrics().horizontalAdvance(text);
    }
}

} // namespace railyard
