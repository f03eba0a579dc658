// Training as a scenario.
#include "core/base/limits.h"
#include "core/io/runs/model_config.h"
#include "core/scenarios/calibrating.h"
#include "core/scenarios/searches.h"
#include "core/scenarios/trust.h"
#include "core/scenarios/workload_list.h"
#include "core/workloads/training/job.h"
#include "core/workloads/training/training.h"

namespace railyard {
namespace {

struct TrainingScenario : TrainingOptions {
    std::string modelName;
    bool measuresScaling = false;
    bool searches = false;
    std::vector<std::string> serverNames;
};

OptionTable<TrainingScenario> trainingTable() {
    using Own = TrainingScenario;
    OptionTable<Own> all;
    const auto addDegree = [&](const char* id, int Own::*member, const char* title, const char* help) -> OptionSpec& {
        return all.add(id, member, option::count(), title, help)
            .range(1, 65536, "a degree of parallelism or a microbatch");
    };
    all.add("model", &Own::modelName, modelType(), "Model", modelHelp).require(whereModelsAre).startAt("llama-3.1-8b");
    all.add("precision", &Own::precision, precisionType(), "Precision", "The precision of the model's arithmetic");
    all.add("search", &Own::searches, searchType(), "Layout",
            "Fill in the layout with the shortest step that fits in memory");
    addDegree("tp", &Own::tensor, "Tensor parallelism", "Tensor parallelism").startAt("2");
    addDegree("pp", &Own::pipeline, "Pipeline parallelism", "Pipeline parallelism").startAt("4");
    addDegree("cp", &Own::context, "Context parallelism", "Context parallelism");
    addDegree("ep", &Own::expert, "Expert parallelism", "Expert parallelism");
    all.add("expert-tp", &Own::expertTensor, option::count(), "Tensor parallelism of experts",
            "The tensor parallelism of the experts; by default that of --tp")
        .range(1, 65536, "the experts' tensor parallelism")
        .unsetAs("As the rest");
    all.add("overlap-experts", &Own::overlapsExperts, option::flag("Waited for", "Overlapped"), "Expert traffic",
            "Expert traffic runs behind another microbatch");
    all.add("expert-imbalance", &Own::expertImbalance, option::number("FACTOR"), "Busiest experts' load",
            "The tokens that the busiest GPU's experts get, over the mean")
        .range(1, 64, "the experts' imbalance");
    addDegree("fsdp", &Own::shards, "FSDP group",
              "The ranks that share one copy of the weights and gradients; fewer than all is HSDP");
    all.add("mtp", &Own::predictedTokens, option::count(), "Further tokens predicted",
            "The layers of multi-token prediction")
        .range(0, 8, "the layers of multi-token prediction");
    addDegree("virtual-stages", &Own::chunks, "Virtual stages",
              "The interleaved chunks of layers on each GPU, more of which shrink the bubble");
    all.add("global-batch", &Own::globalBatch, option::count(), "Batch",
            "The sequences in a step; by default 8 microbatches a replica, or 4 for each stage")
        .range(1, 1e9, "the global batch")
        .unsetAs("auto");
    addDegree("micro-batch", &Own::microBatch, "Microbatch", "The sequences in a microbatch");
    all.add("sequence", &Own::sequence, option::count("TOKENS"), "Sequence",
            "The tokens in a sequence, whose default is cut to the model's context")
        .range(1, limits::tokensPerRequest, "the length of a sequence");
    all.add("recompute", &Own::recompute, option::choice(recomputes, {"None", "Selective", "Full"}), "Recompute",
            "The activations that the backward pass computes again");
    all.add("sample-size", &Own::sampleSize, option::size(), "Data per sequence",
            "The data that is read from storage for each sequence during the step before, such as 200 MB")
        .unsetAs("none");
    all.add("on", &Own::serverNames, option::list("DEVICES"), "Servers that take part",
            "The servers that take part; by default all")
        .unsetAs("all");
    addPlacement(all);
    all.add("scaling", &Own::measuresScaling, option::flag(), "Scaling",
            "Also run it on half the replicas, a quarter, and so on");
    all.include(&Own::run, conditionOptions(), gpuConditions({}));
    return all;
}

/// The few that a timeline can tell apart.
enum Shown { Forward, Communication, Backward, Straggler, Loading, Optimizer };

Shown shownAs(Activity activity) {
    static const std::map<Activity, Shown> own = {{Activity::Forward, Forward},
                                                  {Activity::Backward, Backward},
                                                  {Activity::Optimizer, Optimizer},
                                                  {Activity::Straggler, Straggler},
                                                  {Activity::Loading, Loading}};
    return own.contains(activity) ? own.at(activity) : Communication;
}

void addBreakdown(Report& report, const TrainingRun& run) {
    static constexpr std::array names = {"",
                                         "compute",
                                         "",
                                         "tensor traffic",
                                         "context traffic",
                                         "expert traffic",
                                         "pipeline traffic",
                                         "gradients, weights",
                                         "waiting for data",
                                         "straggler",
                                         "pipeline bubble"};
    constexpr int idleColour = 7;
    SecondsByActivity seconds = run.seconds;
    seconds[1] += seconds[0] + seconds[2];
    Plot step{"Where the step goes"};
    for (int index = 0; index < std::ssize(names); ++index) {
        const auto activity = static_cast<Activity>(index);
        report.set("/step_parts_s/" + activities.of(activity), run.seconds[index]);
        const Duration time = Duration::fromSeconds(seconds[index]);
        if (*names[index] != '\0' && time / run.step >= 5e-4) {
            step.bars.push_back({names[index], seconds[index],
                                 formatDuration(time) + " · " + formatPercent(time / run.step),
                                 activity == Activity::Bubble ? idleColour : shownAs(activity)});
        }
    }
    const auto gigabytes = [](Bytes bytes) { return formatNumber(bytes.count() / 1e9, 1) + " GB"; };
    Plot memory{fmt::format("Memory of a GPU: {} of {}", gigabytes(run.memoryUsed()), gigabytes(run.memoryOfAGpu))};
    for (const auto& [name, bytes] : run.memory) {
        report.set("/memory_parts_GB/" + name, bytes.count() / 1e9);
        memory.bars.push_back({name, bytes.count(), gigabytes(bytes), static_cast<int>(memory.bars.size())});
    }
    report.figures.push_back({"memory-of-a-gpu", "Memory of a GPU", gigabytes(run.memoryUsed()),
                              run.memoryUsed().count(), ComparedFigure::Neither, "B"});
    report.plots = {step, memory};
}

void addScaling(Report& report, const std::vector<ScalingPoint>& points) {
    // The command line heads its columns with these names, so they stay as they were released.
    Plot plot{
        .title = "Scaling", .xTitle = "GPUs", .yTitle = "MFU (%)", .series = {{"same batch"}, {"same batch a GPU"}}};
    for (std::size_t i = 0; i < points.size(); ++i) {
        const ScalingPoint& point = points[i];
        const double x = std::log2(point.gpus);
        report.set(fmt::format("/scaling/{}/gpus", i), 1.0 * point.gpus);
        report.set(fmt::format("/scaling/{}/mfu_same_batch", i),
                   point.mfuWithTheSameBatch > 0 ? point.mfuWithTheSameBatch : std::nan(""));
        report.set(fmt::format("/scaling/{}/mfu_same_batch_per_gpu", i), point.mfuWithTheSameBatchAGpu);
        plot.xTicks.emplace_back(x, formatNumber(point.gpus));
        if (point.mfuWithTheSameBatch > 0) {
            plot.series[0].points.push_back({x, 100 * point.mfuWithTheSameBatch});
        }
        plot.series[1].points.push_back({x, 100 * point.mfuWithTheSameBatchAGpu});
    }
    if (points.size() > 1) {
        report.plots.push_back(std::move(plot));
    }
}

void addTimeline(Report& report, TrainingRun& run) {
    Plot& plot = report.overTime = {.title = "Timeline",
                                    .spans = run.spans,
                                    .kinds = {"forward", "exposed", "backward", "straggler", "data", "optimizer"}};
    for (const int stage : run.stagesShown) {
        plot.rows.push_back(fmt::format("stage {}", stage));
    }
    for (Span& span : plot.spans) {
        span.kind = shownAs(static_cast<Activity>(span.kind));
    }
    spanTime(plot, run.step);
    std::erase_if(run.spans, [](const Span& span) { return span.row > 0; });
    const auto activityAt = [spans = std::make_shared<const std::vector<Span>>(std::move(run.spans)),
                             seconds = run.step.seconds()](double progress) {
        const auto now = std::ranges::upper_bound(*spans, progress * seconds, {}, &Span::to);
        return now == spans->end() || now->from > progress * seconds ? Activity::Bubble
                                                                     : static_cast<Activity>(now->kind);
    };
    static constexpr std::array<std::pair<const char*, const char*>, activities.names.size()> words = {
        {{"Forward pass", "The GPUs of the first stage compute a forward pass."},
         {"Backward pass", "The GPUs of the first stage compute gradients, in a backward pass."},
         {"Optimizer", "The GPUs update their weights. The network has nothing to do."},
         {"Tensor-parallel traffic", "The GPUs that share a layer add up their results, and wait until that is done."},
         {"Context-parallel traffic", "The GPUs that share a sequence swap keys and values, and wait for them."},
         {"Expert traffic", "Tokens travel to their experts and back, and the GPUs wait for them."},
         {"Pipeline traffic", "Activations pass between stages, and the first stage waits for them."},
         {"Data-parallel traffic", "The replicas exchange gradients and weights, with no arithmetic left to hide it."},
         {"Loading", "The GPUs wait for their next samples from storage."},
         {"Straggler", "The GPUs wait for the slowest among them."},
         {"Pipeline bubble", "The first stage is idle until work comes back from the later stages."}}};
    report.caption = [=](double progress) { return words.at(static_cast<std::size_t>(activityAt(progress))).first; };
    report.sentence = [=](double progress) { return words.at(static_cast<std::size_t>(activityAt(progress))).second; };
    report.playSeconds = 24;
    report.recording = std::move(run.recording);
}

void addTrust(Report& report, const Fabric& fabric, const TrainingOptions& chosen, const TrainingRun& run) {
    const Trust trust = Trust(fabric, chosen.run, "training", run.crossesNetwork)
                            .of(chosen.model)
                            .lacks(chosen.expertImbalance > 1, "unevenly loaded experts")
                            .lacks(chosen.sequence > 32768, "sequences this long");
    const double error = trust.errorOf("step");
    for (ComparedFigure& figure : std::span(report.figures).first(3)) {
        figure.error = error;
    }
    // The time that is exposed is a part of the step, and is known no better than the whole.
    report.figures[3].error =
        run.exposedCommunication().positive() ? error * (run.step / run.exposedCommunication()) : 0;
    report.set("/expected_error", error);
    trust.addTo(report, formatError(error),
                chosen.model.experts.count > 0
                    ? "NeMo 26.04; with experts, its later releases are about a quarter faster"
                    : "a tuned NeMo or FSDP job with fused attention");
    noteCorrection(report, fabric, "training", chosen.run.ideal);
    const bool fits = run.memoryUsed() <= run.memoryOfAGpu;
    report.set("/fits_in_memory", fits);
    report.headline.insert(0, fits ? "" : "Does not fit in memory · ");
}

TrainingScenario readTraining(const ScenarioInput& input) {
    TrainingScenario chosen = readOptions(trainingTable(), input);
    chosen.model = loadModel(chosen.modelName);
    chosen.run.servers = serversNamed(input.fabric, chosen.serverNames);
    if (!trainingTable().isGiven(input.scenario.options, "sequence")) {
        chosen.sequence = std::min(chosen.sequence, chosen.model.context);
    }
    chosen.model.fitWindowTo(chosen.sequence);
    return chosen;
}

Report reportTraining(const ScenarioInput& input) {
    TrainingScenario chosen = readTraining(input);
    if (!chosen.model.quantisation.empty()) {
        chosen.model.notes.push_back(fmt::format("Its weights are quantised to {}, but training holds them in BF16.",
                                                 chosen.model.quantisation));
    }
    const bool scales = chosen.measuresScaling || input.record;
    const Report search = chosen.searches
                              ? searchTraining({input.fabric, input.scenario, false, input.context.part(0.9)}, chosen)
                              : Report();
    const Context rest = input.context.part(chosen.searches ? 0.1 : 1);
    TrainingRun run = simulateTraining(input.fabric, chosen, rest.part(scales ? 0.2 : 1));
    const double tokens = run.sequences * chosen.sequence / run.step.seconds();
    const std::string mfu = formatNumber(100 * run.mfu, 1) + "%";
    Report report{
        .headline = fmt::format("Step {} · MFU {} · exposed communication {}", formatDuration(run.step), mfu,
                                formatDuration(run.exposedCommunication())),
        .detail = fmt::format("{} as {}, with {} each", counted(run.gpus, "GPU"), counted(run.replicas, "replica"),
                              counted(run.microbatches, "microbatch", "microbatches")),
        .notes = run.notes,
        .figures = {{"tokens-a-second", "Tokens a second", formatNumber(tokens), tokens, ComparedFigure::More, "1/s"},
                    timeFigure("step", "Step", run.step),
                    {"mfu", "MFU", mfu, run.mfu, ComparedFigure::More},
                    timeFigure("exposed-communication", "Exposed communication", run.exposedCommunication())},
        .time = run.step,
        .title = "One training step of " + chosen.model.name};
    for (const auto& [key, value] : {std::pair<const char*, double>("/step_s", run.step.seconds()),
                                     {"/mfu", run.mfu},
                                     {"/exposed_communication_s", run.exposedCommunication().seconds()},
                                     {"/tokens_per_s", tokens},
                                     {"/gpus", run.gpus},
                                     {"/dp", run.replicas},
                                     {"/microbatches", run.microbatches},
                                     {"/memory_GB", run.memoryUsed().count() / 1e9}}) {
        report.set(key, value);
    }
    IdleOptions idle = idleOptionsOf(input.scenario);
    const Communicator all(input.fabric, wiredServers(input.fabric, chosen.run.servers));
    idle.when(chosen.model.experts.count == 0, {"expert-tp", "expert-imbalance"}, "the model has no experts");
    idle.when(chosen.expert == 1, {"overlap-experts"}, "there is no expert parallelism");
    idle.when(all.servers.size() == 1, {"placement"}, "the job has one server");
    noteIdleConditions(idle, input.fabric, chosen.run,
                       {.crossesGpuNetwork = all.islands() > 1,
                        .movesFiles = input.scenario.options.contains("sample-size"),
                        .isRandom = chosen.placement == Placement::Random});
    report.noteOnInput(notesOn(chosen.model));
    report.noteOnInput(idle.notes());
    addBreakdown(report, run);
    addTrust(report, input.fabric, chosen, run);
    if (scales) {
        addScaling(report, measureScaling(input.fabric, chosen, run, rest.part(0.8)));
    }
    addSearch(report, search);
    if (input.record) {
        addTimeline(report, run);
    }
    return report;
}

} // namespace

TrainingOptions trainingOptionsOf(const ScenarioInput& input) {
    return readTraining(input);
}

WorkloadKind trainingWorkload() {
    return {"training", "Training", trainingTable().specs(), reportTraining};
}

} // namespace railyard
