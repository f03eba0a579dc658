#include "ui/charts/chart_drawing.h"

#include "ui/charts/plot_chart.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QCoreApplication>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QGraphicsTextItem>
#include <QPainter>
#include <QPicture>
#include <QTextDocument>

#include <future>
#include <mutex>

namespace railyard {
namespace {

QPicture recordChart(const Plot& plot, QSizeF size) {
    QGraphicsScene scene(QRectF(QPointF(), size));
    auto* chart = new PlotChart(plot);
    scene.addItem(chart);
    QGraphicsTextItem* heading = scene.addText({}, interfaceFont(11));
    heading->setDefaultTextColor(theme().text);
    heading->setHtml(QString("<div style='font-size: 12px; font-weight: 600'>%1</div><div>%2</div>")
                         .arg(toQt(plot.title).toHtmlEscaped(), chart->legendText()));
    heading->setTextWidth(size.width());
    if (plot.bars.empty()) {
        chart->axes(Qt::Horizontal).front()->setTitleText(toQt(plot.xTitle).toHtmlEscaped());
    }
    chart->setGeometry(scene.sceneRect().adjusted(4, heading->boundingRect().height(), -8, -4));
    chart->layout()->activate();

    QPicture picture;
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    scene.render(&painter, scene.sceneRect(), scene.sceneRect());
    painter.end();
    return picture;
}

} // namespace

std::function<void(QPainter&)> drawChart(const Plot& plot, QSizeF size, const Context& context) {
    const auto record = std::make_shared<std::packaged_task<QPicture()>>([plot, size, style = DrawingStyle::current()] {
        const DrawingStyle asAsked(style.first, style.second);
        return recordChart(plot, size);
    });
    std::future<QPicture> recorded = record->get_future();
    {
        // ThreadSanitizer can follow this lock, but not Qt's. On the main thread, the call is direct and takes it
        // again.
        static std::recursive_mutex handOver;
        const std::scoped_lock given(handOver);
        QMetaObject::invokeMethod(QCoreApplication::instance(), [record] {
            const std::scoped_lock taken(handOver);
            (*record)();
        });
    }
    // An application that is ending draws nothing more, but it does stop the work.
    while (recorded.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        context.throwIfStopped();
    }
    return [picture = recorded.get()](QPainter& painter) {
        // A picture scales itself by the resolution of what it is painted on.
        const double scale = 1.0 * picture.logicalDpiX() / painter.device()->logicalDpiX();
        painter.save();
        painter.scale(scale, scale);
        painter.drawPicture(0, 0, picture);
        painter.restore();
    };
}

} // namespace railyard
