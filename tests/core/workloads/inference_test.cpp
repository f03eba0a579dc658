#include "core/generate/side_networks.h"
#include "core/growth/layers.h"
#include "core/model/faults.h"
#include "core/model/link_edits.h"
#include "core/workloads/inference/inference.h"
#include "core/workloads/inference/replica.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

namespace railyard::test::inference_test {

InferenceOptions serving(const RequestPattern& pattern, int replicas, bool ideal = false) {
    return {.model = builtInModel("llama-3.1-8b"),
            .tensorParallel = 1,
            .replicas = replicas,
            .requests = makeRequests(pattern, 1),
            .run = {.ideal = ideal}};
}

InferenceRun serve(const InferenceOptions& options, const Design& design = railDesign(1)) {
    return simulateInference(compileFabric(design), options);
}

ReplicaModel smallEngine() {
    return {.model = &builtInModel("llama-3.1-8b"),
            .server = &builtInCatalog().findPart("dgx-h100")->server(),
            .constants = servingOn(builtInCatalog().findPart("dgx-h100")->server().gpu, builtInCalibration())};
}

class InferenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLoneRequestRunsAtTheRoofline() {
        const InferenceRun run = serve(serving({.count = 1, .inputTokens = 1000, .outputTokens = 11}, 1, true));
        // Two operations for each of 6.98 billion weights and token, and 4 x 32 x 4096 for each pair of tokens, at 989
        // TFLOPS.
        VERIFY_NEAR(run.timeToFirstToken.mean().seconds(), (2 * 6.979e9 * 1000 + 524288 * 1000 * 500.0) / 989e12, 1e-3);
        // Each further token reads 15 GB of weights and 128 KiB for each token before it, at 3.35 TB/s.
        VERIFY_NEAR(run.timeBetweenTokens.mean().seconds(), (2 * 7.505e9 + 131072 * 1005.0) / 3.35e12, 1e-3);
    }

    void promptsThatFillAnIterationQueueAsMD1() {
        const double service = serve(serving({.count = 1, .inputTokens = 8192, .outputTokens = 1}, 1, true))
                                   .timeToFirstToken.mean()
                                   .seconds();
        for (const double load : {0.3, 0.7}) {
            const InferenceRun run = serve(serving(
                {.count = 60000, .inputTokens = 8192, .outputTokens = 1, .perSecond = load / service}, 1, true));
            VERIFY_NEAR(run.timeToFirstToken.mean().seconds() - service, service * load / (2 * (1 - load)), 0.05);
        }
    }

    void aNewRequestJoinsTheRunningBatch() {
        Replica replica(smallEngine());
        const Request first{.inputTokens = 100, .outputTokens = 3};
        const Request second{.inputTokens = 8192, .outputTokens = 5};
        replica.enqueue(0, first);
        replica.beginIteration();
        QCOMPARE(replica.endIteration().firstOf, std::vector{0});
        // Its prompt takes the 8,191 tokens that the decode leaves, and then one more iteration.
        replica.enqueue(1, second);
        replica.beginIteration();
        QCOMPARE(replica.endIteration().count, 1);
        replica.beginIteration();
        const Tokens third = replica.endIteration();
        QCOMPARE(third.firstOf, std::vector{1});
        QCOMPARE(third.lastOf, std::vector{0});
    }

    void aFullKvCacheMakesRequestsWaitAndThenEvictsTheLatest() {
        // 77 GB less 16.06 GB of weights holds about 465,000 tokens of 128 KiB: four of these prompts, but not their
        // replies too.
        Replica replica(smallEngine());
        const Request request{.inputTokens = 110000, .outputTokens = 10000};
        for (int i = 0; i < 6; ++i) {
            replica.enqueue(i, request);
        }
        int most = 0;
        std::vector<int> ended;
        while (replica.beginIteration(Duration::fromSeconds(10)).positive()) {
            most = std::max(most, replica.running());
            QVERIFY(replica.kvUse() <= 1);
            std::ranges::copy(replica.endIteration().lastOf, std::back_inserter(ended));
        }
        QCOMPARE(most, 4);
        QCOMPARE(replica.preemptions(), 1);
        QCOMPARE(ended, (std::vector{0, 1, 2, 3, 4, 5}));
        QCOMPARE(replica.kvUse(), 0.0);
    }

    void iterationsTakenTogetherTakeAsLongAsOneByOne() {
        const std::vector<Request> requests =
            makeRequests({.count = 40, .inputTokens = 30000, .outputTokens = 3000, .lengthSpread = 0.9}, 2);
        const auto timeWith = [&](Duration longest) {
            Replica replica(smallEngine());
            for (int i = 0; i < std::ssize(requests); ++i) {
                replica.enqueue(i, requests[i]);
            }
            Duration total;
            for (Duration run = replica.beginIteration(longest); run.positive();
                 run = replica.beginIteration(longest)) {
                // As if a request arrived half-way.
                total += replica.cutShort(run / 2);
                replica.endIteration();
            }
            return total.seconds();
        };
        VERIFY_NEAR(timeWith(Duration::fromSeconds(1)), timeWith({}), 1e-9);
    }

    void theGatewaySeesQueuesOnlyAtEachRefresh() {
        const auto at = [](double milliseconds) { return Duration::fromSeconds(milliseconds / 1000); };
        Gateway gateway(Policy::QueueDepth, 2, at(50), 1);
        gateway.use(0, 1e6);
        gateway.use(1, 1e6);
        gateway.report(0, {.waiting = 1}, at(10));
        gateway.report(1, {.waiting = 9}, at(60));
        QCOMPARE(gateway.pick({}, at(90)), 1);
        QCOMPARE(gateway.pick({}, at(110)), 0);
    }

    void aWholePrefixOutweighsTheLongestQueueButNotAFullCacheBesideIt() {
        Gateway gateway(Policy::PrefixAware, 2, Duration::fromSeconds(0.05), 1);
        gateway.use(0, 1e6);
        gateway.use(1, 1e6);
        const Request request =
            makeRequests({.count = 1, .inputTokens = 5000, .outputTokens = 1, .prefixes = 1, .prefixTokens = 5000}, 1)
                .front();
        const int home = gateway.pick(request, {});
        // 3 for the prefix, against 2 for the queue and 2 for the share of the cache that is free.
        gateway.report(home, {20, 0.4}, Duration::fromSeconds(1));
        QCOMPARE(gateway.pick(request, Duration::fromSeconds(2)), home);
        gateway.report(home, {20, 0.6}, Duration::fromSeconds(3));
        QCOMPARE(gateway.pick(request, Duration::fromSeconds(4)), 1 - home);
    }

    void queueDepthAvoidsASlowReplicaThatRoundRobinFeeds() {
        Design design = railDesign(4);
        setHealthByName(design, "gpu01", 0.15);
        InferenceOptions options =
            serving({.count = 1200, .inputTokens = 4000, .outputTokens = 100, .perSecond = 6}, 4);
        options.model = builtInModel("llama-3.1-70b");
        options.tensorParallel = 8;
        const Duration blind = serve(options, design).timeToFirstToken.percentile(0.9);
        options.policy = Policy::QueueDepth;
        QVERIFY(serve(options, design).timeToFirstToken.percentile(0.9) < blind / 2);
    }

    void promptsAndTokensCrossTheFrontEnd() {
        Draft draft(railDesign(1), builtInCatalog());
        const DeviceId gateway = addFrontEnd(draft, std::vector{idOf(draft.design(), "gpu01")},
                                             *builtInCatalog().findPart("gateway"), {.singleHomed = true})
                                     .back();
        setLinkSpeed(draft, draft.design().linksOf(gateway).front(), Bandwidth::fromGbps(0.001));
        InferenceOptions options = serving({.count = 1, .inputTokens = 1000, .outputTokens = 20}, 1, true);
        options.run.record = true;
        const InferenceRun run = serve(options, draft.design());
        QVERIFY(run.notes.empty());
        // 4,000 bytes in and 200 out, at 1 Mb/s.
        VERIFY_NEAR((run.timeToFirstToken.mean() - serve(options).timeToFirstToken.mean()).seconds(), 4200 * 8 / 1e6,
                    1e-6);
        for (const Stream& stream : run.recording->streams) {
            QCOMPARE(stream.paths.front().size(), 2U);
            VERIFY_NEAR(run.recording->trace.sentBetween(stream.route, 0, 10), 4000.0, 1e-9);
        }
        VERIFY_CONTAINS(serve(options).notes.at(0).c_str(), "unlimited");
    }

    void usersInAClosedLoopObeyLittlesLaw() {
        InferenceOptions options = serving({.count = 800, .inputTokens = 200, .outputTokens = 50}, 2);
        options.concurrency = 8;
        const InferenceRun run = serve(options);
        const double latency = (run.timeToFirstToken.mean() + run.timeBetweenTokens.mean() * 49).seconds();
        VERIFY_NEAR(run.completed / run.duration.seconds() * latency, 8.0, 0.02);
    }

    void percentilesInterpolate() {
        const Distribution times{{Duration::fromSeconds(1), Duration::fromSeconds(2), Duration::fromSeconds(4)}};
        QCOMPARE(times.percentile(0.75).seconds(), 3.0);
        QCOMPARE(times.percentile(1).seconds(), 4.0);
    }

    void whatCannotBeServedIsRejectedOrRefused() {
        InferenceOptions options = serving({.count = 3, .inputTokens = 10, .outputTokens = 2}, 1);
        options.requests[1].inputTokens = 200000;
        QCOMPARE(serve(options).completed, 2);
        QCOMPARE(serve(options).rejected(), 1);
        options.replicas = 9;
        VERIFY_REFUSED(serve(options), "1 to 8 replicas");
        options.replicas = 1;
        options.model = builtInModel("llama-3.1-70b");
        VERIFY_REFUSED(serve(options), "does not fit in memory");
    }
};

RAILYARD_TEST(InferenceTest)

} // namespace railyard::test::inference_test

#include "inference_test.moc"
