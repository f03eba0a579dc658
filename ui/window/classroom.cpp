#include "ui/window/classroom.h"

#include "ui/stages/steps_view.h"
#include "ui/theme/text.h"
#include "ui/window/colouring.h"

#include <QShortcut>

namespace railyard {

Classroom::Classroom(Workspace& workspace)
    : MainWindow(workspace),
      lesson_(new LessonPanel(workspace.document, [&panel = *panels().scenario] { return panel.scenario(); })) {
    panels().addBeside(lesson_);
    panels().changeMode([](WindowMode& mode) {
        mode.lessonAids.emplace();
        mode.hasWorkload = false;
    });
    for (const auto& [key, way] : {std::pair(Qt::Key_PageDown, 1), {Qt::Key_PageUp, -1}}) {
        auto* shortcut = new QShortcut(key, this, this, [this, own = way] { presenter().click(own); });
        connect(&presenter(), &Presenter::toggled, shortcut,
                [shortcut](bool presenting) { shortcut->setEnabled(!presenting); });
    }
    connect(&document(), &Document::replaced, this, [this] { document().lock({}); });
    connect(lesson_, &LessonPanel::staged, this, &Classroom::stage);
    connect(lesson_, &LessonPanel::listRequested, this, [this] { showLessons(); });
    connect(lesson_, &LessonPanel::presentingToggled, presenter().action(), &QAction::trigger);
    connect(&presenter(), &Presenter::toggled, lesson_, &LessonPanel::setLarge);
    connect(panels().scenario, &ScenarioPanel::workloadChanged, lesson_, &LessonPanel::refresh);
    connect(&playback(), &Playback::replayChanged, this, &Classroom::playIfStaged, Qt::QueuedConnection);
}

MainWindow& Classroom::openLesson(const Lesson& lesson) {
    playback().stop();
    files().showScratch({}, toQt(lesson.title));
    lesson_->start(lesson);
    show();
    raise();
    activateWindow();
    return *this;
}

void Classroom::stage(const LessonPanel::Staging& staging) {
    Panels& own = panels();
    const bool runs = staging.scenario.has_value();
    playback().stop();
    if (staging.design) {
        files().showScratch(*staging.design, toQt(lesson_->lesson().title));
    }
    document().lock(staging.step.letsChange("design") ? QString() : tr("In this step the design stays as it is."));
    own.scenario->lockAllBut(staging.step.mayChange);
    if (runs) {
        own.scenario->showScenario(*staging.scenario);
    }
    document().showNetwork(staging.step.network.value_or(NetworkRole::Gpu));
    document().select({.devices = {staging.highlight.devices.begin(), staging.highlight.devices.end()}});
    own.scenario->setLimitShown(staging.highlight.limit && runs);
    own.colouring->choose(staging.highlight.cut ? ColourBy::Cut : ColourBy::Rail);
    canvas().setCutWanted(staging.highlight.cut || staging.step.panels.contains(LessonAid::Figures));
    own.changeMode([&](WindowMode& mode) {
        mode.lessonAids = staging.step.panels;
        mode.hasWorkload = runs;
    });
    own.showEditor(true);
    own.stages->showStage(staging.step.view == LessonView::Steps && !runs ? "fabric"
                                                                          : lessonViews.of(staging.step.view));
    findChild<StepsView*>()->refresh();
    canvas().fitAll();
    if (!staging.step.task && staging.step.view != LessonView::Steps) {
        lesson_->setFocus();
    }
    playIfStaged();
}

void Classroom::playIfStaged() {
    // Counters open at their end, but a lesson plays them from the start.
    if (playback().replay() && playback().replay()->report->opensAt > 0 && !playback().isPlaying()) {
        playback().stop();
    }
    if (panels().mode().hasWorkload && isVisible() && panels().stages->stage().id != "steps" && playback().replay() &&
        !playback().isShowing()) {
        playback().togglePlaying();
    }
}

void Classroom::turnPage(int way) {
    way > 0 ? lesson_->advance() : lesson_->goBy(-1);
}

} // namespace railyard
