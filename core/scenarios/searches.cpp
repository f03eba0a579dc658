#include "core/scenarios/searches.h"

#include "core/workloads/inference/pool_search.h"
#include "core/workloads/training/layout_search.h"

namespace railyard {
namespace {

using Arguments = std::vector<std::pair<std::string, std::string>>;

/// Lists a layout for programs, without the options that were given.
void listLayout(Report& report, std::size_t place, Arguments arguments, const Scenario& scenario, int gpus) {
    std::erase_if(arguments,
                  [&](const auto& own) { return own.second.empty() || scenario.options.contains(own.first); });
    report.set(fmt::format("/layouts/{}/options", place), asArguments(arguments));
    report.set(fmt::format("/layouts/{}/gpus", place), 1.0 * gpus);
}

std::string unlessOne(int number) {
    return number > 1 ? std::to_string(number) : "";
}

Arguments argumentsOf(const TrainingOptions& job) {
    return {{"tp", std::to_string(job.tensor)},
            {"pp", std::to_string(job.pipeline)},
            {"cp", unlessOne(job.context)},
            {"ep", unlessOne(job.expert)},
            {"expert-tp", job.tensorOfExperts() != job.tensor ? std::to_string(job.tensorOfExperts()) : ""},
            {"fsdp", unlessOne(job.shards)},
            {"virtual-stages", unlessOne(job.chunks)},
            {"micro-batch", unlessOne(job.microBatch)},
            {"recompute", job.recompute == Recompute::None ? "" : recomputes.of(job.recompute)},
            {"global-batch", std::to_string(*job.globalBatch)}};
}

std::string titleOf(const TrainingOptions& job) {
    std::string title = fmt::format("TP {}", job.tensor);
    for (const auto& [name, degree] : {std::pair("PP ", job.pipeline),
                                       {"CP ", job.context},
                                       {"EP ", job.expert},
                                       {"FSDP ", job.shards},
                                       {"virtual ", job.chunks},
                                       {"micro ", job.microBatch}}) {
        title += degree > 1 ? fmt::format(" · {}{}", name, degree) : "";
    }
    return title + (job.tensorOfExperts() != job.tensor ? " · whole experts" : "") +
           (job.recompute == Recompute::Full ? " · recompute" : "");
}

Arguments argumentsOf(const ServingPool& pool) {
    const auto flag = [](bool isOn) { return isOn ? "on" : ""; };
    Arguments all = {{"tp", std::to_string(pool.decode.tensor)},
                     {"ep", unlessOne(pool.decode.expert)},
                     {"attention-dp", flag(pool.decode.attentionDp)},
                     {"pp", unlessOne(pool.decode.pipeline)},
                     {"replicas", std::to_string(pool.decoders + pool.prefillers)},
                     {"policy", policies.of(pool.policy)}};
    if (pool.prefillers > 0) {
        all.insert(all.end(), {{"prefill-replicas", std::to_string(pool.prefillers)},
                               {"prefill-tp", std::to_string(pool.prefill.tensor)},
                               {"prefill-ep", unlessOne(pool.prefill.expert)},
                               {"prefill-attention-dp", flag(pool.prefill.attentionDp)}});
    }
    return all;
}

std::string titleOf(const ServingPool& pool) {
    const auto shape = [](int count, const ReplicaLayout& layout) {
        return fmt::format("{} × {} {}{}", count, layout.attentionDp ? "EP" : "TP", layout.tensor,
                           layout.pipeline > 1 ? fmt::format(" PP {}", layout.pipeline) : "");
    };
    return shape(pool.decoders, pool.decode) +
           (pool.prefillers > 0 ? fmt::format(", prefill {}", shape(pool.prefillers, pool.prefill)) : "");
}

/// The trials that no other beats in both speeds.
std::vector<SeriesPoint> frontOf(std::vector<SeriesPoint> points) {
    std::ranges::sort(points, std::greater(), [](SeriesPoint point) { return std::pair(point.x, point.y); });
    std::vector<SeriesPoint> front;
    for (const SeriesPoint& point : points) {
        if (front.empty() || point.y > front.back().y) {
            front.push_back(point);
        }
    }
    return front;
}

} // namespace

OptionType<bool> searchType() {
    return option::flag("Layout as given", "Best layout");
}

const std::vector<std::string>& layoutOptionsOf(std::string_view workload) {
    // Those of training are in the order of Degree.
    static const std::vector<std::string> training = {
        "tp", "pp", "cp", "ep", "expert-tp", "fsdp", "virtual-stages", "micro-batch", "recompute"};
    static const std::vector<std::string> serving = {
        "tp",         "ep",         "attention-dp",        "pp", "replicas", "policy", "prefill-replicas",
        "prefill-tp", "prefill-ep", "prefill-attention-dp"};
    return workload == "training" ? training : serving;
}

Report searchTraining(const ScenarioInput& input, TrainingOptions& job) {
    Report report;
    if (!job.globalBatch) {
        job.globalBatch = 2 * Communicator(input.fabric, wiredServers(input.fabric, job.run.servers)).ranks();
        report.noteOnInput(
            {fmt::format("Layouts are compared at a batch of {}, two for each GPU. --global-batch overrules that.",
                         counted(*job.globalBatch, "sequence"))});
    }
    std::set<Degree> fixed;
    const std::vector<std::string>& ids = layoutOptionsOf("training");
    for (std::size_t degree = 0; degree < ids.size(); ++degree) {
        if (input.scenario.options.contains(ids[degree])) {
            fixed.insert(static_cast<Degree>(degree));
        }
    }
    const LayoutSearch search = searchLayouts(input.fabric, job, fixed, input.context);
    Plot plot{fmt::format("The best of {}, of which {} fit", counted(search.layouts, "layout"),
                          formatNumber(search.fitting))};
    for (const auto& [own, run] : search.best) {
        listLayout(report, plot.bars.size(), argumentsOf(own), input.scenario, run.gpus);
        report.set(fmt::format("/layouts/{}/step_s", plot.bars.size()), run.step.seconds());
        report.set(fmt::format("/layouts/{}/memory_GB", plot.bars.size()), run.memoryUsed().count() / 1e9);
        plot.bars.push_back({titleOf(own), run.step.seconds(), formatDuration(run.step), plot.bars.empty() ? 0 : 7});
    }
    report.set("/search/layouts", 1.0 * search.layouts);
    report.set("/search/fitting", 1.0 * search.fitting);
    report.set("/search/simulated", 1.0 * search.simulated);
    if (search.isCutShort) {
        report.notes.push_back(fmt::format(
            "The search simulated the {} most promising layouts, so another may be faster.", search.simulated));
    }
    report.plots = {plot};
    report.detail = plot.bars.front().name;
    const bool records = job.run.record;
    job = search.best.front().options;
    job.run.record = records;
    return report;
}

Report searchServing(const ScenarioInput& input, InferenceScenario& job) {
    const auto has = [&](const char* id) { return input.scenario.options.contains(id); };
    if (job.concurrency || job.requests.back().arrival <= Duration() ||
        (!job.firstTokenTarget && !job.betweenTokensTarget)) {
        fail("a search needs requests that arrive at a rate, and a target for the first token or between tokens");
    }
    PoolQuestion question{.target = {job.firstTokenTarget, job.betweenTokensTarget},
                          .keepsDecode = has("ep") || has("attention-dp") || has("pp"),
                          .keepsPrefill = has("prefill-ep") || has("prefill-attention-dp"),
                          .keepsPolicy = has("policy"),
                          .prefillers = has("prefill-replicas") ? std::optional(job.prefillReplicas) : std::nullopt};
    question.requestsFor = [&job](Duration length, std::uint64_t seed) {
        RequestPattern pattern = job;
        pattern.count = static_cast<int>(std::clamp(length.seconds() * job.perSecond, 500.0, 300'000.0));
        std::vector<Request> requests = job.trace ? job.requests : makeRequests(pattern, seed);
        prolong(requests, length);
        return requests;
    };
    const PoolSearch search = searchPools(input.fabric, job, question, input.context);
    Report report;
    Plot bars{"The fewest GPUs that hold the rate"};
    for (const ServingPool& pool : search.best) {
        listLayout(report, bars.bars.size(), argumentsOf(pool), input.scenario, pool.gpus());
        bars.bars.push_back(
            {titleOf(pool), 1.0 * pool.gpus(), counted(pool.gpus(), "GPU"), pool.prefillers > 0 ? 1 : 0});
    }
    report.plots = {bars,
                    {.title = "Throughput against speed",
                     .xTitle = "tokens a second for each user",
                     .yTitle = "tokens/s per GPU",
                     .series = {{"one pool", frontOf(search.speeds[0])}, {"prefill pool", frontOf(search.speeds[1])}}}};
    report.detail = fmt::format("{} as {}, by {}", bars.bars.front().text, bars.bars.front().name,
                                policies.of(search.best.front().policy));
    search.best.front().layOut(job);
    if (!has("count") && !job.trace) {
        job.requests = question.requestsFor(search.longRun, job.run.seed);
        markSheddable(job.requests, job.lowPriority, job.run.seed);
    }
    // The search has answered what the targets ask.
    job.firstTokenTarget = job.betweenTokensTarget = std::nullopt;
    return report;
}

void addSearch(Report& report, const Report& search) {
    if (search.plots.empty()) {
        return;
    }
    report.detail = search.detail;
    report.figures.push_back({"layout", "Layout", search.detail});
    report.notes.insert(report.notes.end(), search.notes.begin(), search.notes.end());
    report.inputNotes.insert(report.inputNotes.end(), search.inputNotes.begin(), search.inputNotes.end());
    report.values.insert(report.values.end(), search.values.begin(), search.values.end());
    report.plots.insert(report.plots.begin(), search.plots.begin(), search.plots.end());
}

} // namespace railyard
