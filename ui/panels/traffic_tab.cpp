#include "ui/panels/traffic_tab.h"

#include "core/base/text.h"
#include "core/io/traffic_files.h"
#include "core/workloads/run_figures.h"
#include "core/workloads/traffic.h"
#include "ui/panels/conditions_button.h"
#include "ui/panels/flow_outcome.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>

#include <algorithm>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace railyard {
namespace {

enum Source { Permutation, Incast, ChooseMatrix, LoadedMatrix };

Outcome present(const std::shared_ptr<const Fabric>& fabric, TrafficRun whole) {
    std::ranges::sort(whole.flows.finishes);
    whole.flows.set = {};
    const std::shared_ptr<const TrafficRun> run = shareLarge(std::move(whole));
    const std::vector<double>& finishes = run->flows.finishes;
    const double seconds = run->makespan.seconds();
    const auto caption = [run, seconds](double progress) {
        const std::vector<double>& times = run->flows.finishes;
        return TrafficTab::tr("%1 of %2 done")
            .arg(toQt(formatNumber(std::ranges::upper_bound(times, progress * seconds) - times.begin())),
                 countOf(times.size(), Noun::Flow));
    };
    const auto [axis, perSecond] = timeAxis(seconds);
    Outcome outcome{
        .replay = {.fabric = fabric, .recording = {run, &*run->flows.recording}, .steps = 100, .caption = caption},
        .headline = TrafficTab::tr("Last flow %1 · mean %2")
                        .arg(toQt(formatDuration(run->makespan)), toQt(formatDuration(run->meanFinish))),
        .detail = TrafficTab::tr("Limited by %1").arg(toQt(run->flows.bottleneck.words)),
        .summary = {.title = TrafficTab::tr("Flows done"),
                    .x = {axis.title},
                    .y = {.title = TrafficTab::tr("% of flows"), .most = 100}},
        .time = run->makespan,
        .figures = figuresToCompare(*run)};
    constexpr std::size_t points = 400;
    for (std::size_t i = 0; i <= points; ++i) {
        outcome.curve.push_back({finishes[std::min(finishes.size() - 1, finishes.size() * i / points)] * perSecond,
                                 100.0 * static_cast<double>(i) / points});
    }
    outcome.summary.series = {{"", outcome.curve}};
    addLoads(outcome, run->flows.bottleneck, run->flows.busiestLinks);
    outcome.notes = toQt(run->notes);
    return outcome;
}

} // namespace

TrafficTab::TrafficTab()
    : source_(makeCombo(tr("Pattern"), {tr("Permutation"), tr("Incast"), tr("Matrix file…")})),
      size_(new QLineEdit("256 MiB")), conditions_(new ConditionsButton) {
    size_->setAccessibleName(tr("Size of each flow"));
    size_->setToolTip(size_->accessibleName());
    size_->setFixedWidth(88);
    source_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    for (QWidget* control : std::initializer_list<QWidget*>{source_, size_, conditions_}) {
        layout->addWidget(control);
    }
    layout->addStretch();
    connect(source_, &QComboBox::activated, this, &TrafficTab::chooseSource);
    connect(size_, &QLineEdit::editingFinished, this, &WorkloadTab::changed);
    connect(conditions_, &ConditionsButton::changed, this, &WorkloadTab::changed);
}

void TrafficTab::chooseSource(int index) {
    if (index == ChooseMatrix) {
        source_->setCurrentIndex(chosen_);
        const QString path = QFileDialog::getOpenFileName(this, tr("Open a traffic matrix: src, dst, bytes"),
                                                          matrixPath_, tr("Traffic matrices (*.csv);;All files (*)"));
        if (!path.isEmpty()) {
            useMatrix(path);
        }
        return;
    }
    source_->setCurrentIndex(chosen_ = index);
    size_->setVisible(index != LoadedMatrix);
    Q_EMIT changed();
}

void TrafficTab::useMatrix(const QString& path) {
    matrixPath_ = path;
    source_->removeItem(LoadedMatrix);
    source_->addItem(fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 240));
    chooseSource(LoadedMatrix);
}

WorkloadTab::Run TrafficTab::prepare() const {
    return [source = chosen_, path = matrixPath_, size = size_->text().toStdString(), options = conditions_->options()](
               const std::shared_ptr<const Fabric>& fabric, const std::stop_token& stop) {
        const std::vector<Message> messages =
            source == LoadedMatrix
                ? loadTrafficMatrix(toPath(path))
                : patternOf(static_cast<TrafficPattern>(source), *fabric, parseBytes(size), options.seed);
        return present(fabric, simulateTraffic(*fabric, messages, options, stop));
    };
}

} // namespace railyard
