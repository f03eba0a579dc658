
#include "core/catalog/catalog.h"
#include "core/model/faults.h"
#include "core/workloads/training/job.h"
#include "core/workloads/training/training.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <QTest>

#include <numeric>

namespace railyard::test::training_test {

TrainingOptions jobOf(const char* model, int tensor, int pipeline, int batch) {
    return {
        .model = builtInModel(model), .tensor = tensor, .pipeline = pipeline, .globalBatch = batch, .sequence = 4096};
}

TrainingRun train(const TrainingOptions& options, const Design& design) {
    return simulateTraining(compileFabric(design), options);
}

double secondsOf(const TrainingRun& run, Activity activity) {
    return run.seconds[static_cast<std::size_t>(activity)];
}

/// A microbatch takes 1 s forward and 2 s back through a stage, and nothing is sent.
PipelineRun runBare(int stages, int chunks, int microbatches) {
    const StagePlan stage{
        .passes = {Pass{{{Activity::Forward, 1.0 / chunks}}}, Pass{{{Activity::Backward, 2.0 / chunks}}}}};
    Simulator simulator;
    const PipelinePlan plan{std::vector(stages, stage), chunks, microbatches};
    const auto finish = startPipeline(simulator, plan, {}, [] {});
    simulator.run();
    return finish();
}

class TrainingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aJobThatNeedsEveryGpuStraddlesItsRacksAndSaysSo() {
        const Report report = simulate("rail-optimized --server gb200 --switch qm9700 --servers 144",
                                       "training --model deepseek-v3 --ep 64 --pp 9");
        VERIFY_CONTAINS(listed(report.notes, 9).c_str(), "7 of the 9 expert-parallel groups straddle");
    }

    void theBubbleIsMegatronsFormula() {
        for (const int stages : {1, 2, 5, 8}) {
            for (int chunks = 1; chunks <= (stages > 1 ? 4 : 1); ++chunks) {
                for (const int rounds : {1, 2, 6}) {
                    // Narayanan et al., SC 2021: the bubble is (p - 1) / (v m) of the time spent computing.
                    const int microbatches = stages * rounds;
                    const PipelineRun run = runBare(stages, chunks, microbatches);
                    VERIFY_NEAR(run.seconds, 3.0 * microbatches * (1 + (stages - 1.0) / (chunks * microbatches)), 1e-9);
                    QVERIFY(std::abs(run.mean[static_cast<std::size_t>(Activity::Bubble)] -
                                     3 * (stages - 1.0) / chunks) < 1e-9);
                }
            }
        }
    }

    void anyNumberOfMicrobatchesFinishesNoSoonerThanTheFormula() {
        Random random(3);
        for (int trial = 0; trial < 300; ++trial) {
            const int stages = 2 + random.below(7);
            const int chunks = 1 + random.below(4);
            const int microbatches = 1 + random.below(30);
            const double seconds = runBare(stages, chunks, microbatches).seconds;
            QVERIFY(seconds > 3 * (microbatches + (stages - 1.0) / chunks) - 1e-9);
            QVERIFY(seconds < 3 * (microbatches + stages - 1) + 1e-9);
        }
    }

    void idealTensorParallelismPaysForFourAllReducesALayer() {
        TrainingOptions options = jobOf("llama-3.1-8b", 8, 1, 1);
        options.run.ideal = true;
        const TrainingRun run = train(options, railDesign(1));
        // Each sends 2 x 7/8 of 4,096 x 4,096 values of 2 bytes, at 450 GB/s.
        VERIFY_NEAR(secondsOf(run, Activity::Tensor), 32 * 4 * 2 * 7 / 8.0 * 4096 * 4096 * 2 / 450e9, 1e-9);
        VERIFY_NEAR(std::accumulate(run.seconds.begin(), run.seconds.end(), 0.0), run.step.seconds(), 1e-9);
    }

    void aTinyBatchWaitsForItsGradients() {
        TrainingOptions options = jobOf("llama-3.1-8b", 1, 1, 64);
        options.sequence = 1;
        options.run.ideal = true;
        // A gather and a scatter of 8.03 billion values of 2 bytes, round 64 GPUs with 400 GB/s a server.
        VERIFY_NEAR(secondsOf(train(options, railDesign(8)), Activity::Data), 2 * 63 / 64.0 * 8.03e9 * 2 / 400e9, 0.01);
        options.sequence = 4096;
        options.globalBatch = 4096;
        QVERIFY(train(options, railDesign(8)).exposedCommunication().seconds() < 0.01);
    }

    void aStragglerHoldsTheWholeJobBack() {
        Design design = railDesign(4);
        const TrainingOptions options = jobOf("llama-3.1-8b", 1, 1, 512);
        const Duration healthy = train(options, design).step;
        setHealthByName(design, "gpu03", 0.5);
        const TrainingRun slow = train(options, design);
        VERIFY_NEAR(slow.step / healthy, 2.0, 0.01);
        VERIFY_NEAR(secondsOf(slow, Activity::Straggler) / healthy.seconds(), 1.0, 0.01);
    }

    void aTaperCostsExpertsTheirAllToAll() {
        TrainingOptions options = jobOf("deepseek-v3", 1, 1, 128);
        options.expert = 128;
        options.run.ideal = true;
        // A NIC carries the 120/128 that leaves its server; at 8:1, an eighth as much carries the half that leaves its
        // unit.
        const double ratio = secondsOf(train(options, railDesign(16, 8, 8)), Activity::Expert) /
                             secondsOf(train(options, railDesign(16, 8)), Activity::Expert);
        VERIFY_NEAR(ratio, 8 * 0.5 / (120 / 128.0), 0.05);
    }

    void contextParallelismHidesBehindAttentionUntilTheLinksAreSlow() {
        TrainingOptions options = jobOf("llama-3.1-8b", 8, 1, 1);
        options.context = 4;
        options.sequence = 131072;
        QCOMPARE(secondsOf(train(options, railDesign(4)), Activity::Context), 0.0);
        Design design = railDesign(4);
        setHealthByName(design, "leaf01", 0.01);
        QVERIFY(secondsOf(train(options, design), Activity::Context) > 1);
    }

    void activationsAreKorthikantisAndTooManyDrawAWarning() {
        TrainingOptions options = jobOf("gpt3-175b", 8, 8, 64);
        options.sequence = 2048;
        const TrainingRun run = train(options, railDesign(8));
        // The first stage holds 34 s b h L / t bytes.
        VERIFY_NEAR(run.memory.back().second.count(), 34.0 * 2048 * 12288 * 96 / 8, 1e-9);
        QVERIFY(run.notes.empty());
        options.microBatch = 8;
        VERIFY_CONTAINS(train(options, railDesign(8)).notes.at(0).c_str(), "not to fit in memory");
        options.recompute = Recompute::Full;
        QVERIFY(train(options, railDesign(8)).notes.empty());
    }

    void slowStorageStarvesTheStep() {
        TrainingOptions options = jobOf("llama-3.1-8b", 1, 1, 32);
        options.sampleSize = Bytes::fromCount(10e9);
        const TrainingRun run = train(
            options,
            generate("rail-optimized",
                     {.servers = 4, .server = "dgx-h100", .storage = StorageNetwork::Separate, .storageServers = 1}));
        VERIFY_NEAR(run.step.seconds(), 32 * 10e9 / 50e9, 1e-3);
        QVERIFY(secondsOf(run, Activity::Loading) > 5);
    }

    void theSameBatchScalesWorseThanAGrowingOne() {
        const Fabric fabric = compileFabric(railDesign(16));
        const TrainingOptions options = jobOf("llama-3.1-8b", 2, 4, 64);
        const std::vector<ScalingPoint> points = measureScaling(fabric, options, simulateTraining(fabric, options));
        QCOMPARE(points.front().gpus, 8);
        QVERIFY(points.front().mfuWithTheSameBatch > 1.4 * points.back().mfuWithTheSameBatch);
        VERIFY_NEAR(points.front().mfuWithTheSameBatchAGpu, points.back().mfuWithTheSameBatchAGpu, 0.1);
    }

    void anImpossibleSplitIsRefused() {
        VERIFY_REFUSED(train(jobOf("llama-3.1-8b", 3, 1, 8), railDesign(1)), "32 attention heads");
        VERIFY_REFUSED(train(jobOf("llama-3.1-8b", 8, 2, 8), railDesign(1)), "needs 16 GPUs");
        VERIFY_REFUSED(train(jobOf("llama-3.1-8b", 1, 1, 900'000'000), railDesign(1)), "at most");
    }
};

RAILYARD_TEST(TrainingTest)

} // namespace railyard::test::training_test

#include "training_test.moc"
