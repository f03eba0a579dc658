#include "ui/scenario/scenario_panel.h"

#include "core/scenarios/scenarios.h"
#include "ui/scenario/tables_dialog.h"
#include "ui/scenario/timeline.h"
#include "ui/scenario/workload_tabs.h"
#include "ui/theme/text.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QSpacerItem>
#include <QSplitter>
#include <QTabBar>
#include <QToolButton>

namespace railyard {

ScenarioPanel::ScenarioPanel(Document& document, Playback& playback, Preferences& preferences)
    : document_(&document), playback_(&playback), preferences_(&preferences), tabs_(makeWorkloadTabs(document)),
      tabBar_(new QTabBar), headline_(makeLabel({}, "strong")), detail_(makeWrappingLabel({}, "caption")),
      notes_(makeWrappingLabel({}, "caption")), timeline_(new Timeline(playback)), summary_(new Chart),
      overTime_(new Chart), charts_(new QWidget), pin_(makeButton(tr("Pin"), "foot")),
      limit_(makeButton(tr("Show the limit"), "foot")), busiest_(makeButton(tr("Busiest links"), "foot")),
      next_(makeButton(tr("More charts…"), "foot")) {
    tabBar_->setAccessibleName(tr("Workload"));
    tabBar_->setDrawBase(false);
    tabBar_->setExpanding(false);
    tabBar_->setUsesScrollButtons(false);
    figures_ = makeLabel({}, "strong");
    figures_->setAccessibleName(tr("Figures in large type"));
    figures_->hide();
    headline_->setAccessibleName(tr("Result"));
    detail_->setAccessibleName(tr("Result in words"));
    notes_->setAccessibleName(tr("Notes on the run"));
    auto* result = new QHBoxLayout;
    result->setSpacing(12);
    for (QLabel* label : {headline_, detail_}) {
        label->setMinimumWidth(40);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        result->addWidget(label, label == detail_ ? 1 : 0);
    }
    error_ = makeLabel({}, "caption");
    error_->setAccessibleName(tr("Expected error"));
    result->insertWidget(1, error_);
    detail_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    saved_ = new ScenarioMenu(
        document, [this] { return scenario(); }, this);
    connect(saved_, &ScenarioMenu::chosen, this, &ScenarioPanel::showScenario);
    auto* top = new QHBoxLayout;
    top->addWidget(tabBar_);
    top->addStretch();
    top->addWidget(figures_);
    top->addStretch();
    top->addWidget(savedButton_ = makeMenuButton(saved_));
    auto* charts = new QHBoxLayout(charts_);
    charts->setContentsMargins(0, 0, 0, 0);
    charts->setSpacing(12);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 4, 16, 8);
    layout->setSpacing(6);
    layout->addLayout(top);
    for (WorkloadTab* tab : tabs_) {
        tabBar_->addTab(tab->title());
        layout->addWidget(tab);
        connect(tab, &WorkloadTab::changed, this, &ScenarioPanel::rerun);
        connect(tab, &WorkloadTab::changed, this, &ScenarioPanel::workloadChanged);
    }
    layout->addLayout(result);
    layout->addWidget(notes_);
    layout->addWidget(timeline_);
    layout->addWidget(charts_, 1);
    chartsToggle_ = makeButton(tr("Charts"), "chip");
    chartsToggle_->setCheckable(true);
    timeline_->layout()->addItem(new QSpacerItem(10, 0));
    timeline_->layout()->addWidget(tablesButton_ = makeButton(tr("Tables"), "chip"));
    tablesButton_->setAccessibleName(tablesButton_->text());
    connect(tablesButton_, &QToolButton::clicked, this, &ScenarioPanel::showTables);
    timeline_->layout()->addWidget(chartsToggle_);
    connect(chartsToggle_, &QToolButton::clicked, &preferences,
            [&preferences](bool shown) { preferences.set(Preference::Charts, shown); });
    connect(&preferences, &Preferences::changed, this, &ScenarioPanel::arrange);
    for (Chart* chart : {summary_, overTime_}) {
        QSizePolicy policy = chart->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        chart->setSizePolicy(policy);
        charts->addWidget(chart, 1);
    }

    outdated_.setSingleShot(true);
    outdated_.setInterval(80);
    connect(&outdated_, &QTimer::timeout, this, [this] {
        setTone(*headline_, "muted");
        detail_->setText(tr("out of date; simulating…"));
    });
    connect(&document, &Document::designChanged, this, [this] {
        if (document_->isCompiling()) {
            rerun();
        }
    });
    connect(&document, &Document::fabricChanged, this, [this] {
        if (const std::optional<Scenario> waiting = std::exchange(pending_, std::nullopt)) {
            showScenario(*waiting);
        }
        rerun();
    });
    connect(&document, &Document::replaced, this, [this] {
        presentNothing({});
        const std::vector<Scenario>& saved = document_->design().settings.scenarios;
        pending_ = saved.empty() ? std::nullopt : std::optional(saved.front());
    });
    connect(&running_, &BackgroundTask::failed, this,
            [this](const QString& message) { presentNothing(asSentence(message)); });
    connect(tabBar_, &QTabBar::currentChanged, this, &ScenarioPanel::showTab);
    connect(tabBar_, &QTabBar::currentChanged, this, &ScenarioPanel::workloadChanged);
    connect(&running_, &BackgroundTask::interrupted, this, [this] { presentNothing(tr("The run was stopped.")); });
    running_.keepPartialResults();
    connect(&document, &Document::selectionChanged, this, [this] {
        if (shown_ && shown_->plotOf) {
            showCharts();
        }
    });
    connect(overTime_, &Chart::scrubbed, &playback, &Playback::seek);
    connect(&playback, &Playback::moved, this, [this] {
        overTime_->showCursor(playback_->isShowing() ? std::optional(playback_->progress()) : std::nullopt);
    });
    addChartLinks();
    showTab(0);
}

Scenario ScenarioPanel::scenario() const {
    return tabs_[tabBar_->currentIndex()]->scenario();
}

void ScenarioPanel::setExtent(Extent extent, std::optional<bool> charts) {
    extent_ = extent;
    hasCharts_ = charts;
    arrange();
}

void ScenarioPanel::setLimitShown(bool shown) {
    limit_->setChecked(shown);
}

void ScenarioPanel::showFigures(const QString& figures) {
    figures_->setText(figures);
    figures_->setVisible(!figures.isEmpty());
}

void ScenarioPanel::lockAllBut(const std::optional<std::set<std::string>>& free) {
    tabBar_->setEnabled(!free || free->contains("workload"));
    savedButton_->setEnabled(!free);
    for (WorkloadTab* tab : tabs_) {
        tab->lockAllBut(free);
    }
}

void ScenarioPanel::arrange() {
    for (QWidget* part : std::initializer_list<QWidget*>{tabBar_, savedButton_, tabs_[tabBar_->currentIndex()]}) {
        part->setVisible(extent_ != OnlyResult);
    }
    for (QWidget* part : std::initializer_list<QWidget*>{headline_, error_, detail_, timeline_}) {
        part->setVisible(extent_ != OnlyControls);
    }
    notes_->setVisible(extent_ != OnlyControls && !notes_->text().isEmpty());
    chartsToggle_->setVisible(!hasCharts_);
    chartsToggle_->setChecked(preferences_->has(Preference::Charts));
    charts_->setVisible(extent_ != OnlyControls && hasCharts_.value_or(preferences_->has(Preference::Charts)));
    fitHeight();
}

void ScenarioPanel::fitHeight() {
    // Without charts it has no use for more height.
    layout()->activate();
    const int least = std::max(minimumSizeHint().height(), layout()->totalMinimumHeightForWidth(width()));
    const int most = charts_->isHidden() ? least : QWIDGETSIZE_MAX;
    const int before = maximumHeight();
    if (before == QWIDGETSIZE_MAX && isVisible()) {
        heightWithCharts_ = height();
    }
    setMaximumHeight(most);
    // A splitter keeps the room that it once gave, even above a widget's maximum.
    auto* splitter = qobject_cast<QSplitter*>(parentWidget());
    if (splitter != nullptr && isVisible() && splitter->sizes().back() > 0 &&
        (most != before || splitter->height() - y() > most || height() < least)) {
        const int wanted = charts_->isHidden() ? most : std::max(heightWithCharts_, least);
        splitter->setSizes({std::max(1, splitter->height() - splitter->handleWidth() - wanted), wanted});
    }
}

bool ScenarioPanel::event(QEvent* event) {
    const bool handled = QWidget::event(event);
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize || event->type() == QEvent::Move) {
        // Not while the splitter lays it out.
        QTimer::singleShot(0, this, &ScenarioPanel::fitHeight);
    }
    return handled;
}

void ScenarioPanel::addChartLinks() {
    for (QToolButton* button : {pin_, limit_, busiest_, next_}) {
        button->setAccessibleName(button->text());
    }
    pin_->setToolTip(tr("Keep this run, to compare the next ones with"));

    limit_->setCheckable(true);
    summary_->addToFoot(pin_, Qt::AlignRight);
    summary_->addToFoot(next_, Qt::AlignLeft);
    connect(next_, &QToolButton::clicked, this, &ScenarioPanel::offerCharts);
    overTime_->addToFoot(limit_, Qt::AlignLeft);
    overTime_->addToFoot(busiest_, Qt::AlignRight);
    connect(pin_, &QToolButton::clicked, this, [this] {
        if (pinned_.erase(tabBar_->currentIndex()) == 0) {
            pinned_[tabBar_->currentIndex()] = {
                .headline = shown_->headline, .plots = {shown_->plots.front()}, .time = shown_->time};
        }
        showCharts();
    });

    connect(limit_, &QToolButton::toggled, this, [this](bool shown) {
        limit_->setText(shown ? tr("Hide the limit") : tr("Show the limit"));
        if (shown && limit().links.empty()) {
            document_->select(limit());
        }
        showLimit();
    });
    connect(busiest_, &QToolButton::clicked, this, &ScenarioPanel::showBusiest);
}

Selection ScenarioPanel::limit() const {
    Selection selection;
    for (const LinkIndex link : shown_ ? shown_->bottleneck.links : std::vector<LinkIndex>()) {
        selection.links.insert(shown_->recording->fabric->links[link].id);
    }
    for (const NodeIndex server : shown_ ? shown_->bottleneck.servers : std::vector<NodeIndex>()) {
        selection.devices.insert(shown_->recording->fabric->nodes[server].id);
    }
    return selection;
}

void ScenarioPanel::showLimit() {
    Q_EMIT limitShown(limit_->isChecked() ? limit().links : std::set<LinkId>());
}

void ScenarioPanel::showBusiest() {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const LinkLoad& busy : shown_->busiestLinks) {
        menu->addAction(asPlainLabel(toQt(busy.from + " → " + busy.to + "\t" + formatPercent(busy.load))), this,
                        [this, id = busy.link] {
                            document_->select({.links = {id}});
                            Q_EMIT selectionShown();
                        });
    }
    menu->popup(
        busiest_->mapToGlobal(QPoint(busiest_->width() - menu->sizeHint().width(), -menu->sizeHint().height())));
}

void ScenarioPanel::offerCharts() {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (std::size_t chart = 0; chart < shown_->plots.size(); ++chart) {
        QAction* action = menu->addAction(asPlainLabel(toQt(shown_->plots[chart].title)), this, [this, chart] {
            chart_ = chart;
            showCharts();
        });
        action->setCheckable(true);
        action->setChecked(chart == chart_);
    }
    menu->popup(next_->mapToGlobal(QPoint(0, -menu->sizeHint().height())));
}

void ScenarioPanel::showScenario(const Scenario& scenario) {
    try {
        checkScenario(scenario);
    } catch (const Error& error) {
        Q_EMIT document_->refused(asSentence(error.what()));
        return;
    }
    const auto tab = std::ranges::find_if(tabs_, [&](const WorkloadTab* own) { return own->runs(scenario.workload); });
    Scenario shown = scenario;
    pending_.reset();
    if (document_->isCompiling() && shown.options.erase("on") > 0) {
        pending_ = scenario;
    }
    (*tab)->showScenario(shown);
    tabBar_->setCurrentIndex(static_cast<int>(tab - tabs_.begin()));
}

void ScenarioPanel::compareTransports() {
    Scenario chosen = findOption(workloadKind(scenario().workload).options, "engine") != nullptr
                          ? scenario()
                          : tabs_.front()->scenario();
    chosen.options["engine"] = "packet";
    chosen.options["each-transport"] = "on";
    // The chart of a selection would hide the comparison.
    document_->select({});
    chart_ = 0;
    preferences_->set(Preference::Charts, true);
    showScenario(chosen);
}

void ScenarioPanel::showTables() {
    tables_ = tables_ != nullptr ? tables_ : new TablesDialog(*document_, this);
    tables_->present(shown_);
    tables_->move(window()->mapToGlobal(
        QPoint((window()->width() - tables_->width()) / 2, window()->height() - tables_->height() - 32)));
    tables_->show();
}

void ScenarioPanel::showCharts() {
    if (!shown_) {
        return;
    }
    QStringList notes = toQt(shown_->notes);
    Plot summary = shown_->plots.front();
    const auto found = pinned_.find(tabBar_->currentIndex());
    pin_->setText(found == pinned_.end() ? tr("Pin") : tr("Unpin"));
    if (found != pinned_.end()) {
        const Report& pinned = found->second;
        notes.append(tr("Pinned: %1.").arg(toQt(pinned.headline)));
        if (pinned.time.positive() && pinned.headline != shown_->headline) {
            notes.append(tr("This run takes %1× as long.").arg(toQt(formatNumber(shown_->time / pinned.time, 2))));
        }
        // The curve is in the units of its own axis.
        summary.pinned = pinned.plots[0].xTitle == summary.xTitle ? pinned.plots[0].curve : std::vector<SeriesPoint>();
    }
    notes_->setText(notes.join(' '));
    // A splitter does not ask a wrapping label for its height.
    notes_->setMinimumHeight(0);
    notes_->setMinimumHeight(std::max(0, notes_->heightForWidth(timeline_->width())));
    arrange();

    next_->setVisible(shown_->plots.size() > 1);
    summary_->present(
        plotOfSelection().value_or(chart_ > 0 && chart_ < shown_->plots.size() ? shown_->plots[chart_] : summary));
}

std::optional<Plot> ScenarioPanel::plotOfSelection() const {
    if (!shown_->plotOf) {
        return std::nullopt;
    }
    const auto indicesOf = [this](const auto& ids) {
        std::vector<int> indices(ids.size());
        std::ranges::transform(ids, indices.begin(),
                               [this](auto id) { return shown_->recording->fabric->indexOf(id); });
        std::erase(indices, -1);
        return indices;
    };
    return shown_->plotOf(indicesOf(document_->selection().links), indicesOf(document_->selection().devices));
}

QList<QAction*> ScenarioPanel::playbackActions() const {
    return timeline_->actions();
}

void ScenarioPanel::showTab(int index) {
    for (WorkloadTab* tab : tabs_) {
        tab->hide();
    }
    tabs_[index]->setVisible(extent_ != OnlyResult);
    chart_ = 0;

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
    running_.start(
        [chosen = scenario(), fabric = document_->fabric()](const Context& context) {
            return shareLarge(runScenario({*fabric, chosen, true, context, nullptr, true}));
        },
        [this](std::shared_ptr<const Report> report) { present(std::move(report)); });
}

void ScenarioPanel::present(std::shared_ptr<const Report> report) {
    outdated_.stop();
    shown_ = std::move(report);
    headline_->setText(toQt(shown_->headline));
    setTone(*headline_, "");
    const auto error = std::ranges::find(shown_->figures, "expected-error", &ComparedFigure::id);
    error_->setText(shown_->trust.empty() ? QString() : toQt(error->text).section(' ', 0, 0));
    error_->setToolTip(toQt(shown_->trust));
    detail_->setText(toQt(shown_->detail));
    showCharts();
    showLimit();
    limit_->setVisible(!shown_->bottleneck.links.empty() || !shown_->bottleneck.servers.empty());
    busiest_->setVisible(!shown_->busiestLinks.empty());
    tablesButton_->setVisible(!shown_->tables.empty());
    if (tables_ != nullptr && tables_->isVisible()) {
        tables_->present(shown_);
    }
    overTime_->present(shown_->overTime);
    summary_->show();
    overTime_->show();
    playback_->setReplay(replayOf(shown_));
    if (shown_->opensAt > 0 && isVisible() && !playback_->isShowing()) {
        playback_->seek(shown_->opensAt);
    }
}

void ScenarioPanel::presentNothing(const QString& reason) {
    outdated_.stop();
    headline_->setText(reason.isEmpty() ? QString() : tr("Nothing to play"));
    setTone(*headline_, document_->design().devices().empty() ? "muted" : "warning");
    detail_->setText(reason);
    notes_->clear();
    error_->clear();
    tablesButton_->hide();
    if (tables_ != nullptr) {
        tables_->hide();
    }
    summary_->hide();
    overTime_->hide();
    arrange();
    shown_ = {};
    showLimit();
    playback_->setReplay(std::nullopt);
}

} // namespace railyard
