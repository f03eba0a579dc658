#include "ui/lessons/lesson_list.h"

#include "core/io/files.h"
#include "core/lessons/handout.h"
#include "core/lessons/lesson_play.h"
#include "ui/lessons/marks_dialog.h"
#include "ui/lessons/progress.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"
#include "ui/web/web_pages.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <QTableWidget>
#include <QVBoxLayout>

namespace railyard {

LessonList::LessonList(QWidget* parent)
    : QDialog(parent),
      caption_(makeWrappingLabel(
          tr("Each lesson takes about five minutes, in a window of its own. Your design is left as it is."),
          "caption")) {
    setWindowTitle(tr("Lessons"));
    caption_->setAccessibleName(tr("About the lessons"));
    QTableWidget* table = makeTable(tr("Lessons"));
    std::vector<std::vector<std::string>> rows = {{"", tr("Lesson").toStdString(), tr("You will").toStdString(), ""}};
    int firstUndone = -1;
    for (const Lesson& lesson : shippedLessons()) {
        const LessonProgress progress = progressIn(lesson);
        const QString begun =
            progress.step > 0 ? tr("step %1 of %2").arg(progress.step + 1).arg(lesson.steps.size()) : QString();
        firstUndone = firstUndone < 0 && !progress.isDone ? static_cast<int>(rows.size()) - 1 : firstUndone;
        rows.push_back({std::to_string(rows.size()), lesson.title, lesson.summary,
                        (progress.isDone ? tr("✓ done") : begun).toStdString()});
    }

    fillTable(*table, rows, {0});
    for (const int column : {0, 1, 3}) {
        table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    }
    table->verticalHeader()->setDefaultSectionSize(32);
    table->selectRow(std::max(0, firstUndone));
    auto* buttons = new QDialogButtonBox;
    QPushButton* own = buttons->addButton(tr("Open a lesson file…"), QDialogButtonBox::ResetRole);
    auto* teaching = new QMenu(this);
    const auto addFor = [&](const QString& text, void (LessonList::*act)(const Lesson&)) {
        QMenu* menu = teaching->addMenu(text);
        menu->addAction(tr("The selected lesson…"), this,
                        [this, table, act] { (this->*act)(shippedLessons().at(std::max(0, table->currentRow()))); });
        menu->addAction(tr("A lesson file…"), this, [this, act] { withFile(askForFile(), act); });
    };
    addFor(tr("Export for a browser"), &LessonList::exportPage);
    teaching->addAction(tr("Write the students' copy of an assignment…"), this,
                        [this] { withFile(askForFile(), &LessonList::writeHandout); });
    addFor(tr("Mark hand-ins"), &LessonList::markHandIns);
    buttons->addButton(tr("For teachers"), QDialogButtonBox::ResetRole)->setMenu(teaching);
    buttons->addButton(tr("Close"), QDialogButtonBox::RejectRole);
    QPushButton* start = buttons->addButton(tr("Start"), QDialogButtonBox::AcceptRole);
    start->setAccessibleName(start->text());

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 20, 20, 16);
    layout->setSpacing(10);
    for (QWidget* row : std::initializer_list<QWidget*>{table, caption_, buttons}) {
        layout->addWidget(row);
    }
    resize(QSize(1060, 660).boundedTo(screen()->availableSize() * 0.92));
    start->setDefault(true);
    const auto chooseRow = [this, table] { choose(shippedLessons().at(std::max(0, table->currentRow()))); };
    connect(buttons, &QDialogButtonBox::accepted, this, chooseRow);
    connect(table, &QTableWidget::doubleClicked, this, chooseRow);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(own, &QPushButton::clicked, this, [this] { openFile(askForFile()); });
    connect(&checking_, &BackgroundTask::failed, this, [this](const QString& message) {
        caption_->setText(asSentence(message));
        setTone(*caption_, "error");
    });
}

QString LessonList::askForFile() {
    return QFileDialog::getOpenFileName(this, tr("Open a lesson"), {}, tr("Lessons (*.yaml *.yml);;All files (*)"));
}

void LessonList::write(const Lesson& lesson, const QString& ending, const Writer& writer) {
    const QString path = QFileDialog::getSaveFileName(this, {}, QFileInfo(toQt(lesson.id)).completeBaseName() + ending);
    const std::vector<SourceFile> sources = {{lesson.id}};
    caption_->setText(path.isEmpty() ? QString() : tr("Writing the file…"));
    if (!path.isEmpty()) {
        checking_.start(
            [writer, sources, file = toPath(path)](const Context& context) {
                return within(file.string(), [&] {
                    return writeFileAtomically(
                        file, [&](std::ostream& out) { writer(out, context); }, sources);
                });
            },
            [this, path](const std::string&) { caption_->setText(tr("Wrote %1.").arg(path)); });
    }
}

void LessonList::exportPage(const Lesson& lesson) {
    write(lesson, ".html", [lesson, shade = theme().shade](std::ostream& out, const Context& context) {
        const DrawingStyle style(shade);
        writeLessonPage(out, lesson, context);
    });
}

void LessonList::writeHandout(const Lesson& lesson) {
    write(lesson, "-handout.yaml", [file = lesson.id](std::ostream& out, const Context&) { out << handoutOf(file); });
}

void LessonList::markHandIns(const Lesson& lesson) {
    caption_->clear();
    const QStringList files =
        QFileDialog::getOpenFileNames(this, tr("Open the hand-ins"), {}, tr("Hand-ins (*.hand-in);;All files (*)"));
    if (!files.isEmpty()) {
        auto* dialog = new MarksDialog(lesson, files, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    }
}

void LessonList::openFile(const QString& path) {
    withFile(path, &LessonList::choose);
}

void LessonList::withFile(const QString& path, void (LessonList::*act)(const Lesson&)) {
    if (path.isEmpty()) {
        return;
    }
    caption_->setText(tr("Checking the lesson…"));
    setTone(*caption_, "");
    checking_.start(
        [file = toPath(path)](const Context& context) {
            Lesson lesson = findLesson(file);
            within(file.string(), [&] { checkLesson(lesson, context); });
            return lesson;
        },
        [this, act](const Lesson& lesson) { (this->*act)(lesson); });
}

void LessonList::choose(const Lesson& lesson) {
    accept();
    Q_EMIT chosen(lesson);
}

} // namespace railyard
