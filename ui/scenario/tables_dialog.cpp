#include "ui/scenario/tables_dialog.h"

#include "ui/report/run_report.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QTabWidget>
#include <QTableWidget>
#include <QVBoxLayout>

namespace railyard {

TablesDialog::TablesDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(&document), tabs_(new QTabWidget) {
    setWindowTitle(tr("Tables of the run"));
    tabs_->setAccessibleName(windowTitle());
    tabs_->setDocumentMode(true);
    tabs_->tabBar()->setDrawBase(false);
    tabs_->tabBar()->setExpanding(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* copy = buttons->addButton(tr("Copy the table"), QDialogButtonBox::ResetRole);
    connect(
        buttons->addButton(tr("Save as a report…"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this, [this] {
            const std::shared_ptr<const Report> report = report_;
            const QString path =
                QFileDialog::getSaveFileName(this, tr("Save as a report"), "report.pdf", tr("Reports (*.pdf *.html)"));
            try {
                if (!path.isEmpty()) {
                    saveRunReport(toPath(path), *report, report->title);
                }
            } catch (const Error& error) {
                Q_EMIT document_->refused(asSentence(error.what()));
            }
        });
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(tabs_, 1);
    layout->addWidget(buttons);
    resize(940, 280);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(copy, &QPushButton::clicked, this, [this] {
        if (tabs_->currentIndex() >= 0) {
            copyRows(report_->tables[tabs_->currentIndex()].rows);
        }
    });
}

void TablesDialog::present(std::shared_ptr<const Report> report) {
    const int current = tabs_->currentIndex();
    while (tabs_->count() > 0) {
        delete tabs_->widget(0);
    }
    report_ = std::move(report);
    for (const ReportTable& own : report_->tables) {
        QTableWidget* table = makeTable(toQt(own.title));
        tabs_->addTab(table, asPlainLabel(toQt(own.title)));
        fillTable(*table, own.rows);
        // Sentences wrap, and short cells take only the room that they need.
        table->setWordWrap(true);
        table->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
        const auto isLong = [&](int column) {
            return std::ranges::any_of(own.rows, [&](const auto& row) { return row[column].size() > 36; });
        };
        bool hasSentences = false;
        for (int column = 0; column < table->columnCount(); ++column) {
            hasSentences = hasSentences || isLong(column);
        }
        for (int column = 0; hasSentences && column < table->columnCount(); ++column) {
            table->horizontalHeader()->setSectionResizeMode(column, isLong(column) ? QHeaderView::Stretch
                                                                                   : QHeaderView::ResizeToContents);
        }
        connect(table, &QTableWidget::currentCellChanged, this, [this, &own](int row) {
            Selection selection;
            for (const LinkId link : row >= 0 && row < std::ssize(own.links) ? own.links[row] : std::vector<LinkId>()) {
                if (document_->design().links().find(link) != nullptr) {
                    selection.links.insert(link);
                }
            }
            if (!selection.empty()) {
                document_->select(selection);
            }
        });
    }
    tabs_->setCurrentIndex(current);
}

} // namespace railyard
