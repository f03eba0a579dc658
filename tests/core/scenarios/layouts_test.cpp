// The layouts of current clusters, each against a count of its bytes.
#include "core/scenarios/scenarios.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <fmt/ranges.h>

#include <numeric>

namespace railyard::test::layouts_test {

const std::string b200 = "rail-optimized --server dgx-b200 --switch qm9700 --servers ";
const std::string h100 = "rail-optimized --server dgx-h100 --switch qm9700 --servers ";
const std::string served = "inference --input-tokens 1000 --output-tokens 100 --count 400 ";

QString notesOf(const Report& report) {
    return QString::fromStdString(fmt::format("{}", fmt::join(report.notes, " ")));
}

class LayoutsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fsdpGathersTwiceAndScattersOnce() {
        const std::string job = "training --model llama-3.1-8b --sequence 1 --global-batch 8 --ideal";
        const Report sharded = simulate(h100 + "1", job + " --fsdp 8");
        // Each of the three moves 7/8 of 8.03 billion values of 2 bytes, at 450 GB/s.
        VERIFY_NEAR(sharded.number("/step_parts_s/data"), 3 * 7 / 8.0 * 8.03e9 * 2 / 450e9, 0.15);
        QVERIFY(sharded.number("/memory_parts_GB/weights") <
                simulate(h100 + "1", job).number("/memory_parts_GB/weights") / 4);
    }

    void aTokenReachesAShareOfTheExpertsAsOftenAsADrawDoes() {
        const Experts& experts = builtInModel("deepseek-v3").experts;
        Random random(5);
        std::vector<int> all(experts.count);
        std::iota(all.begin(), all.end(), 0);
        int reached = 0;
        for (int token = 0; token < 5000; ++token) {
            random.shuffle(all);
            reached += std::ranges::min(std::span(all).first(experts.perToken)) < experts.count / 8 ? 1 : 0;
        }
        VERIFY_NEAR(experts.chanceOfReaching(1 / 8.0), reached / 5000.0, 0.03);
    }

    void aTokenCrossesTheNetworkOnceForEachServer() {
        const Report run =
            simulate(h100 + "4", "training --model deepseek-v3 --ep 32 --global-batch 32 --sequence 4096 --ideal");
        // Eight experts miss a server with a chance of 9.6%, so 2.71 copies leave by each NIC of 50 GB/s, and not six.
        // That happens twice in each of 58 layers and in either pass. The gradients take a little of the same links.
        VERIFY_NEAR(run.number("/step_parts_s/expert"), 4.0 * 58 * 4096 * 7168 * 2 * 2.711 / 50e9, 0.02);
    }

    void overlapHidesExpertTrafficAndImbalanceAddsToIt() {
        const std::string job = "training --model deepseek-v3 --ep 32 --sequence 4096";
        const Duration plain = simulate(b200 + "4", job).time;
        QVERIFY(simulate(b200 + "4", job + " --overlap-experts").time < plain * 0.9);
        QVERIFY(simulate(b200 + "4", job + " --expert-imbalance 1.5").time > plain * 1.2);
        QVERIFY(simulate(b200 + "4", job + " --mtp 1").time > plain);
    }

    void deepSeeksPublishedLayoutsRankAsMeasured() {
        // Megatron-Bridge gives 19.7 s and 23.3 s for these.
        const std::string job = "training --model deepseek-v3 --precision fp8 --global-batch 4096 --sequence 4096 ";
        QVERIFY(simulate(b200 + "32", job + "--pp 8 --virtual-stages 2 --ep 32 --overlap-experts").time <
                simulate(b200 + "32", job + "--pp 16 --ep 8").time);
    }

    void groupsKeepToTheirNvLinkDomainOrAreReported() {
        const std::string racks = "rail-optimized --server gb200 --switch qm9700 --servers 36 --nvlink-domain 18";
        const Report kept = simulate(racks, "training --model deepseek-v3 --ep 64");
        QCOMPARE(kept.number("/gpus"), 128.0);
        VERIFY_CONTAINS(notesOf(kept), "keeps to one NVLink domain");
        QVERIFY(!notesOf(kept).contains("straddle"));
        VERIFY_CONTAINS(notesOf(simulate(racks, "training --model deepseek-v3 --ep 128")), "straddle");
    }

    void aJobThatDoesNotFitSaysSoFirst() {
        QVERIFY(simulate(h100 + "1", "training --model llama-3.1-405b").headline.starts_with("Does not fit"));
        QVERIFY(simulate(h100 + "1", "training --model llama-3.1-8b --tp 4").headline.starts_with("Step"));
        QCOMPARE(simulate(h100 + "4", "training --model llama-3.1-8b --on gpu01,gpu02").number("/gpus"), 16.0);
    }

    void aLatentCacheIsHeldOnceOnlyUnderDataParallelAttention() {
        const std::string job = "inference --model deepseek-v3 --precision fp8 --tp 8 --ideal --input-tokens 1000 "
                                "--output-tokens 30000 --count 16 --concurrency 16";
        // Split by heads, every GPU holds and reads the whole of each cache.
        QVERIFY(simulate(b200 + "1", job + " --ep 8 --attention-dp").number("/capacity_per_s") >
                1.2 * simulate(b200 + "1", job).number("/capacity_per_s"));
    }

    void aCacheInFp8IsHalfTheBytesToHandOver() {
        const std::string job = served + "--model llama-3.1-8b --rate 10 --tp 1 --replicas 2 --prefill-replicas 1";
        VERIFY_NEAR(simulate(h100 + "1", job + " --kv-precision fp8").number("/kv_transfer_bytes"),
                    400 * 1000 * 65536.0, 0.01);
    }

    void draftsThatAreKeptShareOneReadingOfTheWeights() {
        const std::string job = served + "--model llama-3.1-70b --tp 8 --concurrency 1 --ideal";
        const double plain = simulate(h100 + "1", job).number("/itl_ms/mean");
        // Three drafts at 50% give 1.875 tokens a pass, and drafting costs about 8% of a pass.
        VERIFY_NEAR(simulate(h100 + "1", job + " --draft-tokens 3 --acceptance 50%").number("/itl_ms/mean"),
                    plain * 1.08 / 1.875, 0.03);
        QVERIFY(simulate(h100 + "1", job + " --draft-tokens 3 --acceptance 0%").number("/itl_ms/mean") > plain);
    }

    void stagesHoldAModelThatOneServerCannot() {
        const std::string job = served + "--model llama-3.1-405b --tp 8 --rate 1";
        VERIFY_REFUSED(simulate(h100 + "2", job), "GB");
        QCOMPARE(simulate(h100 + "2", job + " --pp 2").number("/completed"), 400.0);
    }

    void replicasThatShareUplinksSlowEachOther() {
        const std::string tapered = "leaf-spine --server dgx-h200 --switch qm9700 --servers 8 --servers-per-leaf 3 "
                                    "--oversubscription 8";
        const auto firstToken = [&](const std::string& more) {
            return simulate(tapered,
                            "inference --model deepseek-v3 --precision fp8 --tp 32 --ep 32 --attention-dp --ideal "
                            "--input-tokens 4000 --output-tokens 1 " +
                                more)
                .number("/ttft_ms/mean");
        };
        // Each replica has the same work. The two of them meet on the uplinks of the middle leaf.
        QVERIFY(firstToken("--replicas 2 --count 64 --concurrency 64") >
                1.1 * firstToken("--replicas 1 --count 32 --concurrency 32"));
    }

    void aShortRunSaysThatItHidesAnOverload() {
        const std::string job = "inference --model llama-3.1-70b --tp 8 --input-tokens 2000 --output-tokens 200 ";
        const Report flooded = simulate(h100 + "1", job + "--count 3000 --rate 1000");
        const double capacity = flooded.number("/capacity_per_s");
        VERIFY_NEAR(capacity, 3000 / flooded.number("/duration_s"), 0.1);
        const auto headlineAt = [&](double load) {
            return simulate(h100 + "1", fmt::format("{}--count 200 --rate {}", job, load * capacity)).headline;
        };
        QVERIFY(headlineAt(1.3).starts_with("Overloaded"));
        QVERIFY(headlineAt(0.7).starts_with("First token"));
    }
};

RAILYARD_TEST(LayoutsTest)

} // namespace railyard::test::layouts_test

#include "layouts_test.moc"
