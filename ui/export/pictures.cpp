#include "ui/export/pictures.h"

#include "core/base/error.h"
#include "ui/diagram/legend.h"
#include "ui/diagram/painter.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QSvgGenerator>

#include <ostream>

namespace railyard {
namespace {

/// Pictures are drawn at twice the screen's size, which lets long names be written in full.
constexpr double naturalScale = 2;
constexpr double largestPngSide = 8000;
constexpr double largestSvgSide = 60000;

class Picture {
public:
    Picture(const Fabric& fabric, double largestSide) : diagram_(buildDiagram(*fabric.design, fabric)) {
        if (diagram_.nodes.empty()) {
            fail("the design is blank, so there is nothing to draw");
        }
        const Analysis analysis = analyse(fabric);
        annotations_ = annotate(diagram_, fabric, analysis);
        figures_ = explainNetwork(fabric, analysis, 0);
        figures_.resize(HopsFigure);
        const QRectF& bounds = diagram_.bounds;
        view_.scale = std::min(naturalScale, largestSide / std::max(bounds.width(), bounds.height()));
        const double unit = view_.magnification = std::clamp(bounds.width() * view_.scale / 1600, naturalScale, 4.0);
        view_.viewport = {0, 0, std::ceil(std::max(bounds.width() * view_.scale + 64 * unit, 1000 * unit)),
                          std::ceil(bounds.height() * view_.scale + 216 * unit)};
        view_.offset = {view_.viewport.center().x() - bounds.center().x() * view_.scale,
                        136 * unit - bounds.top() * view_.scale};
    }

    QSize size() const { return view_.viewport.size().toSize(); }

    void paint(QPaintDevice& device) const {
        QPainter painter(&device);
        painter.fillRect(view_.viewport, theme().canvas);
        paintDiagram(painter, diagram_, annotations_, {}, view_);
        const double unit = view_.magnification;
        paintLegend(painter, diagram_, ColourBy::Rail, view_.viewport.bottomRight() - QPointF(24, 30) * unit, unit);
        painter.scale(unit, unit);
        double left = 32;
        for (const Figure& figure : figures_) {
            const auto write = [&](const std::string& text, double baseline, const QFont& font, const QColor& colour) {
                painter.setFont(font);
                painter.setPen(colour);
                painter.drawText(QPointF(left, baseline), toQt(text));
            };
            write(figure.title, 34, interfaceFont(12), theme().muted);
            write(figure.value, 60, interfaceFont(22, QFont::DemiBold), theme().of(figure.verdict));
            write(figure.caption, 80, interfaceFont(12), theme().muted);
            left += 320;
        }
    }

private:
    Diagram diagram_;
    Annotations annotations_;
    std::vector<Figure> figures_;
    View view_;
};

} // namespace

void writeSvg(std::ostream& out, const Fabric& fabric) {
    const Picture picture(fabric, largestSvgSide);
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(picture.size() / naturalScale);
    generator.setViewBox(QRect(QPoint(), picture.size()));
    generator.setResolution(96);
    generator.setTitle("GPU network");
    generator.setDescription("Drawn by Railyard");
    picture.paint(generator);
    // Without a fallback, a viewer that lacks the font would use a serif one.
    QByteArray svg = buffer.data();
    svg.replace("font-family=\"Inter\"", "font-family=\"Inter, Helvetica, Arial, sans-serif\"");
    out.write(svg.constData(), svg.size());
}

QImage drawThumbnail(const Fabric& fabric, QSize size, const std::stop_token& stop) {
    const Diagram diagram = buildDiagram(*fabric.design, fabric, {}, stop);
    QImage image(size, QImage::Format_RGB32);
    image.fill(theme().canvas);
    if (diagram.bounds.isEmpty()) {
        return image;
    }
    View view{.scale = 0.9 * std::min(size.width() / diagram.bounds.width(), size.height() / diagram.bounds.height()),
              .viewport = image.rect()};
    view.offset = view.viewport.center() - diagram.bounds.center() * view.scale;
    QPainter painter(&image);
    paintShapes(painter, diagram, view);
    return image;
}

void writePng(std::ostream& out, const Fabric& fabric) {
    const Picture picture(fabric, largestPngSide);
    QImage image(picture.size(), QImage::Format_RGB32);
    if (image.isNull()) {
        fail("there is not enough memory for a picture of {} by {} pixels", picture.size().width(),
             picture.size().height());
    }
    picture.paint(image);
    QBuffer buffer;
    if (!image.save(&buffer, "PNG")) {
        fail("the picture could not be encoded");
    }
    out.write(buffer.data().constData(), buffer.size());
}

} // namespace railyard
