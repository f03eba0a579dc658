#include "ui/panels/inference_tab.h"

#include "core/base/limits.h"
#include "core/io/import/request_trace.h"
#include "core/workloads/run_figures.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"

#include <QAbstractSpinBox>
#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QSpinBox>

namespace railyard {
namespace {

enum Source { Poisson, ChooseTrace, LoadedTrace };

template <class Spin>
Spin* makeSpin(const QString& name, const QString& suffix, double least, double most, double value) {
    auto* spin = new Spin;
    spin->setAccessibleName(name);
    spin->setToolTip(name);
    spin->setSuffix(suffix);
    spin->setRange(least, most);
    spin->setValue(value);
    spin->setKeyboardTracking(false);
    spin->setGroupSeparatorShown(true);
    spin->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    return spin;
}

ChartContent latencyChart(const InferenceRun& run) {
    ChartContent chart{.title = InferenceTab::tr("Time to first token"),
                       .x = {InferenceTab::tr("time to first token (ms)")},
                       .y = {.title = InferenceTab::tr("% within"), .most = 100},
                       .series = {{}}};
    constexpr int points = 400;
    for (int i = 0; i <= points && run.completed > 0; ++i) {
        chart.series[0].points.push_back(
            {run.timeToFirstToken.percentile(1.0 * i / points).milliseconds(), 100.0 * i / points});
    }
    return chart;
}

Outcome present(const std::shared_ptr<const Fabric>& fabric, const std::shared_ptr<const InferenceRun>& run) {
    const auto at = [](const Distribution& times, double share) {
        return times.sorted.empty() ? "–" : toQt(formatDuration(times.percentile(share)));
    };
    const double seconds = run->duration.seconds();
    const auto caption = [run, seconds](double progress) {
        return InferenceTab::tr("%1 of %2 answered")
            .arg(toQt(formatNumber(run->completedBy(progress * seconds))),
                 countOf(run->completed + run->rejected, Noun::Request));
    };
    Outcome outcome{
        .replay = {.fabric = fabric,
                   .recording = {run, &*run->recording},
                   .replicas = {run, &run->replicas},
                   .steps = 400,
                   .playSeconds = std::clamp(seconds, 12.0, 90.0),
                   .caption = caption},
        .headline = InferenceTab::tr("First token %1 (p99 %2) · between tokens %3 (p99 %4)")
                        .arg(at(run->timeToFirstToken, 0.5), at(run->timeToFirstToken, 0.99),
                             at(run->timeBetweenTokens, 0.5), at(run->timeBetweenTokens, 0.99)),
        .detail = InferenceTab::tr("Medians over %1, on %2 of %3 · %4 output tokens/s")
                      .arg(countOf(run->completed, Noun::Request), countOf(run->replicas.size(), Noun::Replica),
                           countOf(run->tensorParallel, Noun::Gpu), toQt(formatNumber(run->outputTokensPerSecond))),
        .summary = latencyChart(*run),
        .overTime = {.title = InferenceTab::tr("At the replicas"),
                     .x = {.title = InferenceTab::tr("time (s)"), .most = seconds},
                     .y = {InferenceTab::tr("requests")},
                     .series = run->queueSeries()}};
    outcome.curve = outcome.summary.series.front().points;
    outcome.notes = toQt(run->notes);
    outcome.figures = figuresToCompare(*run);
    return outcome;
}

} // namespace

InferenceTab::InferenceTab()
    : model_(makeCombo(tr("Model"))), precision_(makeCombo(tr("Precision"), {"BF16", "FP8"})),
      tensorParallel_(makeCombo(tr("GPUs a replica"), {tr("TP auto"), "TP 1", "TP 2", "TP 4", "TP 8"})),
      replicas_(makeSpin<QSpinBox>(tr("Replicas"), tr(" replicas"), 0, 99999, 0)),
      policy_(
          makeCombo(tr("Gateway policy"), {tr("Round-robin"), tr("Random"), tr("Least requests"), tr("Queue depth")})),
      source_(makeCombo(tr("Requests"), {tr("Poisson"), tr("Trace file…")})),
      rate_(makeSpin<QDoubleSpinBox>(tr("Arrival rate"), tr(" a second"), 0.1, 99999, 30)),
      count_(makeSpin<QSpinBox>(tr("Number of requests"), tr(" requests"), 1, limits::requests, 1000)),
      inputTokens_(
          makeSpin<QSpinBox>(tr("Longest prompt; the shortest is half of it"), tr(" tokens in"), 1, 999999, 3000)),
      outputTokens_(makeSpin<QSpinBox>(tr("Longest reply; the shortest is half of it"), tr(" out"), 1, 999999, 200)),
      speedUp_(makeSpin<QDoubleSpinBox>(tr("Speed-up of the trace"), tr("× its rate"), 0.1, 9999, 1)) {
    for (const LanguageModel& model : builtInCatalog().models) {
        model_->addItem(toQt(model.name));
    }
    model_->setCurrentIndex(model_->count() - 1);
    replicas_->setSpecialValueText(tr("All that fit"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    using Row = std::initializer_list<QWidget*>;
    for (const Row& controls : {Row{model_, precision_, tensorParallel_, replicas_, policy_},
                                Row{source_, rate_, count_, inputTokens_, outputTokens_, speedUp_}}) {
        auto* row = new QHBoxLayout;
        for (QWidget* control : controls) {
            row->addWidget(control);
        }
        row->addStretch();
        layout->addLayout(row);
    }
    for (QComboBox* combo : {model_, precision_, tensorParallel_, policy_}) {
        connect(combo, &QComboBox::currentIndexChanged, this, &WorkloadTab::changed);
    }
    for (QSpinBox* spin : {replicas_, count_, inputTokens_, outputTokens_}) {
        connect(spin, &QSpinBox::valueChanged, this, &WorkloadTab::changed);
    }
    for (QDoubleSpinBox* spin : {rate_, speedUp_}) {
        spin->setDecimals(1);
        connect(spin, &QDoubleSpinBox::valueChanged, this, &WorkloadTab::changed);
    }
    connect(source_, &QComboBox::activated, this, &InferenceTab::chooseSource);
    showSource();
}

void InferenceTab::chooseSource(int index) {
    if (index == ChooseTrace) {
        source_->setCurrentIndex(speedUp_->isHidden() ? Poisson : LoadedTrace);
        const QString path = QFileDialog::getOpenFileName(this, tr("Open a request trace"), tracePath_,
                                                          tr("Request traces (*.csv *.jsonl);;All files (*)"));
        if (!path.isEmpty()) {
            useTrace(path);
        }
        return;
    }
    showSource();
}

void InferenceTab::useTrace(const QString& path) {
    tracePath_ = path;
    source_->removeItem(LoadedTrace);
    source_->addItem(fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 240));
    source_->setCurrentIndex(LoadedTrace);
    showSource();
}

void InferenceTab::showSource() {
    const bool fromTrace = source_->currentIndex() == LoadedTrace;
    for (QWidget* control : std::initializer_list<QWidget*>{rate_, count_, inputTokens_, outputTokens_}) {
        control->setVisible(!fromTrace);
    }
    speedUp_->setVisible(fromTrace);
    Q_EMIT changed();
}

WorkloadTab::Run InferenceTab::prepare() const {
    InferenceOptions chosen{.model = builtInCatalog().models[model_->currentIndex()],
                            .precision = static_cast<Precision>(precision_->currentIndex()),
                            .policy = static_cast<Policy>(policy_->currentIndex()),
                            .run = {.record = true}};
    if (tensorParallel_->currentIndex() > 0) {
        chosen.tensorParallel = 1 << (tensorParallel_->currentIndex() - 1);
    }
    if (replicas_->value() > 0) {
        chosen.replicas = replicas_->value();
    }
    const RequestPattern pattern{count_->value(), inputTokens_->value(), outputTokens_->value(), 0.5, rate_->value()};
    const QString trace = source_->currentIndex() == LoadedTrace ? tracePath_ : QString();
    return [chosen, pattern, trace, factor = speedUp_->value()](const std::shared_ptr<const Fabric>& fabric,
                                                                const std::stop_token& stop) {
        InferenceOptions options = chosen;
        options.requests =
            trace.isEmpty() ? poissonRequests(pattern, options.run.seed) : loadRequestTrace(toPath(trace));
        speedUp(options.requests, trace.isEmpty() ? 1 : factor);
        return present(fabric, shareLarge(simulateInference(*fabric, options, stop)));
    };
}

} // namespace railyard
