#include "core/workloads/training/training.h"

#include "core/network/flows/background.h"
#include "core/network/flows/group_flows.h"
#include "core/network/flows/storage_flows.h"
#include "core/network/flows/twins.h"
#include "core/workloads/training/stage_plan.h"

#include <fmt/format.h>

#include <numeric>

namespace railyard {
namespace {

constexpr int mostStagesShown = 8;

/// Lays a job's stages on GPUs, and gives each exchange its route.
class Placer {
public:
    Placer(FlowSet& set, FlowBuilder& builder, const Communicator& communicator, const TrainingJob& job)
        : fabric_(builder.fabric()), communicator_(communicator), job_(job), options_(job.options),
          flows_(set, builder, job.gpus() * (options_.pipeline > 1 ? 3.0 : 1.0) * (1 + options_.expert / 8.0)) {}

    StagePlan place(int stage) {
        const GroupFlows::Group gpus = gpusOf(stage);
        const FabricNode& slowest = fabric_.nodes[std::ranges::min(gpus, {}, [&](const Communicator::Member& gpu) {
                                                      return fabric_.nodes[gpu.server].part->server().gpu.bf16Tflops *
                                                             fabric_.nodes[gpu.server].health;
                                                  }).server];
        StagePlan plan = planStage(job_, stage, slowest.part->server().gpu,
                                   options_.run.ideal ? 1 : fabric_.design->settings.correctionOf("training").work);
        plan.pace = 1 / slowest.health;
        std::map<Among, GroupFlows::Ended> flows;
        const auto connect = [&](Exchange& exchange) {
            if (exchange.bytes > 0) {
                route(exchange, flows.contains(exchange.among)
                                    ? flows.at(exchange.among)
                                    : flows[exchange.among] = addGroups(gpus, exchange.among));
            }
        };
        std::ranges::for_each(plan.weights, connect);
        for (const PassDirection way : {ForwardPass, BackwardPass}) {
            Pass& pass = plan.passes[way];
            std::ranges::for_each(pass.operations, connect, &Operation::exchange);
            const int next = stage + (way == ForwardPass ? 1 : -1);
            if (options_.chunks > 1 || (next >= 0 && next < options_.pipeline)) {
                const GroupFlows::Group peers = gpusOf((next + options_.pipeline) % options_.pipeline);
                for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
                    flows_.addSend(gpus[gpu], peers[gpu]);
                }
                route(pass.onward, flows_.end(StreamKind::Activations));
            }
        }
        return plan;
    }

private:
    GroupFlows::Group gpusOf(int stage) const {
        return std::span(communicator_.members).subspan(stage * job_.gpusAStage(), job_.gpusAStage());
    }

    static void route(Exchange& exchange, const GroupFlows::Ended& flow) {
        exchange.route = flow.route;
        exchange.latency *= flow.latency.seconds();
    }

    GroupFlows::Ended addGroups(GroupFlows::Group gpus, Among among) {
        const auto [stride, size] = job_.groupOf(among);
        std::vector<Communicator::Member> group(size);
        for (int index = 0; index < std::ssize(gpus) / size && size > 1; ++index) {
            for (int member = 0; member < size; ++member) {
                group[member] = gpus[index / stride * stride * size + index % stride + member * stride];
            }
            if (among == Among::Experts) {
                flows_.addDispatch(group, std::bind_front(&Experts::chanceOfReaching, &options_.model.experts));
            } else {
                flows_.addRing(group);
            }
        }
        return flows_.end(StreamKind::Collective);
    }

    const Fabric& fabric_;
    const Communicator& communicator_;
    const TrainingJob& job_;
    const TrainingOptions& options_;
    GroupFlows flows_;
};

void addNotes(TrainingRun& run, const Fabric& fabric, const Communicator& communicator,
              const TrainingOptions& options) {
    int offered = 0;
    for (const NodeIndex server : communicator.servers) {
        offered += fabric.nodes[server].gpus();
    }
    if (run.gpus < offered) {
        run.notes.push_back(
            fmt::format("{} left over, and idle{}.", counted(offered - run.gpus, "GPU is", "GPUs are"),
                        offered > communicator.ranks()
                            ? fmt::format(", so that each group of {} keeps to one NVLink domain", options.block())
                            : ""));
    }
    for (const auto& [name, size] : {std::pair("tensor", options.tensor),
                                     {"expert", options.expert > 1 ? options.expert * options.tensorOfExperts() : 1}}) {
        int straddling = 0;
        for (int first = 0; first + size <= run.gpus; first += size) {
            straddling += communicator.members[first].island != communicator.members[first + size - 1].island ? 1 : 0;
        }
        if (straddling > 0 && communicator.lanes > 1) {
            run.notes.push_back(fmt::format(
                "{} of the {} {}-parallel groups straddle NVLink domains, so their traffic crosses the network.",
                formatNumber(straddling), formatNumber(1.0 * run.gpus / size), name));
        }
    }
    if (options.globalBatch && run.sequences != *options.globalBatch) {
        run.notes.push_back(fmt::format("The batch is rounded up to {}, so that {} have equal parts.",
                                        counted(run.sequences, "sequence"), counted(run.replicas, "replica")));
    }
    if (options.sequence > options.model.context) {
        run.notes.push_back(fmt::format("The sequence is longer than the {} that {} was made for.",
                                        counted(options.model.context, "token"), options.model.name));
    }
    const NodeIndex slowest =
        std::ranges::min(std::span(communicator.members).first(run.gpus), {}, [&](const Communicator::Member& gpu) {
            return fabric.nodes[gpu.server].health;
        }).server;
    if (fabric.nodes[slowest].health < 1) {
        run.notes.push_back(fmt::format("{} runs at {} of its speed, and sets the pace{}.", fabric.nameOf(slowest),
                                        formatPercent(fabric.nodes[slowest].health),
                                        options.pipeline > 1 ? "; the other stages wait for it in the bubble" : ""));
    }
    if (run.memoryUsed() > run.memoryOfAGpu) {
        const auto gpuOf = [&](NodeIndex server) -> const GpuSpec& { return fabric.nodes[server].part->server().gpu; };
        const NodeIndex smallest =
            std::ranges::min(communicator.servers, {}, [&](NodeIndex server) { return gpuOf(server).memory; });
        run.notes.push_back(fmt::format(
            "This seems not to fit in memory. It needs about {} GB per GPU, and the {} has {}.",
            formatNumber(run.memoryUsed().count() / 1e9), gpuOf(smallest).name, formatBytes(run.memoryOfAGpu)));
    }
}

TrainingRun runAlone(const Fabric& fabric, const TrainingOptions& options, int mostGpus, const Context& context) {
    FlowBuilder builder(fabric, options.run, 0, context);
    FlowSet set;
    TrainingStep step(set, builder, options, mostGpus);
    addBackground(set, builder);
    const std::vector<double>& capacities = builder.resources().capacities();
    Simulator simulator =
        simulatorWithoutTwins(capacities, set.flows, options.run.record ? step.traceResolution() : -1);
    if (!set.flows.empty() && set.flows.back().isEndless) {
        simulator.startFlow(static_cast<RouteId>(set.flows.size()) - 1, HUGE_VAL);
    }
    step.start(
        simulator, [&] { simulator.halt(); }, context);
    simulator.run(context);
    TrainingRun run = step.finish();
    if (options.run.record) {
        run.recording = std::make_shared<Recording>(
            Recording{traceWithTwins(simulator, capacities, set.flows), run.step, std::move(set.streams)});
        run.recording->trace.epochs = {{0, capacities, builder.standIns()}};
        run.recording->keep(fabric, builder.resources());
    }
    return run;
}

} // namespace

Communicator gpusOfJob(const Fabric& fabric, const TrainingOptions& options) {
    std::vector<NodeIndex> servers = wiredServers(fabric, options.run.servers);
    if (options.placement == Placement::Random) {
        Random(options.run.seed).shuffle(servers);
    }
    Communicator all(fabric, servers);
    // Ranks that talk in every layer are kept within an NVLink domain, and what is left of the domain stays idle.
    const auto usableOf = [&](int island) -> std::int64_t {
        const int size = all.sizeOf(island);
        const bool isDomain =
            all.members[all.firstRank[island]].server != all.members[all.firstRank[island + 1] - 1].server;
        return isDomain && size >= options.block() && all.islands() > 1 ? size / options.block() * options.block()
                                                                        : size;
    };
    std::vector<Communicator::Member> kept;
    std::vector<int> firstRank = {0};
    for (int island = 0; island < all.islands(); ++island) {
        std::copy_n(all.members.begin() + all.firstRank[island], usableOf(island), std::back_inserter(kept));
        firstRank.push_back(static_cast<int>(kept.size()));
    }
    // A job that needs those GPUs too runs with groups that straddle, and a note says so.
    if (static_cast<double>(kept.size()) <
        1.0 * options.pipeline *
            static_cast<double>(std::lcm(options.block(), std::int64_t{options.tensor} * options.context))) {
        return all;
    }
    all.members = std::move(kept);
    all.firstRank = std::move(firstRank);
    return all;
}

TrainingStep::TrainingStep(FlowSet& set, FlowBuilder& builder, const TrainingOptions& options, int mostGpus)
    : fabric_(builder.fabric()), communicator_(gpusOfJob(fabric_, options)),
      job_(options, std::min(mostGpus, communicator_.ranks())),
      plan_{.chunks = options.chunks, .microbatches = job_.microbatches} {
    Placer placer(set, builder, communicator_, job_);
    for (int stage = 0; stage < options.pipeline; ++stage) {
        plan_.stages.push_back(placer.place(stage));
    }
    if (options.sampleSize.positive()) {
        StorageFlows storage(set, builder, options.run.servers);
        storage.addGpus(Direction::In, job_.gpus());
        storage.end();
        plan_.nextBatch = {.bytes = options.sampleSize.count() * job_.sequences() / job_.gpus(),
                           .route = static_cast<RouteId>(set.flows.size()) - 1};
    }
    const int shown = options.run.record ? std::min(mostStagesShown, options.pipeline) : 0;
    for (int row = 0; row < shown; ++row) {
        stagesShown_.push_back(row * (options.pipeline - 1) / std::max(1, shown - 1));
    }
}

double TrainingStep::traceResolution() const {
    double seconds = 0;
    for (const Operation& operation : plan_.stages.front().passes[ForwardPass].operations) {
        seconds += operation.isHead ? 0 : operation.seconds;
    }
    return seconds * plan_.chunks * plan_.microbatches / 1000;
}

void TrainingStep::start(Simulator& simulator, Simulator::Action whenDone, const Context& context) {
    finishPipeline_ = startPipeline(simulator, plan_, stagesShown_, std::move(whenDone), context);
}

TrainingRun TrainingStep::finish() {
    PipelineRun step = finishPipeline_();
    TrainingRun run{job_.gpus(), job_.replicas, job_.microbatches, job_.sequences(),
                    Duration::fromSeconds(step.seconds)};
    run.seconds = step.mean;
    run.stagesShown = stagesShown_;
    run.spans = std::move(step.spans);
    run.memory = job_.memory();
    run.memoryOfAGpu = Bytes::fromCount(HUGE_VAL);
    double peak = 0;
    std::map<const GpuSpec*, double> peaks;
    for (const Communicator::Member& member : std::span(communicator_.members).first(run.gpus)) {
        const GpuSpec& gpu = fabric_.nodes[member.server].part->server().gpu;
        if (!peaks.contains(&gpu)) {
            peaks[&gpu] =
                job_.options.run.calibration->flopsOf(gpu, "").at(static_cast<std::size_t>(job_.options.precision));
        }
        peak += peaks[&gpu];
        run.memoryOfAGpu = std::min(run.memoryOfAGpu, gpu.memory);
    }
    run.crossesNetwork = communicator_.members.front().island != communicator_.members[run.gpus - 1].island;
    run.mfu = job_.modelFlops() / peak / step.seconds;
    addNotes(run, fabric_, communicator_, job_.options);
    return run;
}

Duration TrainingRun::exposedCommunication() const {
    Duration total;
    for (const Activity activity : exposedActivities) {
        total += Duration::fromSeconds(seconds[static_cast<std::size_t>(activity)]);
    }
    return total;
}

Bytes TrainingRun::memoryUsed() const {
    return std::accumulate(memory.begin(), memory.end(), Bytes(),
                           [](Bytes sum, const auto& part) { return sum + part.second; });
}

TrainingRun simulateTraining(const Fabric& fabric, const TrainingOptions& options, const Context& context) {
    return runAlone(fabric, options, INT_MAX, context);
}

std::vector<ScalingPoint> measureScaling(const Fabric& fabric, const TrainingOptions& options, const TrainingRun& whole,
                                         const Context& context) {
    constexpr int mostHalvings = 5;
    constexpr double mostPasses = 2e5;
    std::vector<ScalingPoint> points = {{whole.gpus, whole.mfu, whole.mfu}};
    TrainingOptions smaller = options;
    smaller.run.record = false;
    const int aReplica = whole.gpus / whole.replicas;
    for (int replicas = whole.replicas / 2; replicas > 0 && points.size() <= mostHalvings; replicas /= 2) {
        if (replicas * options.context * options.tensor % options.block() != 0 ||
            replicas * options.context % options.shards != 0) {
            continue;
        }
        const auto mfuOf = [&](int microbatches) {
            smaller.globalBatch = replicas * microbatches * options.microBatch;
            return runAlone(fabric, smaller, replicas * aReplica, context.part(0.5 / mostHalvings)).mfu;
        };
        const double more = std::ceil(1.0 * whole.microbatches * whole.replicas / replicas);
        const bool isFeasible = 2 * more * options.pipeline * options.chunks <= mostPasses;
        points.insert(points.begin(),
                      {replicas * aReplica, isFeasible ? mfuOf(static_cast<int>(more)) : 0, mfuOf(whole.microbatches)});
    }
    return points;
}

} // namespace railyard
