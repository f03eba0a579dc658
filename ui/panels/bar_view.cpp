#include "ui/panels/bar_view.h"

#include "ui/theme/theme.h"

#include <QPainter>
#include <QWidget>

namespace railyard {

void BarView::present(std::vector<Bar> bars) {
    bars_ = std::move(bars);
    QStringList words;
    for (const Bar& bar : bars_) {
        words.append(bar.name + ": " + bar.text);
    }
    setAccessibleDescription(words.join('\n'));
    update();
}

void BarView::paintEvent(QPaintEvent* /*event*/) {
    constexpr double space = 8;
    if (bars_.empty()) {
        return;
    }
    const double pitch = std::min(30.0, height() / static_cast<double>(bars_.size()));
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(interfaceFont(std::clamp(static_cast<int>(pitch) - 2, 9, 12)));
    const QFontMetricsF type(painter.font());
    double names = 0;
    double texts = 0;
    double most = 1e-300;
    for (const Bar& bar : bars_) {
        names = std::max(names, std::min(width() * 0.42, type.horizontalAdvance(bar.name) + 2));
        texts = std::max(texts, type.horizontalAdvance(bar.text));
        most = std::max(most, bar.value);
    }
    QRectF row(0, (height() - pitch * static_cast<double>(bars_.size())) / 2, width(), pitch);
    for (const Bar& bar : bars_) {
        const double length = std::max(0.0, width() - names - texts - 3 * space) * bar.value / most;
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().rail(bar.colour));
        painter.drawRoundedRect(QRectF(names + space, row.top() + pitch * 0.2, std::max(1.0, length), pitch * 0.6), 2,
                                2);
        painter.setPen(theme().muted);
        painter.drawText(QRectF(0, row.top(), names, pitch), Qt::AlignVCenter | Qt::AlignRight,
                         type.elidedText(bar.name, Qt::ElideRight, names));
        painter.setPen(theme().text);
        painter.drawText(row.adjusted(names + length + 2 * space, 0, 0, 0), Qt::AlignVCenter, bar.text);
        row.translate(0, pitch);
    }
}

} // namespace railyard
