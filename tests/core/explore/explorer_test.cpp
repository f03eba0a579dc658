#include "core/base/parallel.h"
#include "core/explore/findings.h"
#include "core/explore/forecast.h"
#include "core/growth/growth.h"
#include "core/io/design_file.h"
#include "core/physical/plan.h"
#include "core/results/explore_json.h"
#include "core/workloads/training/layout_search.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <nlohmann/json.hpp>

#include <sstream>
#include <thread>

namespace railyard::test::explorer_test {

Brief briefOf(const std::string& options, const std::string& workload) {
    const Command job = commandOf(workload);
    return {commandOf("explore --server dgx-h100 " + options).options,
            {"", job.word, job.options},
            std::make_shared<const Catalog>(builtInCatalog())};
}

std::vector<std::string> frontOf(const Exploration& found) {
    std::vector<std::string> recipes;
    for (const Candidate& own : found.candidates) {
        if (own.isOnFront) {
            recipes.push_back(own.recipe);
        }
    }
    return recipes;
}

const std::string small = "--gpus 512 --switch qm9700 --planes 1 --oversubscription 1,2,4";
const std::string dense = "training --model llama-3.1-8b --tp 8 --global-batch 512";

class ExplorerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void pruningKeepsTheFrontOfAnExhaustiveSearch() {
        std::ptrdiff_t pruned = 0;
        for (const std::string& job :
             {std::string("all-to-all --bytes 64MiB"), std::string("all-reduce --routing ecmp"), dense}) {
            const Exploration quick = explore({briefOf(small, job)});
            const Exploration whole = explore({briefOf(small + " --exhaustive", job)});
            QCOMPARE(frontOf(quick), frontOf(whole));
            QCOMPARE(quick.recommended()->recipe, whole.recommended()->recipe);
            pruned += std::ranges::count(quick.candidates, LeftOut::Beaten, &Candidate::leftOut);
        }
        QVERIFY(pruned > 0);
    }

    void theThreadsDoNotChangeTheResult() {
        const Brief brief = briefOf(small, "all-to-all");
        useThreads(1);
        const std::string alone = exploreJson(explore({brief}), "", {}).dump();
        useThreads(5);
        const std::string together = exploreJson(explore({brief}), "", {}).dump();
        useThreads(static_cast<int>(std::thread::hardware_concurrency()));
        QCOMPARE(alone, together);
    }

    void shardsAddUpAndMissingOnesAreNoticed() {
        const Brief brief = briefOf(small, "all-to-all");
        const auto shardOf = [](const Brief& own, int index) {
            return std::pair(std::to_string(index),
                             exploreJson(explore({own, nullptr, {index, 2}}), fingerprintOf(own), {index, 2}).dump());
        };
        const auto first = shardOf(brief, 1);
        QCOMPARE(frontOf(mergeShards({first, shardOf(brief, 2)}).first), frontOf(explore({brief})));
        VERIFY_REFUSED(mergeShards({first}), "missing");
        VERIFY_REFUSED(mergeShards({first, first}), "twice");
        VERIFY_REFUSED(mergeShards({first, shardOf(briefOf(small, "all-reduce"), 2)}), "another search");
    }

    void theLimitThatBindsIsNamed() {
        for (const auto& [limit, words] : {std::pair("--budget 1000", "the budget binds"),
                                           {"--max-kw 1", "the power binds"},
                                           {"--max-racks 2", "the racks bind"}}) {
            const Exploration found = explore({briefOf(small + " " + limit, "all-reduce")});
            QVERIFY(found.recommended() == nullptr);
            VERIFY_CONTAINS(summaryOf(found).c_str(), words);
        }
    }

    void aStoppedSearchKeepsWhatItFound() {
        std::stop_source stop;
        const Exploration found =
            explore({briefOf(small, "all-reduce"), nullptr, {}, [&](const Exploration&) { stop.request_stop(); }},
                    Context(stop.get_token()));
        QVERIFY(!found.isComplete());
        QVERIFY(found.recommended() != nullptr);
    }

    // Wang et al., arXiv 2307.12169: rail-only saves 38% to 77% at the same dense step, and experts' exchanges
    // take 8.2% to 11.2% longer.
    void railOnlySavesForDenseTrainingAndCostsExperts() {
        const std::string both = "--gpus 512 --switch qm9700 --planes 1 --oversubscription 1 --exhaustive --topology ";
        const Candidate rails = *explore({briefOf(both + "rail-only", dense)}).recommended();
        const Candidate spines =
            *explore({briefOf(both + "rail-optimized --servers-per-leaf 32", dense)}).recommended();
        VERIFY_NEAR(rails.seconds, spines.seconds, 0.001);
        QVERIFY(rails.networkCost < 0.62 * spines.networkCost && rails.networkCost > 0.23 * spines.networkCost);
        QCOMPARE(rails.relayCost, 0);
        const Exploration experts = explore({briefOf(both + "rail-only", "all-to-all")});
        QVERIFY(experts.recommended()->relayCost > 0.082 && experts.recommended()->relayCost < 0.112);
        VERIFY_CONTAINS(summaryOf(experts).c_str(), "relayed");
    }

    void theChosenDesignKeepsTheOptionsConsidered() {
        const Brief brief = briefOf(small, "all-to-all");
        const Exploration found = explore({brief});
        const Design chosen = adopt(brief, found, *found.recommended());
        QCOMPARE(planPhysically(compileFabric(chosen)).totals.networkCost, found.recommended()->networkCost);
        std::ostringstream file;
        writeDesign(file, chosen);
        QVERIFY(readDesign(file.str()).settings.considered == chosen.settings.considered);
        QVERIFY(chosen.settings.considered->rows.size() > frontOf(found).size());
    }

    void theBestLayoutIsThatOfAnExhaustiveSearch() {
        const Fabric fabric = compileFabric(railDesign(4, 2, 2));
        for (const char* model : {"llama-3.1-8b", "mixtral-8x7b"}) {
            TrainingOptions job;
            job.model = builtInModel(model);
            job.globalBatch = 32;
            job.sequence = 2048;
            const std::set fixed = {Degree::Chunks, Degree::MicroBatch};
            const LayoutSearch quick = searchLayouts(fabric, job, fixed);
            const LayoutSearch whole = searchLayouts(fabric, job, fixed, {}, true);
            QCOMPARE(quick.best.front().run.step.seconds(), whole.best.front().run.step.seconds());
            QVERIFY(quick.simulated < whole.simulated);
        }
    }

    void aPoolHoldsInALongRunWithAnotherSeed() {
        const std::string design = "rail-optimized --server dgx-h100 --switch qm9700 --servers 2";
        const std::string load = "inference --model llama-3.1-8b --input-tokens 2000 --output-tokens 100 --rate 30 ";
        const Report found = simulate(design, load + "--target-ttft 400ms --target-itl 20ms --search");
        const auto layout =
            std::ranges::find(found.values, "/layouts/0/options", &decltype(found.values)::value_type::first);
        const Report again =
            simulate(design, load + "--count 12000 --seed 99 " + std::get<std::string>(layout->second));
        QVERIFY(again.number("/ttft_ms/p99") < 440 && again.number("/itl_ms/p99") < 22);
        VERIFY_REFUSED(simulate(design, load + "--target-ttft 1ms --search"), "even a lone request");
    }

    void aForecastSaysWhatRunsOutWhen() {
        const Forecast plan =
            forecast(railDesign(64), builtInCatalog(), {{"demand", "a=1024,b=2048,c=4096"}, {"max-kw", "2000"}});
        // Two tiers of 64 ports hold 2,048 GPUs, and 256 servers of 10.2 kW pass 2 MW.
        QCOMPARE(plan.runsOut.at("power"), "b");
        QVERIFY(plan.runsOut.contains("spines") && plan.phases.back().movedLinks > 0);
        QCOMPARE(plan.phases[1].addedServers, 64);
        QCOMPARE(plan.phases.back().gpus, 4096);
    }
};

RAILYARD_TEST(ExplorerTest)

} // namespace railyard::test::explorer_test

#include "explorer_test.moc"
