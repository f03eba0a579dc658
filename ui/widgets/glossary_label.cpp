#include "ui/widgets/glossary_label.h"

#include "core/lessons/glossary.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/widgets.h"

#include <QRegularExpression>
#include <QScreen>
#include <QVBoxLayout>

namespace railyard {

GlossaryLabel::GlossaryLabel(const char* role) {
    setProperty("role", role);
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::TextSelectableByMouse);
    setFocusPolicy(Qt::NoFocus);
    connect(this, &QLabel::linkActivated, this, &GlossaryLabel::explain);
}

void GlossaryLabel::setWords(const QString& words) {
    words_ = words;
    const std::string text = words.toStdString();
    const auto escaped = [&](std::size_t from, std::size_t count) {
        return toQt(text.substr(from, count)).toHtmlEscaped();
    };
    QString html;
    std::size_t done = 0;
    for (const Mention& mention : findTerms(text)) {
        html += escaped(done, mention.at - done) +
                QString("<a href='%1' style='color: %2; text-decoration: none'>%3</a>")
                    .arg(toQt(mention.term->id), theme().accent.name(), escaped(mention.at, mention.length));
        done = mention.at + mention.length;
    }

    html += escaped(done, std::string::npos);
    // A word joiner keeps a line from breaking inside Gb/s.
    static const QRegularExpression rate("([bB]/)s");
    setText(html.replace('\n', "<br>").replace(rate, "\\1&#x2060;s"));
}

void GlossaryLabel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        setWords(words_);
    }
    QLabel::changeEvent(event);
}

void GlossaryLabel::explain(const QString& name) {
    const Term& term = termNamed(name.toStdString());
    auto* popup = new QFrame(window(), Qt::Popup);
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setProperty("role", "popup");
    const int pixels = std::max(14, font().pixelSize());
    popup->setStyleSheet(QString("QLabel { font-size: %1px; }").arg(pixels));
    QLabel* meaning = makeWrappingLabel(toQt(term.meaning));
    meaning->setAccessibleName(tr("Meaning"));
    meaning->setFixedWidth(24 * pixels);
    auto* layout = new QVBoxLayout(popup);
    layout->setContentsMargins(16, 12, 16, 14);
    layout->addWidget(makeLabel(toQt(term.id), "strong"));
    layout->addWidget(meaning);
    popup->adjustSize();
    const QRect room = screen()->availableGeometry();
    const QPoint wanted = QCursor::pos() + QPoint(-24, 16);
    popup->move(std::max(room.left(), std::min(wanted.x(), room.right() - popup->width())),
                std::min(wanted.y(), room.bottom() - popup->height()));
    popup->show();
}

} // namespace railyard
