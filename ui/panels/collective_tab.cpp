#include "ui/panels/collective_tab.h"

#include "core/workloads/collectives/collective.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace railyard {
namespace {

/// The chart sweeps sizes from 2 to the first power to 2 to the second, in half steps.
constexpr int smallestPower = 10;
constexpr int largestPower = 35;

ChartContent sweepChart(const CollectiveRun& run) {
    ChartContent chart{.title = CollectiveTab::tr("Bus bandwidth by message size"),
                       .x = {CollectiveTab::tr("message size")},
                       .y = {"GB/s"},
                       .series = {{"ring"}}};
    const auto pointOf = [](const CollectiveResult& result) {
        return SeriesPoint{std::log2(result.bytes.count()), result.busBandwidth.gigabytesPerSecond()};
    };
    std::transform(run.results.begin() + 1, run.results.end(), std::back_inserter(chart.series[0].points), pointOf);
    chart.marker = pointOf(run.results.front());
    for (int power = smallestPower; power <= largestPower; power += 5) {
        chart.x.ticks.emplace_back(power, toQt(formatBytes(Bytes::fromCount(std::exp2(power)))));
    }
    return chart;
}

ChartContent loadChart(const Fabric& fabric, const Recording& recording) {
    const double seconds = recording.duration.seconds();
    const double perSecond = seconds < 1e-3 ? 1e6 : 1e3;
    ChartContent chart{
        .title = CollectiveTab::tr("Busiest link per tier"),
        .x = {.title = CollectiveTab::tr("time (%1)").arg(seconds < 1e-3 ? "µs" : "ms"), .most = seconds * perSecond},
        .y = {.title = CollectiveTab::tr("load (%)"), .most = 100},
        .series = busiestLinkPerTier(fabric, fabric.gpuNetwork(), recording)};
    for (Series& series : chart.series) {
        for (SeriesPoint& point : series.points) {
            point = {point.x * perSecond, point.y * 100};
        }
    }
    return chart;
}

Outcome present(const std::shared_ptr<const Fabric>& fabric, const std::shared_ptr<const CollectiveRun>& run) {
    const CollectiveResult& result = run->results.front();
    Outcome outcome{.replay = {.fabric = fabric,
                               .recording = {run, &*run->recording},
                               .steps = run->steps(),
                               .caption = [run](double progress) { return toQt(run->describeStep(progress)); }},
                    .headline = CollectiveTab::tr("%1 · busbw %2 · algbw %3")
                                    .arg(toQt(formatDuration(result.time)), toQt(formatByteRate(result.busBandwidth)),
                                         toQt(formatByteRate(result.algorithmBandwidth))),
                    .detail = CollectiveTab::tr("Limited by %1").arg(toQt(result.bottleneck)),
                    .summary = sweepChart(*run),
                    .overTime = loadChart(*fabric, *run->recording)};
    for (const std::string& note : run->notes) {
        outcome.notes.append(toQt(note));
    }
    return outcome;
}

} // namespace

CollectiveTab::CollectiveTab()
    : collective_(
          makeCombo(tr("Collective"), {tr("Ring all-reduce"), tr("Ring all-gather"), tr("Ring reduce-scatter")})),
      size_(new QLineEdit("1 GiB")),
      placement_(makeCombo(tr("Order of servers"), {tr("Packed", "in the design's order"), tr("Shuffled")})),
      seed_(new QSpinBox), realism_(makeCombo(tr("Overheads"), {tr("With overheads"), tr("Ideal links")})) {
    size_->setAccessibleName(tr("Message size"));
    size_->setToolTip(size_->accessibleName());
    size_->setFixedWidth(88);
    seed_->setAccessibleName(tr("Seed"));
    seed_->setPrefix(tr("seed "));
    seed_->setRange(1, 9999);
    seed_->setKeyboardTracking(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    for (QWidget* control : std::initializer_list<QWidget*>{collective_, size_, placement_, seed_, realism_}) {
        layout->addWidget(control);
    }
    layout->addWidget(makeLabel(tr("all GPUs, adaptive routing"), "caption"), 1);
    seed_->hide();
    connect(placement_, &QComboBox::currentIndexChanged, seed_, [this](int index) { seed_->setVisible(index != 0); });
    for (QComboBox* combo : {collective_, placement_, realism_}) {
        connect(combo, &QComboBox::currentIndexChanged, this, &WorkloadTab::changed);
    }
    connect(size_, &QLineEdit::editingFinished, this, &WorkloadTab::changed);
    connect(seed_, &QSpinBox::valueChanged, this, &WorkloadTab::changed);
}

WorkloadTab::Run CollectiveTab::prepare() const {
    const CollectiveOptions chosen{.collective = static_cast<Collective>(collective_->currentIndex()),
                                   .placement = static_cast<Placement>(placement_->currentIndex()),
                                   .run = {.ideal = realism_->currentIndex() == 1,
                                           .seed = static_cast<std::uint64_t>(seed_->value()),
                                           .record = true}};
    return [chosen, size = size_->text().toStdString()](const std::shared_ptr<const Fabric>& fabric,
                                                        const std::stop_token& stop) {
        CollectiveOptions options = chosen;
        options.sizes = {parseBytes(size)};
        for (int half = 2 * smallestPower; half <= 2 * largestPower; ++half) {
            options.sizes.push_back(Bytes::fromCount(std::exp2(half / 2.0)));
        }
        return present(fabric, std::make_shared<const CollectiveRun>(simulateCollective(*fabric, options, stop)));
    };
}

} // namespace railyard
