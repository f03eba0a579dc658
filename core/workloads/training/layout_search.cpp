#include "core/workloads/training/layout_search.h"

#include "core/base/parallel.h"
#include "core/workloads/training/stage_plan.h"

namespace railyard {
namespace {

using Layout = std::map<Degree, int>;

void lay(TrainingOptions& job, const Layout& layout) {
    job.tensor = layout.at(Degree::Tensor);
    job.pipeline = layout.at(Degree::Pipeline);
    job.context = layout.at(Degree::Context);
    job.expert = layout.at(Degree::Expert);
    job.expertTensor = layout.at(Degree::ExpertTensor);
    job.shards = layout.at(Degree::Shards);
    job.chunks = layout.at(Degree::Chunks);
    job.microBatch = layout.at(Degree::MicroBatch);
    job.recompute = static_cast<Recompute>(layout.at(Degree::Recompute));
}

Layout layoutOf(const TrainingOptions& job) {
    return {{Degree::Tensor, job.tensor},
            {Degree::Pipeline, job.pipeline},
            {Degree::Context, job.context},
            {Degree::Expert, job.expert},
            {Degree::ExpertTensor, job.tensorOfExperts()},
            {Degree::Shards, job.shards},
            {Degree::Chunks, job.chunks},
            {Degree::MicroBatch, job.microBatch},
            {Degree::Recompute, static_cast<int>(job.recompute)}};
}

std::vector<int> divisorsOf(int number, int most) {
    std::vector<int> divisors = {1};
    for (int divisor = 2; divisor <= std::min(number, most); ++divisor) {
        if (number % divisor == 0) {
            divisors.push_back(divisor);
        }
    }
    return divisors;
}

/// Walks the layouts of one job, and bounds the step of each that fits.
class LayoutWalker {
public:
    LayoutWalker(const Fabric& fabric, const TrainingOptions& job, const std::set<Degree>& fixed,
                 const Context& context)
        : fabric_(fabric), job_(job), given_(layoutOf(job)), fixed_(fixed), context_(context),
          all_(fabric, wiredServers(fabric, job.run.servers)) {
        for (const NodeIndex node : all_.servers) {
            const ServerSpec& own = fabric.nodes[node].part->server();
            server_ = server_ == nullptr || own.gpu.bf16Tflops > server_->gpu.bf16Tflops ? &own : server_;
            memory_ = std::min(memory_, own.gpu.memory);
            Bandwidth links;
            for (const Neighbour& peer : fabric.gpuNetwork().neighbours(node)) {
                links += fabric.capacity(peer.arc);
            }
            nic_ = std::max(nic_, links.bytesPerSecond() / own.gpus());
        }
        if (server_ == nullptr) {
            fail("training needs a working GPU server, and this design has none");
        }
        walk(Degree::Tensor);
        std::ranges::sort(bounded);
    }

    [[noreturn]] void refuse() const {
        if (layouts == 0) {
            fail("no layout is possible with the options that are given{}", refusal_.empty() ? "" : ": " + refusal_);
        }
        fail("none of the {} fits in memory: the smallest needs {} GB per GPU, and {} GB can be used",
             counted(layouts, "layout"), formatNumber(leastMemory_.count() / 1e9),
             formatNumber(memory_.count() * LayoutSearch::memoryShare / 1e9));
    }

    std::vector<std::pair<double, Layout>> bounded;
    int layouts = 0;

private:
    int ranksFor(std::int64_t block) {
        if (!ranks_.contains(block)) {
            // The search offers no layout whose groups would straddle domains for want of GPUs.
            TrainingOptions shallow = job_;
            shallow.pipeline = shallow.context = 1;
            ranks_[block] = gpusOfJob(fabric_, shallow).ranks();
        }
        return ranks_[block];
    }

    /// Each degree's values depend on those before it.
    std::vector<int> valuesOf(Degree degree) const {
        const LanguageModel& model = job_.model;
        const auto chosen = [&](Degree earlier) { return layout_.at(earlier); };
        switch (degree) {
        case Degree::Tensor:
            return divisorsOf(model.heads, std::max(8, std::min(16, all_.lanes)));
        case Degree::Pipeline: {
            std::vector<int> stages(std::clamp(all_.ranks() / chosen(Degree::Tensor), 1, model.layers));
            std::iota(stages.begin(), stages.end(), 1);
            return stages;
        }
        case Degree::Context:
            return divisorsOf(64, job_.sequence / 2048);
        case Degree::Expert:
            return divisorsOf(model.experts.count, 256);
        case Degree::ExpertTensor:
            return model.experts.count > 0 && chosen(Degree::Tensor) > 1 ? std::vector{1, chosen(Degree::Tensor)}
                                                                         : std::vector{chosen(Degree::Tensor)};
        case Degree::Shards:
            // In a pipeline FSDP would gather the weights again for every microbatch.
            return divisorsOf(all_.ranks() / chosen(Degree::Tensor), chosen(Degree::Pipeline) > 1 ? 1 : INT_MAX);
        case Degree::Chunks:
            return divisorsOf(divideRoundingUp(model.layers, chosen(Degree::Pipeline)),
                              chosen(Degree::Pipeline) > 1 ? std::min(20, (model.layers + 2) / chosen(Degree::Pipeline))
                                                           : 1);
        case Degree::MicroBatch:
            return {1, 2, 4, 8};
        default:
            // With fused attention, selective recomputation saves nothing.
            return {static_cast<int>(Recompute::None), static_cast<int>(Recompute::Full)};
        }
    }

    void walk(Degree degree) {
        context_.throwIfStopped();
        for (const int value : fixed_.contains(degree) ? std::vector{given_.at(degree)} : valuesOf(degree)) {
            layout_[degree] = value;
            if (degree == Degree::Recompute) {
                // Recomputing is only ever slower, so it is tried where nothing else fits.
                if (weigh()) {
                    return;
                }
            } else if (degree != Degree::Shards || usesMostGpus()) {
                walk(static_cast<Degree>(static_cast<int>(degree) + 1));
            }
        }
    }

    /// A layout that leaves over a quarter of the GPUs idle is not worth its variants.
    bool usesMostGpus() {
        Layout plain = layout_;
        plain[Degree::Chunks] = plain[Degree::MicroBatch] = 1;
        plain[Degree::Recompute] = 0;
        lay(job_, plain);
        try {
            return TrainingJob(job_, ranksFor(job_.block())).gpus() >= 0.75 * all_.ranks() ||
                   fixed_.contains(Degree::Pipeline);
        } catch (const Error& error) {
            refusal_ = error.what();
            return false;
        }
    }

    /// Returns whether the layout fits.
    bool weigh() {
        lay(job_, layout_);
        std::optional<TrainingJob> split;
        try {
            split.emplace(job_, ranksFor(job_.block()));
        } catch (const Error& error) {
            refusal_ = error.what();
            return false;
        }
        ++layouts;
        Bytes needed;
        for (const auto& part : split->memory()) {
            needed += part.second;
        }
        leastMemory_ = std::min(leastMemory_, needed);
        const bool fits = needed <= memory_ * LayoutSearch::memoryShare;
        if (fits) {
            bounded.emplace_back(boundOf(*split), layout_);
        }
        return fits;
    }

    /// The least time of an exchange: on a fabric that blocks nothing, at the links' nominal rates.
    double secondsOf(const Exchange& exchange, const TrainingJob& split) const {
        const auto [stride, size] = split.groupOf(exchange.among);
        if (size == 1 || exchange.bytes == 0) {
            return 0;
        }
        const double together = std::clamp(std::ceil(1.0 * all_.lanes / stride), 1.0, 1.0 * size);
        const double crosses = together < size && nic_ > 0 ? 1 / nic_ : 0;
        const double inside = together > 1 ? 1 / server_->nvlink.bytesPerSecond() : 0;
        if (exchange.among != Among::Experts) {
            return exchange.bytes * std::max(inside * (crosses > 0 ? 1 - 1 / together : 1), crosses / together);
        }
        const Experts& experts = job_.model.experts;
        return exchange.bytes * std::max(inside * size * experts.chanceOfReaching(1.0 / size) * (1 - 1 / together),
                                         crosses * (size / together - 1) * experts.chanceOfReaching(together / size));
    }

    /// A stage cannot end before the pipeline has reached it, it has done all its passes, and the last has gone back.
    double boundOf(const TrainingJob& split) const {
        const double pace = job_.run.ideal ? 1 : fabric_.design->settings.correctionOf("training").work;
        double bound = 0;
        double shortest = 0;
        for (const int stage : std::set{0, std::max(0, job_.pipeline - 2), job_.pipeline - 1}) {
            const StagePlan plan = planStage(split, stage, server_->gpu, pace);
            double chunk = 0;
            double head = 0;
            for (const Pass& pass : plan.passes) {
                double computing = 0;
                double hidden = 0;
                for (const Operation& operation : pass.operations) {
                    (operation.isHead ? head : computing) += operation.seconds;
                    const double moving = secondsOf(operation.exchange, split);
                    hidden = std::max(hidden, operation.overlaps > 0 ? moving : 0);
                    chunk += operation.overlaps > 0 ? 0 : moving;
                }
                // What is hidden may also run under the head.
                chunk += std::max(computing, hidden - (stage == job_.pipeline - 1 ? head : 0));
            }
            shortest = stage == 0 ? chunk : shortest;
            const double round = job_.chunks * chunk + (stage == job_.pipeline - 1 ? head : 0);
            double weights = 0;
            for (const Exchange& exchange : plan.weights) {
                weights = std::max(weights, 2 * job_.chunks * secondsOf(exchange, split));
            }
            bound = std::max({bound, split.microbatches * round + stage * shortest + plan.optimizer, weights});
        }
        return bound;
    }

    const Fabric& fabric_;
    TrainingOptions job_;
    Layout given_;
    const std::set<Degree>& fixed_;
    const Context& context_;
    Communicator all_;
    const ServerSpec* server_ = nullptr; ///< The fastest kind, so that a bound holds for all.
    Bytes memory_ = Bytes::fromCount(HUGE_VAL);
    Bytes leastMemory_ = Bytes::fromCount(HUGE_VAL);
    double nic_ = 0; ///< The bytes a second that a GPU can send.
    std::map<std::int64_t, int> ranks_;
    Layout layout_;
    std::string refusal_;
};

} // namespace

LayoutSearch searchLayouts(const Fabric& fabric, const TrainingOptions& job, const std::set<Degree>& fixed,
                           const Context& context, bool exhaustive) {
    constexpr int aBatch = 8;
    constexpr std::size_t kept = 6;
    const LayoutWalker walker(fabric, job, fixed, context);
    if (walker.bounded.empty()) {
        walker.refuse();
    }
    LayoutSearch search{.layouts = walker.layouts, .fitting = static_cast<int>(walker.bounded.size())};
    const int budget =
        exhaustive ? search.fitting : std::clamp(400'000 / static_cast<int>(fabric.gpuServers().size()) / 8, 48, 400);
    const auto couldWin = [&] {
        return search.simulated < search.fitting &&
               (exhaustive || search.best.empty() ||
                walker.bounded[search.simulated].first < search.best.front().run.step.seconds());
    };
    // The batches are the same for any number of threads, and so is the result.
    while (couldWin() && search.simulated < budget) {
        std::vector<LayoutSearch::Tried> batch(std::min(aBatch, search.fitting - search.simulated), {job});
        forEachInParallel(static_cast<int>(batch.size()), context.part(1.0 * aBatch / budget),
                          [&](int index, const Context& part) {
                              LayoutSearch::Tried& own = batch[index];
                              lay(own.options, walker.bounded[search.simulated + index].second);
                              own.options.run.record = false;
                              own.run = simulateTraining(fabric, own.options, part);
                          });
        search.simulated += static_cast<int>(batch.size());
        std::ranges::move(batch, std::back_inserter(search.best));
        std::ranges::stable_sort(search.best, {}, [](const LayoutSearch::Tried& own) { return own.run.step; });
        search.best.resize(std::min(kept, search.best.size()));
    }
    search.isCutShort = couldWin();
    return search;
}

} // namespace railyard
