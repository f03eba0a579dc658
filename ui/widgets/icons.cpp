#include "ui/widgets/icons.h"

#include "ui/theme/theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

namespace railyard {
namespace {

class ThemedIcon : public QIconEngine {
public:
    explicit ThemedIcon(QByteArray svg) : svg_(std::move(svg)) {}

    QIconEngine* clone() const override { return new ThemedIcon(svg_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        // The files are drawn for the dark theme.
        QByteArray svg = svg_;
        for (const auto& [dark, colour] : {std::pair("#c5ccd8", theme().text),
                                           {"#96a0b2", theme().muted},
                                           {"#0f1217", theme().canvas},
                                           {"#343d4d", theme().border}}) {
            svg.replace(dark, colour.name().toLatin1());
        }
        painter->save();
        painter->setOpacity(mode == QIcon::Disabled ? 0.35 : 1);
        QSvgRenderer(svg).render(painter, rect);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    QByteArray svg_;
};

} // namespace

QIcon themedIcon(const QString& name) {
    QFile file(":/icons/" + name + ".svg");
    return QIcon(new ThemedIcon(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()));
}

} // namespace railyard
