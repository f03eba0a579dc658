#include "ui/widgets/widgets.h"

#include "core/io/csv_table.h"
#include "ui/theme/text.h"

#include <QAbstractItemView>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLayout>
#include <QMenu>
#include <QScrollArea>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QTableWidget>

#include <memory>
#include <sstream>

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

QToolButton* makeMenuButton(QMenu* menu) {
    QToolButton* button = makeButton(menu->title(), "menu");
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QScrollArea* makeScrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

QComboBox* makeCombo(const QString& name, const QStringList& items) {
    auto* combo = new QComboBox;
    combo->setAccessibleName(name);
    combo->setToolTip(name);
    // The default delegate ignores the style sheet.
    combo->setItemDelegate(new QStyledItemDelegate(combo));
    combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    combo->view()->setTextElideMode(Qt::ElideNone);
    combo->setMaxVisibleItems(24);
    combo->addItems(items);
    return combo;
}

QSpinBox* makeCount(int least, int most, int value, const QString& wordsForLeast) {
    auto* spin = new QSpinBox;
    spin->setRange(least, most);
    spin->setValue(value);
    spin->setSpecialValueText(wordsForLeast);
    return spin;
}

QTableWidget* makeTable(const QString& name) {
    auto* table = new QTableWidget;
    table->setAccessibleName(name);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->verticalHeader()->hide();
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table->horizontalHeader()->setSectionsClickable(false);
    table->horizontalHeader()->setHighlightSections(false);
    return table;
}

void fillTable(QTableWidget& table, const std::vector<std::vector<std::string>>& rows,
               const std::set<int>& numberColumns) {
    table.clear();
    table.setColumnCount(static_cast<int>(rows.front().size()));
    table.setRowCount(static_cast<int>(rows.size()) - 1);
    for (int row = 0; row < std::ssize(rows); ++row) {
        for (int column = 0; column < table.columnCount(); ++column) {
            auto* cell = new QTableWidgetItem(QString::fromStdString(rows[row][column]));
            cell->setTextAlignment(Qt::AlignVCenter |
                                   (numberColumns.contains(column) ? Qt::AlignRight : Qt::AlignLeft));
            if (row == 0) {
                table.setHorizontalHeaderItem(column, cell);
            } else {
                table.setItem(row - 1, column, cell);
            }
        }
    }
    // An equal share of the width would cut a long title off, and what it leaves would cut the numbers off.
    QHeaderView& header = *table.horizontalHeader();
    std::set<int> fitted;
    for (int column = 0; column < table.columnCount(); ++column) {
        if (header.sectionSizeHint(column) * table.columnCount() > 0.85 * table.window()->width()) {
            fitted.insert(column);
            fitted.insert(numberColumns.begin(), numberColumns.end());
        }
    }
    for (const int column : fitted) {
        if (column < table.columnCount()) {
            header.setSectionResizeMode(column, QHeaderView::ResizeToContents);
        }
    }
}

void setTone(QLabel& label, const char* tone) {
    if (label.property("tone").toString() != tone) {
        label.setProperty("tone", tone);
        label.style()->unpolish(&label);
        label.style()->polish(&label);
    }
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

void copyRows(const std::vector<std::vector<std::string>>& rows) {
    std::ostringstream text;
    for (const CsvRow& row : rows) {
        writeCsvRow(text, row);
    }
    QGuiApplication::clipboard()->setText(toQt(text.str()));
}

} // namespace railyard
