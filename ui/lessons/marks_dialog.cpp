#include "ui/lessons/marks_dialog.h"

#include "core/lessons/hand_in.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>
#include <QVBoxLayout>

namespace railyard {

MarksDialog::MarksDialog(const Lesson& lesson, const QStringList& files, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Marks for %1").arg(toQt(lesson.title)));
    QTableWidget* table = makeTable(tr("Marks"));
    QLabel* caption = makeWrappingLabel(tr("Checking every design again…"), "caption");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons->addButton(tr("Copy the table"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
            [this] { copyRows(rows_); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    for (QWidget* row : std::initializer_list<QWidget*>{table, caption, buttons}) {
        layout->addWidget(row);
    }
    resize(900, 480);
    connect(&marking_, &BackgroundTask::failed, this, [caption](const QString& message) {
        caption->setText(asSentence(message));
        setTone(*caption, "error");
    });
    std::vector<std::filesystem::path> paths(files.size());
    std::ranges::transform(files, paths.begin(), toPath);
    marking_.start(
        [lesson, paths](const Context& context) { return tabulateMarks(lesson, markClass(lesson, paths, context)); },
        [this, table, caption](std::vector<std::vector<std::string>> rows) {
            rows_ = std::move(rows);
            fillTable(*table, rows_);
            table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
            // The remarks come last, and wrap.
            table->horizontalHeader()->setSectionResizeMode(table->columnCount() - 1, QHeaderView::Fixed);
            table->setColumnWidth(table->columnCount() - 1, 340);
            table->horizontalHeader()->setStretchLastSection(true);
            table->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
            table->setWordWrap(true);
            table->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
            caption->setText(tr("Each design was checked again, as the lesson asks."));
        });
}

} // namespace railyard
