
#include "core/generate/samples.h"
#include "core/model/faults.h"
#include "core/workloads/inference/inference.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <QTest>

#include <numeric>

namespace railyard::test::serving_test {

InferenceOptions serving(const RequestPattern& pattern, int replicas) {
    return {.model = builtInModel("llama-3.1-8b"),
            .tensorParallel = 1,
            .replicas = replicas,
            .requests = makeRequests(pattern, 1)};
}

InferenceRun serve(const InferenceOptions& options, const Design& design = railDesign(1)) {
    return simulateInference(compileFabric(design), options);
}

double waitOf(const InferenceRun& run, Wait wait) {
    return run.meanWaits[static_cast<std::size_t>(wait)].seconds();
}

class ServingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void burstsKeepTheRateAndLengthenTheQueue() {
        RequestPattern pattern{.count = 6000, .inputTokens = 2000, .outputTokens = 10, .perSecond = 8};
        const InferenceRun even = serve(serving(pattern, 1));
        pattern.burst = 10;
        const InferenceRun bursty = serve(serving(pattern, 1));
        VERIFY_NEAR(bursty.duration / even.duration, 1.0, 0.15);
        QVERIFY(waitOf(bursty, Wait::Queue) > 5 * waitOf(even, Wait::Queue));
    }

    void prefixRoutingWinsOnlyWhereOneCacheCannotHoldThePrefixes() {
        // A replica caches 52 prefixes of 8,192 tokens. Past 4,096 tokens the gateway does not look.
        const auto hitRate = [](int prefixes, Policy policy) {
            InferenceOptions options = serving({.count = 4000,
                                                .inputTokens = 9000,
                                                .outputTokens = 2,
                                                .perSecond = 6,
                                                .prefixes = prefixes,
                                                .prefixTokens = 8192},
                                               4);
            options.policy = policy;
            return serve(options).prefixHitRate / (8192 / 9000.0);
        };
        VERIFY_NEAR(hitRate(150, Policy::RoundRobin), 51 / 150.0, 0.1);
        QVERIFY(hitRate(150, Policy::PrefixAware) > 0.85);
        VERIFY_NEAR(hitRate(4, Policy::RoundRobin), hitRate(4, Policy::PrefixAware), 0.01);
    }

    void onlyLowPriorityIsShedAndOnlyUnderOverload() {
        for (const double rate : {2.0, 60.0}) {
            InferenceOptions options =
                serving({.count = 1000, .inputTokens = 2000, .outputTokens = 10, .perSecond = rate}, 1);
            markSheddable(options.requests, 0.5, 1);
            const InferenceRun run = serve(options);
            const auto sheddable = std::ranges::count(options.requests, true, &Request::isSheddable);
            QVERIFY(rate < 10 ? run.shed == 0 : run.shed > sheddable * 0.9 && run.shed <= sheddable);
            QCOMPARE(run.completed + run.shed, 1000);
        }
    }

    void aKvCacheCrossesTheGpuNetworkAndContendsThere() {
        InferenceOptions options = serving({.count = 1, .inputTokens = 8192, .outputTokens = 5}, 2);
        options.model = builtInModel("llama-3.1-70b");
        options.tensorParallel = 8;
        options.prefillReplicas = 1;
        options.run.ideal = true;
        // 327,680 bytes a token, over eight links of 400G.
        const double alone = 8192 * 327680.0 / 400e9;
        VERIFY_NEAR(waitOf(serve(options, railDesign(2)), Wait::KvTransfer), alone, 1e-6);
        options.run.background = Background::AllReduce;
        VERIFY_NEAR(waitOf(serve(options, railDesign(2)), Wait::KvTransfer), 2 * alone, 1e-6);
    }

    void aPrefillPoolKeepsLongPromptsFromStallingReplies() {
        InferenceOptions options = serving({.count = 400, .inputTokens = 8000, .outputTokens = 50, .perSecond = 6}, 4);
        const Duration mixed = serve(options).timeBetweenTokens.percentile(0.99);
        options.prefillReplicas = 3;
        QVERIFY(serve(options).timeBetweenTokens.percentile(0.99) < mixed * 0.75);
    }

    void tensorParallelismAcrossServersFeelsTheFabric() {
        InferenceOptions options = serving({.count = 1, .inputTokens = 8192, .outputTokens = 1}, 1);
        options.model = builtInModel("llama-3.1-405b");
        options.tensorParallel = 16;
        options.run.ideal = true;
        // Two all-reduces in each of 126 layers, at 400 GB/s a server or at a quarter of that.
        const double bytes = 252 * 2 * 15 / 16.0 * 8192 * 16384 * 2;
        const Duration cost = serve(options, railDesign(8, 1, 1)).timeToFirstToken.mean();
        Design slow = railDesign(8, 1, 1);
        setHealthByName(slow, "leaf01", 0.25);
        VERIFY_NEAR((serve(options, slow).timeToFirstToken.mean() - cost).seconds(), bytes / 100e9 - bytes / 400e9,
                    1e-6);
        options.run.background = Background::AllReduce;
        VERIFY_NEAR((serve(options, railDesign(8, 1, 1)).timeToFirstToken.mean() - cost).seconds(),
                    bytes / 200e9 - bytes / 400e9, 1e-6);
    }

    void aReplicaAcrossServersFeelsFaultsInMidRun() {
        InferenceOptions options = serving({.count = 4, .inputTokens = 8192, .outputTokens = 1}, 1);
        options.model = builtInModel("llama-3.1-405b");
        options.tensorParallel = 16;
        options.concurrency = 1;
        Design design = railDesign(8, 1, 1);
        const Duration healthy = serve(options, design).timeToFirstToken.mean();
        setHealthByName(design, "leaf01", 0.25);
        const Duration slow = serve(options, design).timeToFirstToken.mean();
        options.run.faultsAt = 0.5;
        VERIFY_NEAR(serve(options, design).timeToFirstToken.mean().seconds(), (healthy + slow).seconds() / 2, 1e-6);
        for (int leaf = 1; leaf <= 8; ++leaf) {
            setHealthByName(design, "leaf0" + std::to_string(leaf), 0);
        }
        const InferenceRun severed = serve(options, design);
        QCOMPARE(severed.completed, 2);
        QCOMPARE(severed.lost, 2);
    }

    void requestsOutliveTheirReplica() {
        InferenceOptions options =
            serving({.count = 600, .inputTokens = 1000, .outputTokens = 200, .perSecond = 20}, 2);
        options.failingReplica = 1;
        options.run.faultsAt = 0.5;
        const InferenceRun run = serve(options);
        QCOMPARE(run.completed, 600);
        QVERIFY(run.retried > 5);
        QCOMPARE(run.replicasInUse.back().y, 1.0);
        VERIFY_NEAR(run.replicasInUse.back().x, options.requests[300].arrival.seconds() + 0.2, 1e-9);
    }

    void aFrontEndLinkThatFailsInMidRunCutsItsServerOff() {
        Design design = sample("inference").build();
        const DeviceId server = idOf(design, "gpu02");
        setHealthByName(design, "gpu02:" + design.link(design.linksOf(server).back()).endAt(server).port, 0);
        InferenceOptions options =
            serving({.count = 600, .inputTokens = 1000, .outputTokens = 200, .perSecond = 50}, 32);
        VERIFY_REFUSED(serve(options, design), "cannot reach gpu02");
        options.run.faultsAt = 0.3;
        const InferenceRun run = serve(options, design);
        QCOMPARE(run.completed, 600);
        QCOMPARE(run.replicasInUse.back().y, 24.0);
    }

    void theAutoscalersReplicasComeAfterTheirStartUp() {
        InferenceOptions options =
            serving({.count = 6000, .inputTokens = 2000, .outputTokens = 20, .perSecond = 25}, 8);
        options.scaleFrom = 1;
        options.policy = Policy::LeastRequests;
        const InferenceRun slow = serve(options);
        // It first looks at a queue after 15 s.
        QCOMPARE(slow.replicasInUse[1].x, 15.0 + 60);
        options.startUp = Duration::fromSeconds(5);
        QVERIFY(serve(options).timeToFirstToken.percentile(0.99) < slow.timeToFirstToken.percentile(0.99) / 2);
    }

    void theHighestRateMeetsTheTargetAndATenthMoreDoesNot() {
        const Fabric fabric = compileFabric(railDesign(1));
        const InferenceOptions options =
            serving({.count = 2000, .inputTokens = 2000, .outputTokens = 20, .perSecond = 3}, 2);
        const double found = findHighestRate(fabric, options, {Duration::fromSeconds(0.5)}).perSecond;
        for (const double factor : {1.0, 1.1}) {
            InferenceOptions trial = options;
            speedUp(trial.requests, factor * found * options.requests.back().arrival.seconds() / 1999);
            QCOMPARE(simulateInference(fabric, trial).timeToFirstToken.percentile(0.99).seconds() <= 0.5, factor == 1);
        }
        QCOMPARE(findHighestRate(fabric, options, {Duration::fromSeconds(0.001)}).perSecond, 0.0);
    }

    void aShortRunDoesNotPassAnOverloadOffAsSustainable() {
        const InferenceOptions options =
            serving({.count = 40, .inputTokens = 8192, .outputTokens = 1, .perSecond = 0.01}, 1);
        const double service = waitOf(serve(options), Wait::Prefill);
        QVERIFY(findHighestRate(compileFabric(railDesign(1)),
                                serving({.count = 40, .inputTokens = 8192, .outputTokens = 1}, 1),
                                {Duration::fromSeconds(40 * service)})
                    .perSecond < 1.05 / service);
    }

    void whateverHappensEveryRequestIsAccountedFor() {
        Random random(5);
        int preemptions = 0;
        for (int trial = 0; trial < 150; ++trial) {
            Design design = sample("inference").build();
            const int replicas = 2 + random.below(14);
            InferenceOptions options = serving({.count = 150,
                                                .inputTokens = 600 + random.below(40000),
                                                .outputTokens = 1 + random.below(4000),
                                                .lengthSpread = 0.9,
                                                .perSecond = 1.0 + random.below(80),
                                                .burst = 1.0 + random.below(5),
                                                .prefixes = random.below(4),
                                                .prefixTokens = 600},
                                               replicas);
            markSheddable(options.requests, random.below(2) / 2.0, trial);
            options.policy = static_cast<Policy>(random.below(5));
            options.prefillReplicas = random.below(2) * random.below(replicas);
            options.scaleFrom = random.below(3) == 0 ? std::optional(1) : std::nullopt;
            options.concurrency = random.below(4) == 0 ? std::optional(40) : std::nullopt;
            options.failingReplica = random.below(2) == 0 ? std::optional(random.below(replicas)) : std::nullopt;
            options.run = {.record = trial % 2 == 0, .faultsAt = 0.4};
            setHealthByName(design, std::array{"gpu01", "gpu02", "leaf01", "gpu02:nic0"}[random.below(4)],
                            random.below(3) / 2.0);
            const InferenceRun run = serve(options, design);
            QCOMPARE(run.completed + run.rejected(), 150);
            QVERIFY(run.prefixHitRate >= 0 && run.prefixHitRate < 1);
            VERIFY_NEAR(std::accumulate(run.meanWaits.begin(), run.meanWaits.end(), Duration()).seconds(),
                        run.timeToFirstToken.mean().seconds(), 1e-4);
            preemptions += run.preemptions;
        }
        QVERIFY(preemptions > 0);
    }

    void aCountOfPrefillReplicasIsCheckedBeforeItIsUsed() {
        InferenceOptions options = serving({.count = 4, .inputTokens = 100, .outputTokens = 2, .perSecond = 1}, 2);
        for (const int count : {-1, 2'000'000'000}) {
            options.prefillReplicas = count;
            VERIFY_REFUSED(serve(options), "prefill replicas");
        }
    }

    void aLinkSlowedInMidRunPlaysBackAgainstItsNewSpeed() {
        // The same bytes fill a link ten times as much at a tenth of its speed.
        const auto lateLoad = [](double health) {
            Design design = sample("inference").build();
            const DeviceId server = idOf(design, "gpu02");
            const LinkId link = design.linksOf(server).back();
            setHealthByName(design, "gpu02:" + design.link(link).endAt(server).port, health);
            InferenceOptions options =
                serving({.count = 600, .inputTokens = 1000, .outputTokens = 20, .perSecond = 50}, 32);
            options.run = {.record = true, .faultsAt = 0.3};
            const InferenceRun run = serve(options, design);
            const Fabric fabric = compileFabric(design);
            const auto arc = 2 * (std::ranges::find(fabric.links, link, &FabricLink::id) - fabric.links.begin());
            return run.recording->trace.loadBetween(run.duration.seconds() / 2, run.duration.seconds())[arc];
        };
        VERIFY_NEAR(lateLoad(0.05) / lateLoad(0.5), 10.0, 0.05);
    }
};

RAILYARD_TEST(ServingTest)

} // namespace railyard::test::serving_test

#include "serving_test.moc"
