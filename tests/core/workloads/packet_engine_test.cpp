#include "core/analysis/analysis.h"
#include "core/network/packets/packet_run.h"
#include "core/workloads/collectives/collective.h"
#include "core/workloads/traffic/traffic.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

namespace railyard::test::packet_engine_test {

const std::string rails = "rail-optimized --server dgx-h100 --switch qm9700 --servers 4 --servers-per-leaf 2";
const std::string ethernet = "leaf-spine --servers 16 --switch sn5600 --gbps 400 --servers-per-leaf 4";

bool mentions(const Report& report, const char* words) {
    return std::ranges::any_of(report.notes,
                               [&](const std::string& note) { return note.find(words) != std::string::npos; });
}

class PacketEngineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // NOLINTNEXTLINE(readability-identifier-naming): Qt Test finds it by this name
    void aCalmCollectiveTakesAsLongAsItsFlows_data() {
        QTest::addColumn<QString>("design");
        QTest::addColumn<QString>("job");
        for (const char* job :
             {"all-reduce --algorithm ring", "all-reduce --algorithm tree", "all-reduce --algorithm nvls",
              "all-reduce --algorithm sharp", "all-reduce --algorithm halving-doubling", "all-gather", "reduce-scatter",
              "broadcast", "all-to-all", "all-reduce --jobs 4"}) {
            QTest::newRow(job) << QString::fromStdString(rails) << job;
        }
        QTest::newRow("planes") << "rail-optimized --server dgx-b300 --switch sn5600 --servers 2 --planes 2"
                                << "all-gather";
        QTest::newRow("torus") << "torus --server tpu-v4 --shape 3x3x3"
                               << "all-reduce";
    }
    void aCalmCollectiveTakesAsLongAsItsFlows() {
        QFETCH(QString, design);
        QFETCH(QString, job);
        const Report report = simulate(design.toStdString(), job.toStdString() + " --bytes 128MiB --engine packet");
        VERIFY_NEAR(report.time.microseconds(), report.number("/flow_model_us"), job.contains("tree") ? 0.2 : 0.15);
    }

    void aSenderWhoseWindowHasShrunkStillGetsItsAcks() {
        const Report report =
            simulate("rail-optimized --server dgx-h100 --switch qm9700 --servers 8 --servers-per-leaf 4 --spines 2",
                     "all-reduce --bytes 1GiB --engine packet --transport uet --routing spray");
        VERIFY_NEAR(report.time.microseconds(), report.number("/flow_model_us"), 0.5);
    }

    void aLoneServerNeedsNoWires() {
        const Design wired = railDesign(1);
        Draft draft(wired, builtInCatalog());
        for (const Link& link : wired.links()) {
            draft.remove(link.id);
        }
        const Fabric fabric = compileFabric(draft.design());
        for (const char* workload : {"all-reduce", "all-gather", "all-to-all"}) {
            const Report report = runScenario({fabric, {"", workload, {{"bytes", "64MiB"}, {"engine", "packet"}}}});
            QCOMPARE(report.number("/packets/sent"), 0);
            VERIFY_NEAR(report.time.microseconds(), report.number("/flow_model_us"), 0.2);
            QVERIFY(!mentions(report, "queues"));
        }
    }

    void aRingWaitsForItsSlowestHop() {
        // Only one hop is slow. Were the sends independent, the others would end early.
        Draft draft(railDesign(4), builtInCatalog());
        Link link = draft.design().link(draft.design().linksOf(idOf(draft.design(), "gpu01")).front());
        link.health = 0.25;
        draft.replace(link);
        const Report report =
            runScenario({compileFabric(draft.design()),
                         {"", "all-reduce", {{"algorithm", "ring"}, {"bytes", "64MiB"}, {"engine", "packet"}}}});
        const std::vector<double>& ends = report.collective->network.packets->finishes;
        QVERIFY(ends[ends.size() - 4] > 0.7 * ends.back());
        QVERIFY(ends.front() < 0.5 * ends.back());
    }

    void bothEnginesHashTrafficOntoTheSamePaths() {
        for (const char* seed : {"1", "2", "3"}) {
            const Report report = simulate("leaf-spine --servers 32 --servers-per-leaf 4 --radix 8 --spines 4",
                                           std::string("traffic --pattern permutation --bytes 8MiB --routing ecmp "
                                                       "--engine packet --transport uet --seed ") +
                                               seed);
            VERIFY_NEAR(report.time.microseconds(), report.number("/flow_model_us"), 0.12);
        }
    }

    void aLongRunIsShrunkOrRefused() {
        const std::string ring = "all-reduce --algorithm ring --bytes 256MiB --engine packet";
        const Report shrunk = simulate(rails, ring + " --most-packets 40000");
        QVERIFY(shrunk.number("/packets/sent") <= 40000 && mentions(shrunk, "times smaller"));
        VERIFY_NEAR(shrunk.time.seconds(), simulate(rails, ring).time.seconds(), 0.05);
        VERIFY_REFUSED(simulate(rails, ring + " --most-packets 1000"), "raise --most-packets");
    }

    void aStoppedRunGivesWhatItHas() {
        std::stop_source stop;
        const Fabric fabric = compileFabric(railDesign(4));
        RunOptions options{.engine = &packetEngine()};
        stop.request_stop();
        const TrafficRun run = simulateTraffic(fabric, {{0, 8, 1e9}, {1, 9, 1e3}}, options, Context(stop.get_token()));
        QCOMPARE(run.flows.packets->log.ending, PacketLog::Stopped);
        QCOMPARE(run.flows.packets->unfinished, 1);
    }

    void aDeadlockNamesItsSwitches() {
        const Fabric fabric = compileFabric(graphDesign({"h1 a 400", "h2 b 400", "h3 c 400", "h4 d 400", "h5 e 400",
                                                         "a b 400", "b c 400", "c d 400", "d e 400", "e a 400"}));
        RunOptions options{.routing = Routing::Ecmp,
                           .transport = "roce",
                           .engine = &packetEngine(),
                           .packets = {.control = CongestionControl::None,
                                       .pfc = {{Bytes::fromCount(98304), Bytes::fromCount(81920)}}}};
        std::vector<std::string> cycle =
            simulateTraffic(fabric, {{0, 2, 3e7}, {1, 3, 3e7}, {2, 4, 3e7}, {3, 0, 3e7}, {4, 1, 3e7}}, options)
                .flows.packets->deadlock;
        std::ranges::sort(cycle);
        QCOMPARE(cycle, (std::vector<std::string>{"a", "b", "c", "d", "e"}));
    }

    void everyShapeCarriesAPermutation() {
        for (const char* design : {"dragonfly --groups 5 --routers-per-group 4 --servers-per-router 2",
                                   "torus --server tpu-v4 --shape 4x4x4",
                                   "rail-only --server dgx-h100 --switch qm9700 --servers 4", "fat-tree --radix 4"}) {
            for (const char* routing : {"adaptive", "ecmp"}) {
                const Report report = simulate(
                    design,
                    std::string("traffic --pattern permutation --bytes 2MiB --engine packet --routing ") + routing);
                QVERIFY2(report.traffic != nullptr, design);
                QVERIFY(report.time >= report.bottleneck.busy);
            }
        }
    }

    void theSweepsAgreeWithSingleRuns() {
        const std::string incast = "traffic --pattern incast --bytes 4MiB --engine packet ";
        const Report report = simulate(ethernet, incast + "--each-transport --tune");
        QCOMPARE(report.number("/transports/3/time_us"),
                 simulate(ethernet, incast + "--transport uet --routing spray").time.microseconds());
        VERIFY_NEAR(report.number("/thresholds/1/pause_us"),
                    simulate(ethernet, incast + "--ecn 50kB,200kB --pfc 200kB,180kB").number("/pause_us"), 1e-9);
    }

    void badAndIdleOptionsAreNamed() {
        const std::string incast = "traffic --pattern incast --bytes 1MiB ";
        VERIFY_REFUSED(simulate(ethernet, incast + "--engine packet --pfc 10kB,20kB"), "smaller one");
        VERIFY_REFUSED(simulate(ethernet, incast + "--engine packet --transport tcp"), "no model of tcp");
        VERIFY_REFUSED(simulate(ethernet, incast + "--engine packet --link-delay 500"), "500ns");
        QVERIFY(mentions(simulate(ethernet, incast + "--pfc off"), "only --engine packet"));
        QVERIFY(mentions(simulate(rails, incast + "--engine packet --pfc off"), "only RoCE"));
    }

    void aBufferTooSmallForItsHeadroomIsAProblem() {
        const Command command = commandOf(ethernet);
        const Topology& shape = topology(command.word);
        Draft draft(shape.build(shape.requestFrom(command.options), builtInCatalog(), {}), builtInCatalog());
        const auto found = [&] {
            return std::ranges::count(findProblems(compileFabric(draft.design())), "small-buffer", &Problem::rule);
        };
        QCOMPARE(found(), 0);
        Part part = draft.design().parts().at("sn5600");
        std::get<SwitchSpec>(part.spec).buffer = Bytes::fromCount(400e3);
        draft.replace(part);
        QCOMPARE(found(), 1);
    }
};

RAILYARD_TEST(PacketEngineTest)

} // namespace railyard::test::packet_engine_test

#include "packet_engine_test.moc"
