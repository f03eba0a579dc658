// The last page of a lesson: its recap, what is left undone, and the hand-in.
#include "core/io/files.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/theme/text.h"
#include "ui/widgets/glossary_label.h"
#include "ui/widgets/widgets.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QInputDialog>
#include <QProgressBar>
#include <QPushButton>

namespace railyard {

void LessonPanel::showRecap() {
    isAtRecap_ = true;
    staging_.cancel();
    keepWork();
    text_->setWords({});
    undone_.reset();
    presentRecap();
    wording_.start(
        [lesson = lesson_, store = store_, work = work_](const Context& context) {
            return std::pair(recapOf(*lesson, *store, context), stepsToDo(*lesson, work, *store, context));
        },
        [this](const std::pair<std::vector<std::string>, std::vector<int>>& found) {
            text_->setWords(toQt(found.first).join("\n\n"));
            undone_ = found.second;
            presentTally();
        });
}

void LessonPanel::presentTally() {
    if (!undone_) {
        return;
    }
    QStringList undone;
    for (const int step : *undone_) {
        undone += QString::number(step + 1);
    }
    int questions = 0;
    int right = 0;
    for (int index = 0; index < std::ssize(lesson_->steps); ++index) {
        const LessonStep& step = lesson_->steps[index];
        const auto work = work_.steps.find(index);
        questions += step.question ? 1 : 0;
        right += step.question && work != work_.steps.end() && work->second.choice == step.question->answer ? 1 : 0;
    }
    QString tally = undone.isEmpty() ? tr("You have been through every step.")
                                     : tr("These steps are still to do: %1.").arg(undone.join(", "));
    if (questions > 0 && !lesson_->isAssignment) {
        tally += " " + tr("You were right in %1 of %2.").arg(right).arg(toQt(counted(questions, "question")));
    }
    QLabel* label = makeWrappingLabel(tally, "strong");
    label->setAccessibleName(tr("Tally"));
    setTone(*label, undone.isEmpty() ? "good" : "warning");
    challenge_->insertWidget(0, label);
}

void LessonPanel::presentRecap() {
    place_->setText(tr("The end"));
    title_->setText(lesson_->isAssignment ? tr("Hand in") : tr("Recap"));
    back_->setEnabled(true);
    next_->setText(lesson_->folder.empty() ? tr("Next lesson") : tr("All lessons"));
    clearLayout(*watch_);
    clearLayout(*challenge_);
    presentTally();
    auto* save = new QPushButton(tr("Hand in…"));
    save->setToolTip(tr("Save your answers and designs as one file, for your teacher"));
    connect(save, &QPushButton::clicked, this, &LessonPanel::askToHandIn);
    challenge_->addWidget(save, 0, Qt::AlignLeft);
}

void LessonPanel::askToHandIn() {
    const QString student =
        QInputDialog::getText(this, tr("Hand in"), tr("Your name"), QLineEdit::Normal, toQt(work_.student)).trimmed();
    const QString path = student.isEmpty()
                             ? QString()
                             : QFileDialog::getSaveFileName(this, tr("Save the hand-in"), student + ".hand-in",
                                                            tr("Hand-ins (*.hand-in)"));
    if (!path.isEmpty()) {
        handIn(student, path);
    }
}

void LessonPanel::handIn(const QString& student, const QString& path) {
    work_.student = student.toStdString();
    keepWork();
    presentRecap();
    QLabel* outcome = makeWrappingLabel(tr("Give %1 to your teacher.").arg(QDir::toNativeSeparators(path)));
    try {
        within(path.toStdString(),
               [&] { writeFileAtomically(toPath(path), [&](std::ostream& out) { out << writeHandIn(work_); }); });
    } catch (const Error& error) {
        outcome->setText(asSentence(error.what()));
        setTone(*outcome, "error");
    }
    challenge_->addWidget(outcome);
}

} // namespace railyard
