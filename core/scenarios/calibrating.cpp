#include "core/scenarios/calibrating.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workloads/collectives/collective.h"

#include <boost/math/tools/minima.hpp>
#include <fmt/ranges.h>

#include <filesystem>

namespace railyard {
namespace {

constexpr double widest = Correction::widest;

/// The scenario's result on the same fabric, with one correction in the place of the design's own.
Report runCorrected(const ScenarioInput& input, const Correction& correction) {
    Design design = *input.fabric.design;
    design.settings.corrections = {correction};
    Fabric fabric = input.fabric;
    fabric.design = std::make_shared<const Design>(std::move(design));
    return runScenario({fabric, input.scenario, false, input.context.part(0)});
}

/// The factor within the bounds at which `error` is least.
double bestFactor(const std::function<double(double)>& error) {
    constexpr int bits = 12;
    return std::exp(boost::math::tools::brent_find_minima([&](double power) { return error(std::exp(power)); },
                                                          -std::log(widest), std::log(widest), bits)
                        .first);
}

} // namespace

Correction calibrateCollectives(const ScenarioInput& input) {
    Correction correction{"collectives"};
    const auto log = input.scenario.options.find("compare");
    if (log == input.scenario.options.end() || input.scenario.options.contains("ideal")) {
        fail("calibrating a collective needs the output of nccl-tests, and parts that are not ideal");
    }
    const Report report = runCorrected(input, correction);
    const CollectiveRun& run = *report.collective;
    if (run.measured.empty()) {
        fail("the log has no times of this job. {}", fmt::join(report.inputNotes, " "));
    }
    const auto errorWith = [&](double fixed, double rate) {
        // A factor that the log says little about stays near 1.
        double sum = 1e-3 * (std::pow(std::log(fixed), 2) + std::pow(std::log(rate), 2));
        for (std::size_t row = 0; row < run.measured.size(); ++row) {
            const CollectiveResult& own = run.results[row];
            sum += std::pow(std::log((own.latency * fixed + (own.time - own.latency) * rate) / run.measured[row]), 2);
        }
        return sum;
    };
    const auto fixedFor = [&](double rate) { return bestFactor([&](double fixed) { return errorWith(fixed, rate); }); };
    correction.work = bestFactor([&](double rate) { return errorWith(fixedFor(rate), rate); });
    correction.latency = fixedFor(correction.work);
    if (std::abs(std::log(correction.work)) > std::log(widest) * 0.98) {
        fail("the log is over {} times off the prediction, which points to a fault or to another design, not to "
             "calibration",
             widest);
    }
    correction.source = fmt::format("{} of {}", counted(run.measured.size(), "size"),
                                    excerpt(std::filesystem::path(log->second).filename().string()));
    return correction;
}

Correction calibrateTraining(const ScenarioInput& input, Duration step) {
    if (input.scenario.workload != "training" || input.scenario.options.contains("ideal") || !step.positive()) {
        fail("a step's time is above zero, and calibrates a training job whose parts are not ideal");
    }
    Correction correction{.workload = "training", .source = fmt::format("a measured step of {}", formatDuration(step))};
    const auto stepWith = [&](double factor) {
        correction.work = factor;
        return runCorrected(input, correction).time;
    };
    if (const Duration found =
            stepWith(bestFactor([&](double factor) { return std::pow(std::log(stepWith(factor) / step), 2); }));
        std::abs(found / step - 1) > 0.01) {
        fail("no speed of the GPUs within a factor of {} gives a step of {}; the nearest is {}. Check the job's layout "
             "and batch",
             widest, formatDuration(step), formatDuration(found));
    }
    return correction;
}

void keepCorrection(Draft& draft, const Correction& correction) {
    std::vector<Correction> kept = draft.design().settings.corrections;
    std::erase_if(kept, [&](const Correction& own) { return own.workload == correction.workload; });
    kept.push_back(correction);
    draft.set(&Settings::corrections, std::move(kept));
}

std::string describe(const Correction& correction) {
    const std::string work = formatNumber(correction.work, 2);
    return correction.workload == "training"
               ? fmt::format("Training is calibrated to {}: its arithmetic takes {} times as long.", correction.source,
                             work)
               : fmt::format("Collectives are calibrated to {}: latency counts {} times, and the time to move the data "
                             "{} times.",
                             correction.source, formatNumber(correction.latency, 2), work);
}

void noteCorrection(Report& report, const Fabric& fabric, const std::string& workload, bool ideal) {
    if (const Correction own = fabric.design->settings.correctionOf(workload); !own.source.empty() && !ideal) {
        report.noteOnInput({describe(own)});
    }
}

} // namespace railyard
