#include "ui/panels/widgets.h"

#include <QAbstractItemView>
#include <QLayout>
#include <QStyledItemDelegate>

namespace railyard {

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* makeWrappingLabel(const QString& text, const char* role) {
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    // One long name must not widen its panel.
    label->setMinimumWidth(40);
    return label;
}

QToolButton* makeButton(const QString& text, const char* role) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setProperty("role", role);
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

QFrame* makeCard() {
    auto* card = new QFrame;
    card->setProperty("role", "card");
    return card;
}

QComboBox* makeCombo(const QString& name, const QStringList& items) {
    auto* combo = new QComboBox;
    combo->setAccessibleName(name);
    combo->setToolTip(name);
    // The default delegate ignores the style sheet.
    combo->setItemDelegate(new QStyledItemDelegate(combo));
    combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    combo->view()->setTextElideMode(Qt::ElideNone);
    combo->addItems(items);
    return combo;
}

void setTextColour(QLabel& label, const QColor& colour) {
    label.setStyleSheet("color: " + colour.name());
}

void clearLayout(QLayout& layout) {
    while (layout.count() > 0) {
        const std::unique_ptr<QLayoutItem> item(layout.takeAt(0));
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

} // namespace railyard
