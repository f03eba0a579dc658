#include "ui/panels/span_view.h"

#include "ui/theme/theme.h"

#include <QEvent>
#include <QPainter>
#include <QWidget>

namespace railyard {

void SpanView::present(std::vector<Span> spans, QStringList rows, Ticks ticks, double end) {
    spans_ = std::move(spans);
    rows_ = std::move(rows);
    ticks_ = std::move(ticks);
    end_ = end;
    drawn_ = {};
    update();
}

QRectF SpanView::area() const {
    double names = 0;
    for (const QString& row : rows_) {
        names = std::max(names, QFontMetricsF(interfaceFont(11)).horizontalAdvance(row));
    }
    return QRectF(rect()).adjusted(names + 8, 6, -14, -18);
}

void SpanView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        drawn_ = {};
    }
}

void SpanView::draw() {
    drawn_ = QPixmap(size() * devicePixelRatioF());
    drawn_.setDevicePixelRatio(devicePixelRatioF());
    drawn_.fill(theme().card);
    QPainter painter(&drawn_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(interfaceFont(11));
    painter.setPen(theme().muted);
    const QRectF room = area();
    const double pitch = room.height() / static_cast<double>(std::max<qsizetype>(1, rows_.size()));
    const auto stripOf = [&](int row, double from, double to) {
        return QRectF(room.left() + room.width() * from / end_, std::round(room.top() + pitch * row),
                      room.width() * (to - from) / end_, std::max(1.0, std::floor(pitch * 0.85)));
    };
    const int everyLabel = static_cast<int>(std::ceil(11 / std::max(1.0, pitch)));
    for (int row = 0; row < rows_.size(); ++row) {
        const QRectF strip = stripOf(row, 0, end_);
        painter.fillRect(strip, faded(theme().border, 0.4));
        if (row % everyLabel == 0) {
            painter.drawText(QRectF(0, strip.center().y() - 8, room.left() - 6, 16), Qt::AlignRight | Qt::AlignVCenter,
                             rows_[row]);
        }
    }
    for (const Span& span : spans_) {
        QRectF strip = stripOf(span.row, span.from, span.to);
        // A lone one must be seen however brief it is; among thousands, each takes its true share of a pixel.
        strip.setWidth(std::max(strip.width(), spans_.size() < 50 ? 1.5 : 0));
        painter.fillRect(strip, theme().rail(span.kind));
    }
    for (const auto& [time, label] : ticks_) {
        painter.drawText(QRectF(room.left() + room.width() * time / end_ - 30, room.bottom() + 2, 60, 16),
                         Qt::AlignCenter, label);
    }
}

void SpanView::paintEvent(QPaintEvent* /*event*/) {
    if (drawn_.size() != size() * devicePixelRatioF()) {
        draw();
    }
    QPainter(this).drawPixmap(0, 0, drawn_);
}

} // namespace railyard
