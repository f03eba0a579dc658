#include "ui/stages/stages.h"

#include "ui/explore/explore_page.h"
#include "ui/scenario/scenario_panel.h"
#include "ui/stages/compare_page.h"
#include "ui/stages/racks_page.h"
#include "ui/stages/server_view.h"
#include "ui/stages/steps_view.h"

#include <QCoreApplication>

namespace railyard {
namespace {

QWidget* makeServerStage(const StageInput& input) {
    return new ServerView(input.document, input.playback, input.canvas.scene().loads(), input.preferences);
}

QWidget* makeCompareStage(const StageInput& input) {
    auto* page = new ComparePage(input.document, input.preferences, [&panel = input.scenario] {
        // The other designs have other servers.
        Scenario scenario = panel.scenario();
        scenario.options.erase("on");
        return scenario;
    });
    QObject::connect(&input.scenario, &ScenarioPanel::workloadChanged, page, &ComparePage::workloadChanged);
    return page;
}

QWidget* makeExploreStage(const StageInput& input) {
    auto* page = new ExplorePage(input.document, [&panel = input.scenario] { return panel.scenario(); });
    QObject::connect(&input.scenario, &ScenarioPanel::workloadChanged, page, &ExplorePage::search);
    return page;
}

QWidget* makeStepsStage(const StageInput& input) {
    auto* view = new StepsView(input.document, input.playback, input.preferences,
                               [&panel = input.scenario] { return panel.scenario(); });
    QObject::connect(&input.scenario, &ScenarioPanel::workloadChanged, view, &StepsView::refresh);
    return view;
}

} // namespace

const std::vector<Stage>& stageTable() {
    static const std::vector<Stage> table = {
        {"fabric", QT_TRANSLATE_NOOP("Stage", "Fabric"),
         [](const StageInput& input) -> QWidget* { return &input.canvas; }},
        {"server", QT_TRANSLATE_NOOP("Stage", "Server"), makeServerStage},
        {"racks", QT_TRANSLATE_NOOP("Stage", "Racks"),
         [](const StageInput& input) -> QWidget* { return new RacksPage(input.document); }, Stage::NoWorkload, "racks"},
        {"compare", QT_TRANSLATE_NOOP("Stage", "Compare"), makeCompareStage, Stage::ControlsOnly, "", "", false},
        {"steps", QT_TRANSLATE_NOOP("Stage", "Steps"), makeStepsStage, Stage::ControlsOnly, "", "steps"},
        {"explore", QT_TRANSLATE_NOOP("Stage", "Explore"), makeExploreStage, Stage::ControlsOnly, "", "", false},
    };
    return table;
}

Stages::Stages(const StageInput& input) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    for (const Stage& own : stageTable()) {
        QAction* action = choices_.addAction(QCoreApplication::translate("Stage", own.title));
        action->setShortcut(QString::number(addWidget(own.make(input)) + 1));
        action->setCheckable(true);
        connect(action, &QAction::triggered, this, [this, &own] { showStage(own.id); });
    }
}

void Stages::showStage(std::string_view id) {
    setCurrentIndex(static_cast<int>(&entryWithId(stageTable(), "stage", id) - stageTable().data()));
    choices().at(currentIndex())->setChecked(true);
    currentWidget()->setFocus();
    Q_EMIT shown();
}

} // namespace railyard
