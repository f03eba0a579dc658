#include "ui/panels/collective_tab.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/import/nccl_log.h"
#include "core/workloads/collectives/collective.h"
#include "core/workloads/run_figures.h"
#include "ui/panels/conditions_button.h"
#include "ui/panels/flow_outcome.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"

#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

#include <algorithm>
#include <cmath>
#include <span>
#include <stop_token>
#include <string>

namespace railyard {
namespace {

/// The chart sweeps sizes from 2 to the first power to 2 to the second, in half steps.
constexpr int smallestPower = 10;
constexpr int largestPower = 35;
constexpr std::size_t sweepSizes = 2 * (largestPower - smallestPower) + 1;
/// Past this many links only the chosen algorithm is charted, so that an edit's result still comes at once.
constexpr std::size_t mostLinksToCompare = 10'000;

enum Scope { AllServers, TakeSelection, Taken };

SeriesPoint pointOf(Bytes size, Bandwidth bus) {
    return {std::log2(size.count()), bus.gigabytesPerSecond()};
}

/// The results are of the chosen size, then the sweep, then the log's rows.
std::vector<SeriesPoint> sweepOf(const std::vector<CollectiveResult>& results) {
    std::vector<SeriesPoint> points(sweepSizes);
    std::ranges::transform(std::span(results).subspan(1, sweepSizes), points.begin(),
                           [](const CollectiveResult& result) { return pointOf(result.bytes, result.busBandwidth); });
    return points;
}

ChartContent sweepChart(const CollectiveRun& run) {
    ChartContent chart{
        .title = CollectiveTab::tr("Bus bandwidth"), .x = {CollectiveTab::tr("message size")}, .y = {"GB/s"}};
    for (const auto& [algorithm, results] : run.byAlgorithm) {
        const std::string name = algorithms.of(algorithm);
        chart.series.push_back({name.substr(0, name.find('-')), sweepOf(results)});
    }
    if (chart.series.empty()) {
        chart.series.push_back({"", sweepOf(run.results)});
    }
    chart.marker = pointOf(run.results.front().bytes, run.results.front().busBandwidth);
    for (int power = smallestPower; power <= largestPower; power += 5) {
        chart.x.ticks.emplace_back(power, toQt(formatBytes(Bytes::fromCount(std::exp2(power)))));
    }
    return chart;
}

Outcome present(const std::shared_ptr<const Fabric>& fabric, const std::shared_ptr<const CollectiveRun>& run,
                const NcclLog* log) {
    const CollectiveResult& result = run->results.front();
    Outcome outcome{.replay = {.fabric = fabric,
                               .recording = {run, &*run->recording},
                               .steps = run->steps,
                               .caption = [run](double progress) { return toQt(run->describeStep(progress)); }},
                    .headline = CollectiveTab::tr("%1 · %2 · busbw %3 · algbw %4")
                                    .arg(toQt(algorithms.of(result.algorithm)), toQt(formatDuration(result.time)),
                                         toQt(formatByteRate(result.busBandwidth)),
                                         toQt(formatByteRate(result.algorithmBandwidth))),
                    .detail = CollectiveTab::tr("Limited by %1").arg(toQt(result.bottleneck)),
                    .summary = sweepChart(*run),
                    .time = result.time,
                    .curve = sweepOf(run->results),
                    .figures = figuresToCompare(result)};
    addLoads(outcome, run->bottleneck, run->busiestLinks);
    outcome.notes = toQt(run->notes);
    if (!run->overSeeds.empty()) {
        outcome.notes.append(toQt(run->describeSeeds()) + ".");
    }
    if (log != nullptr) {
        const std::span predicted = std::span(run->results).subspan(1 + sweepSizes);
        for (std::size_t i = 0; i < predicted.size() && mismatchOf(*log, *run).empty(); ++i) {
            outcome.summary.measured.push_back(
                pointOf(predicted[i].bytes, predicted[i].busBandwidthIn(log->rows[i].time)));
        }
        outcome.notes.prepend(toQt(judge(*log, *run, predicted)));
    }
    return outcome;
}

} // namespace

CollectiveTab::CollectiveTab(Document& document)
    : document_(&document),
      collective_(makeCombo(tr("Collective"), {tr("All-reduce"), tr("All-gather"), tr("Reduce-scatter"),
                                               tr("All-to-all"), tr("Broadcast")})),
      algorithm_(makeCombo(tr("Algorithm"), {tr("Auto, as NCCL"), tr("Ring"), tr("Tree"), "NVLS", "SHARP",
                                             tr("Halving-doubling"), tr("Torus rings")})),
      size_(new QLineEdit("1 GiB")),
      scope_(makeCombo(tr("Servers that take part"), {tr("All servers"), tr("The selection")})),
      conditions_(new ConditionsButton),
      placement_(conditions_->addChoice(tr("Placement"), {tr("Packed"), tr("Random")},
                                        tr("The order of the servers in a job."))),
      jobs_(conditions_->addCount(tr("Jobs at once"), makeCount(1, 9999, 1),
                                  tr("They share the servers out, and contend for the fabric."))),
      seeds_(conditions_->addCount(tr("Seeds to try"), makeCount(1, 1000, 1),
                                   tr("More than one gives the spread of the result."))),
      logButton_(makeButton(tr("Load a log…"), "link")) {
    size_->setAccessibleName(tr("Message size"));
    size_->setToolTip(size_->accessibleName());
    size_->setFixedWidth(80);
    logButton_->setAccessibleName(tr("Measured log"));
    logButton_->setToolTip(tr("Lay the output of nccl-tests over the prediction"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    for (QWidget* control : std::initializer_list<QWidget*>{collective_, algorithm_, size_, scope_, conditions_}) {
        layout->addWidget(control);
    }
    layout->addStretch();
    layout->addWidget(logButton_);

    connect(collective_, &QComboBox::currentIndexChanged, this,
            [this](int index) { algorithm_->setEnabled(static_cast<Collective>(index) != Collective::AllToAll); });
    for (QComboBox* combo : {collective_, algorithm_}) {
        connect(combo, &QComboBox::currentIndexChanged, this, &WorkloadTab::changed);
    }
    connect(size_, &QLineEdit::editingFinished, this, &WorkloadTab::changed);
    connect(scope_, &QComboBox::activated, this, &CollectiveTab::chooseServers);
    connect(conditions_, &ConditionsButton::changed, this, &WorkloadTab::changed);
    connect(logButton_, &QToolButton::clicked, this, &CollectiveTab::chooseLog);
    connect(&document, &Document::designChanged, this, [this] {
        const auto left = std::ranges::count_if(
            servers_, [this](DeviceId id) { return document_->design().devices().find(id) != nullptr; });
        scope_->setItemText(Taken, countOf(left, Noun::Server));
    });
    // Ids mean nothing in another design.
    connect(&document, &Document::replaced, this, [this] {
        scope_->setCurrentIndex(AllServers);
        scope_->removeItem(Taken);
    });
}

void CollectiveTab::chooseServers(int index) {
    if (index == TakeSelection) {
        servers_.clear();
        std::ranges::copy_if(document_->selection().devices, std::back_inserter(servers_), [this](DeviceId id) {
            const Part& part = document_->design().partOf(id);
            return part.kind == PartKind::Server && !part.isStorage();
        });
        scope_->removeItem(Taken);
        if (servers_.empty()) {
            Q_EMIT document_->refused(tr("Select some GPU servers on the canvas first."));
        } else {
            scope_->addItem(countOf(servers_.size(), Noun::Server));
        }
        scope_->setCurrentIndex(servers_.empty() ? AllServers : Taken);
    }
    Q_EMIT changed();
}

void CollectiveTab::chooseLog() {
    useLog(log_ ? QString() : QFileDialog::getOpenFileName(this, tr("Open the output of nccl-tests")));
}

void CollectiveTab::useLog(const QString& path) {
    try {
        log_ = path.isEmpty() ? nullptr : std::make_shared<const NcclLog>(loadNcclLog(toPath(path)));
    } catch (const Error& error) {
        Q_EMIT document_->refused(asSentence(error.what()));
        return;
    }
    logButton_->setText(log_ ? tr("Drop the log") : tr("Load a log…"));
    if (log_ && log_->collective) {
        collective_->setCurrentIndex(static_cast<int>(*log_->collective));
    }
    Q_EMIT changed();
}

WorkloadTab::Run CollectiveTab::prepare() const {
    return runOn(scope_->currentIndex() == Taken ? servers_ : std::vector<DeviceId>());
}

WorkloadTab::Run CollectiveTab::runOn(const std::vector<DeviceId>& servers) const {
    const CollectiveOptions chosen{
        .collective = static_cast<Collective>(collective_->currentIndex()),
        .algorithm = algorithm_->isEnabled() ? static_cast<Algorithm>(algorithm_->currentIndex()) : Algorithm::Auto,
        .placement = static_cast<Placement>(placement_->currentIndex()),
        .run = conditions_->options(),
        .servers = servers,
        .jobs = jobs_->value(),
        .seeds = seeds_->value()};
    return [chosen, size = size_->text().toStdString(), log = log_](const std::shared_ptr<const Fabric>& fabric,
                                                                    const std::stop_token& stop) {
        CollectiveOptions options = chosen;
        options.comparesAlgorithms = fabric->gpuNetwork().links.size() <= mostLinksToCompare;
        options.sizes = {parseBytes(size)};
        for (int half = 2 * smallestPower; half <= 2 * largestPower; ++half) {
            options.sizes.push_back(Bytes::fromCount(std::exp2(half / 2.0)));
        }
        if (log) {
            std::ranges::transform(log->rows, std::back_inserter(options.sizes), &NcclLog::Row::bytes);
        }
        return present(fabric, shareLarge(simulateCollective(*fabric, options, stop)), log.get());
    };
}

} // namespace railyard
