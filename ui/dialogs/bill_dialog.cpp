#include "ui/dialogs/bill_dialog.h"

#include "core/analysis/explanation.h"
#include "core/io/files.h"
#include "core/io/quotes/quotes.h"
#include "core/physical/plan.h"
#include "core/physical/plan_edits.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/button_row.h"
#include "ui/widgets/widgets.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <QTimer>
#include <QVBoxLayout>

namespace railyard {
namespace {

constexpr int priceColumn = 3;

} // namespace

BillDialog::BillDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(&document), total_(makeWrappingLabel({}, "strong")),
      table_(makeTable(tr("Bill of materials"))), caption_(makeWrappingLabel({}, "caption")),
      quoteNotes_(makeWrappingLabel({}, "caption")), currency_(new QLineEdit) {
    setWindowTitle(tr("Bill of materials"));
    total_->setAccessibleName(tr("Total"));
    caption_->setAccessibleName(tr("About the prices"));
    quoteNotes_->setAccessibleName(tr("About the quotes"));
    quoteNotes_->hide();
    table_->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::SelectedClicked |
                            QAbstractItemView::EditKeyPressed | QAbstractItemView::AnyKeyPressed);
    currency_->setAccessibleName(tr("Currency"));
    currency_->setPlaceholderText(tr("Convert: EUR=0.92"));
    currency_->setFixedWidth(160);
    auto* buttons = new ButtonRow;
    buttons->addWidget(currency_);
    buttons->add(tr("Read quotes…"), [this] {
        if (const QString path =
                QFileDialog::getOpenFileName(this, tr("Read quotes"), {}, tr("Sheets (*.csv *.tsv *.txt *.xlsx)"));
            !path.isEmpty()) {
            readQuotesFrom(path);
        }
    });
    buttons->add(tr("Reset the prices"),
                 [this] { change([](Draft& draft) { draft.set(&Settings::prices, std::nullopt); }); });
    buttons->addStretch();
    buttons->add(tr("Export as CSV…"), [this] { Q_EMIT exportRequested("bom"); });
    buttons->add(tr("Export the workbook…"), [this] { Q_EMIT exportRequested("xlsx"); });
    buttons->add(tr("Close"), [this] { reject(); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 20, 20, 16);
    layout->setSpacing(10);
    for (QWidget* row : std::initializer_list<QWidget*>{total_, table_, quoteNotes_, caption_}) {
        layout->addWidget(row);
    }
    layout->addLayout(buttons);
    resize(1060, 620);
    connect(table_, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* cell) {
        const std::string item = shown_->analysis.plan->bill.at(cell->row()).item;
        change([&](Draft& draft) { setPrice(draft, item, parseAmount(cell->text().toStdString()), today()); });
    });
    connect(currency_, &QLineEdit::returnPressed, this, [this] {
        change([&](Draft& draft) {
            convertPrices(draft, currency_->text().toStdString(), today());
            currency_->clear();
        });
    });
    // Filling the table would drop a price that is being typed.
    const auto catchUp = [this] {
        if (shown_ != document_->checked() && !table_->isPersistentEditorOpen(table_->currentItem())) {
            refresh();
        }
    };
    connect(&document, &Document::analysisChanged, this, catchUp);
    connect(table_->itemDelegate(), &QAbstractItemDelegate::closeEditor, this, catchUp, Qt::QueuedConnection);
    refresh();
}

void BillDialog::readQuotesFrom(const QString& path) {
    std::vector<std::string> notes;
    change([&](Draft& draft) {
        const QuoteSheet sheet = readQuotes(readFile(path.toStdString()));
        notes = applyQuotes(draft, shown_->analysis.plan->bill, sheet, today());
    });
    quoteNotes_->setText(toQt(notes).join(' '));
    setTone(*quoteNotes_, notes.size() > 1 ? "warning" : "");
    quoteNotes_->setVisible(!notes.empty());
}

void BillDialog::change(const Document::Editor& editor) {
    quoteNotes_->hide();
    QString refusal;
    const auto listening =
        connect(document_, &Document::refused, this, [&](const QString& reason) { refusal = reason; });
    document_->edit(tr("Change prices"), editor);
    disconnect(listening);
    if (!refusal.isEmpty()) {
        // The cell that is being edited cannot be replaced from within its own signal.
        QTimer::singleShot(0, this, [this, refusal] {
            refresh();
            caption_->setText(refusal);
            setTone(*caption_, "error");
        });
    }
}

void BillDialog::refresh() {
    shown_ = document_->checked();
    const Figure cost = explainPlan(*shown_->fabric, shown_->analysis).front();
    const PriceList& prices = pricesOf(*shown_->fabric->design);
    total_->setText(toQt(cost.title + ": " + cost.value + " · " + cost.caption));
    caption_->setText(
        tr("Prices are in %1, as of %2. Those that are neither entered nor quoted are indicative. "
           "Double-click a unit price to enter your own. Servers and racks are not in the network's cost.")
            .arg(toQt(prices.currency), toQt(prices.date)));
    setTone(*caption_, "");
    const QSignalBlocker quiet(table_);
    const int current = table_->currentRow();
    fillTable(*table_, tabulateBill(shown_->analysis.plan->bill), {2, 3, 4});
    for (int row = 0; row < table_->rowCount(); ++row) {
        for (int column = 0; column < table_->columnCount(); ++column) {
            table_->item(row, column)
                ->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable |
                           (column == priceColumn ? Qt::ItemIsEditable : Qt::NoItemFlags));
        }
        table_->item(row, priceColumn)->setForeground(theme().accent);
    }

    table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setSectionResizeMode(table_->columnCount() - 1, QHeaderView::ResizeToContents);
    table_->verticalHeader()->setDefaultSectionSize(2 * table_->fontMetrics().lineSpacing() + 12);
    table_->setCurrentCell(current, priceColumn);
}

} // namespace railyard
