#include "ui/widgets/application_style.h"

#include "ui/theme/theme.h"

#include <QApplication>
#include <QFile>
#include <QIcon>
#include <QPalette>

namespace railyard {
namespace {

QPalette paletteOf(const Theme& colours) {
    QPalette palette(colours.text, colours.card, colours.cardHover, colours.canvas, colours.border, colours.text,
                     colours.text, colours.card, colours.panel);
    palette.setColor(QPalette::AlternateBase, colours.panel);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, colours.accent);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::ToolTipBase, colours.card);
    palette.setColor(QPalette::ToolTipText, colours.text);
    for (const QPalette::ColorRole role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, colours.faint);
    }
    return palette;
}

QString styleSheetOf(const Theme& colours) {
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::map<QString, QColor> tokens = {
        {"canvas", colours.canvas},
        {"panel", colours.panel},
        {"card", colours.card},
        {"hover", colours.cardHover},
        {"border", colours.border},
        {"text", colours.text},
        {"muted", colours.muted},
        {"accent", colours.accent},
        {"error", colours.error},
        {"good", colours.good},
        {"warning", colours.warning},
        {"faint", colours.faint},
        {"outline", colours.shade == Shade::Light ? colours.border : colours.card}};
    for (const auto& [name, colour] : tokens) {
        sheet.replace("@" + name, colour.name());
    }
    return sheet;
}

} // namespace

void applyTheme(QApplication& application) {
    QApplication::setStyle("Fusion");
    QApplication::setPalette(paletteOf(theme()));
    QApplication::setFont(interfaceFont(13));
    QApplication::setWindowIcon(QIcon(":/icons/railyard.svg"));
    application.setStyleSheet(styleSheetOf(theme()));
}

} // namespace railyard
