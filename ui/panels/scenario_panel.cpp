#include "ui/panels/scenario_panel.h"

#include "ui/panels/collective_tab.h"
#include "ui/panels/inference_tab.h"
#include "ui/panels/timeline.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QTabBar>

namespace railyard {

ScenarioPanel::ScenarioPanel(Document& document, Playback& playback, QWidget* parent)
    : QWidget(parent), document_(&document), playback_(&playback), tabs_{new CollectiveTab, new InferenceTab},
      tabBar_(new QTabBar), headline_(makeLabel({}, "strong")), detail_(makeWrappingLabel({}, "caption")),
      notes_(makeWrappingLabel({}, "caption")), timeline_(new Timeline(playback)), summary_(new Chart),
      overTime_(new Chart) {
    tabBar_->setDrawBase(false);
    tabBar_->setExpanding(false);
    tabBar_->setUsesScrollButtons(false);
    headline_->setAccessibleName(tr("Result"));
    detail_->setAccessibleName(tr("Result in words"));
    auto* result = new QVBoxLayout;
    result->setSpacing(0);
    for (QLabel* label : {headline_, detail_}) {
        label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        label->setMinimumWidth(40);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        result->addWidget(label);
    }
    auto* top = new QHBoxLayout;
    top->addWidget(tabBar_, 0, Qt::AlignTop);
    top->addLayout(result, 1);
    auto* charts = new QHBoxLayout;
    charts->setSpacing(12);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 8, 16, 10);
    layout->setSpacing(6);
    layout->addLayout(top);
    for (WorkloadTab* tab : tabs_) {
        tabBar_->addTab(tab->title());
        layout->addWidget(tab);
        connect(tab, &WorkloadTab::changed, this, &ScenarioPanel::rerun);
    }
    layout->addWidget(notes_);
    layout->addWidget(timeline_);
    layout->addLayout(charts, 1);
    for (Chart* chart : {summary_, overTime_}) {
        QSizePolicy policy = chart->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        chart->setSizePolicy(policy);
        charts->addWidget(chart, 1);
    }

    outdated_.setSingleShot(true);
    outdated_.setInterval(80);
    connect(&outdated_, &QTimer::timeout, this, [this] {
        setTextColour(*headline_, theme().muted);
        detail_->setText(tr("out of date; simulating…"));
    });
    connect(&document, &Document::designChanged, this, [this] {
        if (document_->isCompiling()) {
            rerun();
        }
    });
    connect(&document, &Document::fabricChanged, this, &ScenarioPanel::rerun);
    connect(&document, &Document::replaced, this, [this] { presentNothing({}); });
    connect(&running_, &Job::failed, this, [this](const QString& message) { presentNothing(asSentence(message)); });
    connect(tabBar_, &QTabBar::currentChanged, this, &ScenarioPanel::showTab);
    connect(overTime_, &Chart::scrubbed, &playback, &Playback::seek);
    connect(&playback, &Playback::moved, this, [this] {
        overTime_->showCursor(playback_->isShowing() ? std::optional(playback_->progress()) : std::nullopt);
    });
    showTab(0);
}

QList<QAction*> ScenarioPanel::playbackActions() const {
    return timeline_->actions();
}

void ScenarioPanel::showTab(int index) {
    for (WorkloadTab* tab : tabs_) {
        tab->hide();
    }
    tabs_[index]->show();
    presentNothing({});
    rerun();
}

void ScenarioPanel::rerun() {
    running_.cancel();
    if (document_->design().devices().empty()) {
        presentNothing(tr("Add some servers to run a workload."));
        return;
    }
    if (!outdated_.isActive()) {
        outdated_.start();
    }
    if (document_->isCompiling()) {
        return;
    }
    running_.start([run = tabs_[tabBar_->currentIndex()]->prepare(),
                    fabric = document_->fabric()](const std::stop_token& stop) { return run(fabric, stop); },
                   [this](const Outcome& outcome) { present(outcome); });
}

void ScenarioPanel::present(const Outcome& outcome) {
    outdated_.stop();
    headline_->setText(outcome.headline);
    setTextColour(*headline_, theme().text);
    detail_->setText(outcome.detail);
    notes_->setText(outcome.notes.join(' '));
    notes_->setVisible(!outcome.notes.isEmpty());
    summary_->present(outcome.summary);
    overTime_->present(outcome.overTime);
    summary_->show();
    overTime_->show();
    playback_->setReplay(outcome.replay);
}

void ScenarioPanel::presentNothing(const QString& reason) {
    outdated_.stop();
    headline_->setText(reason.isEmpty() ? QString() : tr("Nothing to play"));
    setTextColour(*headline_, document_->design().devices().empty() ? theme().muted : theme().warning);
    detail_->setText(reason);
    for (QWidget* widget : std::initializer_list<QWidget*>{notes_, summary_, overTime_}) {
        widget->hide();
    }
    playback_->setReplay(std::nullopt);
}

} // namespace railyard
