#include "ui/dialogs/diff_dialog.h"

#include "core/io/import/import.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QTableWidget>

namespace railyard {
namespace {

constexpr std::size_t mostDifferencesShown = 2000;

} // namespace

DiffDialog::DiffDialog(Document& document, const QString& path, QWidget* parent)
    : QDialog(parent), document_(&document), summary_(makeWrappingLabel(tr("Reading…"), "strong")),
      table_(makeTable(tr("Differences"))), caption_(makeWrappingLabel({}, "caption")) {
    setWindowTitle(tr("This design against %1").arg(QFileInfo(path).fileName()));
    summary_->setAccessibleName(tr("Summary of differences"));
    table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    auto* buttons = new QDialogButtonBox;
    QPushButton* all = buttons->addButton(tr("Show all"), QDialogButtonBox::ActionRole);
    all->setAccessibleName(all->text());
    QPushButton* assumed = buttons->addButton(tr("What was assumed…"), QDialogButtonBox::ActionRole);
    assumed->hide();
    buttons->addButton(tr("Close"), QDialogButtonBox::RejectRole);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 20, 20, 16);
    layout->setSpacing(10);
    for (QWidget* row : std::initializer_list<QWidget*>{summary_, table_, caption_, buttons}) {
        layout->addWidget(row);
    }
    resize(940, 290);
    connect(all, &QPushButton::clicked, table_, &QTableWidget::selectAll);
    connect(assumed, &QPushButton::clicked, this, [this] {
        QMessageBox box(QMessageBox::NoIcon, tr("Assumed in reading the file"), assumptions_.join("\n\n"),
                        QMessageBox::Close, this);
        box.setTextFormat(Qt::PlainText);
        box.exec();
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(table_, &QTableWidget::itemSelectionChanged, this, &DiffDialog::showParts);
    connect(&document, &Document::fabricChanged, this, &DiffDialog::compare);
    connect(&document, &Document::replaced, this, &QDialog::reject);
    connect(&working_, &BackgroundTask::failed, this, [this](const QString& message) {
        summary_->setText(asSentence(message));
        setTone(*summary_, "error");
    });
    working_.start(
        [path, catalog = document.catalog()](const Context& context) {
            const Imported imported = loadOrImport(toPath(path), catalog.get(), context);
            return std::pair(std::make_shared<const Fabric>(compileFabric(imported.design, context)),
                             imported.allNotes());
        },
        [this, assumed](const std::pair<std::shared_ptr<const Fabric>, std::vector<std::string>>& read) {
            built_ = read.first;
            assumptions_ = toQt(read.second);
            assumed->setVisible(!assumptions_.isEmpty());
            compare();
        });
}

void DiffDialog::compare() {
    if (built_ == nullptr) {
        return;
    }
    working_.start(
        [planned = document_->fabric(), built = built_](const Context& context) {
            return diffWiring(*planned, *built, context);
        },
        [this](WiringDiff diff) {
            table_->clearSelection();
            summary_->setText(toQt(diff.summary()));
            setTone(*summary_, diff.differences.empty() ? "good" : "warning");
            QStringList notes = toQt(diff.notes);
            if (diff.differences.size() > mostDifferencesShown) {
                diff.differences.resize(mostDifferencesShown);
                notes.append(
                    tr("Only the first %L1 are listed; railyard-cli diff lists them all.").arg(mostDifferencesShown));
            }
            if (!diff.differences.empty()) {
                notes.prepend(tr("Click a row to see its parts."));
            }
            caption_->setText(notes.join(' '));
            diff_ = std::move(diff);
            Q_EMIT compared(diff_.differences);
            fillTable(*table_, diff_.table());
            table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
        });
}

void DiffDialog::showParts() {
    const Design& design = document_->design();
    Selection parts;
    for (const QModelIndex& row : table_->selectionModel()->selectedRows()) {
        const Difference& own = diff_.differences.at(row.row());
        if (own.link && design.links().find(*own.link) != nullptr) {
            parts.links.insert(*own.link);
        }
        std::ranges::copy_if(own.link ? std::vector<DeviceId>() : own.devices,
                             std::inserter(parts.devices, parts.devices.end()),
                             [&](DeviceId id) { return design.devices().find(id) != nullptr; });
    }
    if (!parts.links.empty() || !parts.devices.empty()) {
        document_->select(parts);
        Q_EMIT differencesShown();
    }
}

} // namespace railyard
