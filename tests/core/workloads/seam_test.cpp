// What lets another engine, other constants and several jobs stand behind the same workloads.
#include "core/network/flows/twins.h"
#include "core/workloads/collectives/collective.h"
#include "core/workloads/inference/service.h"
#include "core/workloads/training/training.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

namespace railyard::test::seam_test {

/// Every rank sends at 1 GB/s, and each step waits for the slowest sender of the step before it.
class LockstepEngine : public NetworkEngine {
public:
    NetworkRun runCollectives(const Fabric& fabric, std::span<const CollectiveSchedule> jobs, const RunOptions& options,
                              const Context& /*context*/) const override {
        NetworkRun run;
        GpuPorts ports(fabric, options);
        jobs.front().channels(ports, [&](const Channel& channel) {
            ++run.channels;
            for (const Step& step : channel.steps) {
                std::vector<int> chunks(jobs.front().communicator.ranks());
                for (const Send& send : step.sends) {
                    chunks[send.from] += send.chunks;
                }
                run.seconds +=
                    step.repeats * jobs.front().bytes * channel.share * std::ranges::max(chunks) / channel.chunks / 1e9;
            }
        });
        return run;
    }

    NetworkRun runMessages(const Fabric& /*fabric*/, std::span<const Communicator::Member> /*gpus*/,
                           std::span<const Message> /*messages*/, const RunOptions& /*options*/,
                           const Context& /*context*/) const override {
        fail("this engine runs only collectives");
    }
};

TrainingOptions trainingOn(const Design& design, const std::vector<const char*>& servers, int tensor) {
    TrainingOptions options{.model = builtInModel("llama-3.1-8b"), .tensor = tensor, .pipeline = 2};
    for (const char* name : servers) {
        options.run.servers.push_back(idOf(design, name));
    }
    return options;
}

class SeamTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anotherEngineRunsARing() {
        const LockstepEngine engine;
        const CollectiveRun run = simulateCollective(compileFabric(generate("leaf-spine", {.servers = 5})),
                                                     {.sizes = {Bytes::fromCount(1e9)},
                                                      .algorithm = Algorithm::Ring,
                                                      .run = {.ideal = true, .engine = &engine}});
        // Each of five ranks sends a fifth of the buffer in each of 2 × 4 steps.
        VERIFY_NEAR(run.results.front().time.seconds(), 8.0 / 5, 1e-12);
        VERIFY_NEAR(run.results.front().busBandwidth.gigabytesPerSecond(), 1.0, 1e-12);
    }

    void twoCalibrationsRunInOneProcess() {
        const Fabric fabric = compileFabric(generate("leaf-spine", {.servers = 4}));
        const auto secondsUnder = [&](const Calibration& calibration) {
            const CollectiveRun run = simulateCollective(fabric, {.sizes = {Bytes::fromCount(1e12)},
                                                                  .algorithm = Algorithm::Ring,
                                                                  .run = {.calibration = &calibration}});
            return run.results.front().time.seconds();
        };
        Calibration halved = builtInCalibration();
        for (Transport& transport : halved.transports) {
            transport.efficiency /= 2;
        }
        VERIFY_NEAR(secondsUnder(halved) / secondsUnder(builtInCalibration()), 2.0, 1e-3);
    }

    void trainingJobsOnSeparateServersShareASimulatorAndAreEachAsFastAsAlone() {
        const Design design = railDesign(6);
        const Fabric fabric = compileFabric(design);
        const TrainingOptions small = trainingOn(design, {"gpu01", "gpu02"}, 2);
        const TrainingOptions large = trainingOn(design, {"gpu03", "gpu04", "gpu05", "gpu06"}, 4);
        const auto together = [&](const TrainingOptions& one, const TrainingOptions& other) {
            FlowBuilder builder(fabric, {}, 0, {});
            FlowSet set;
            TrainingStep first(set, builder, one);
            TrainingStep second(set, builder, other);
            Simulator simulator = simulatorWithoutTwins(builder.resources().capacities(), set.flows, -1);
            first.start(simulator, [] {});
            second.start(simulator, [] {});
            simulator.run();
            return std::pair(first.finish(), second.finish());
        };
        const auto [smallRun, largeRun] = together(small, large);
        QCOMPARE(smallRun.gpus, 16);
        QCOMPARE(largeRun.gpus, 32);
        VERIFY_NEAR(smallRun.step.seconds(), simulateTraining(fabric, small).step.seconds(), 1e-9);
        VERIFY_NEAR(largeRun.step.seconds(), simulateTraining(fabric, large).step.seconds(), 1e-9);
        // On the same servers they do meet.
        QVERIFY(together(small, small).first.step > smallRun.step * 1.001);
    }

    void servingSharesASimulatorWithTraining() {
        const Design design = railDesign(4);
        const Fabric fabric = compileFabric(design);
        const TrainingOptions training = trainingOn(design, {"gpu01", "gpu02"}, 2);
        const InferenceOptions serving{.model = training.model,
                                       .tensorParallel = 8,
                                       .requests = makeRequests({20, 1000, 20, 0, 50}, 1),
                                       .prefillReplicas = 1,
                                       .scaleFrom = 1,
                                       .run = {.servers = {idOf(design, "gpu03"), idOf(design, "gpu04")}}};
        FlowBuilder builder(fabric, {}, 0, {});
        builder.loadEveryArc();
        FlowSet set;
        TrainingStep step(set, builder, training);
        Simulator simulator(-1);
        for (const double capacity : builder.resources().capacities()) {
            simulator.addResource(capacity);
        }
        for (const Flow& flow : set.flows) {
            simulator.addRoute(flow.usages);
        }
        Service service(simulator, fabric, serving, {});
        step.start(simulator, [] {});
        service.start([] {});
        simulator.run();
        const InferenceRun served = service.finish();
        QCOMPARE(served.replicas.front().server, nodeOf(fabric, "gpu03"));
        VERIFY_NEAR(served.duration.seconds(), simulateInference(fabric, serving).duration.seconds(), 1e-9);
        VERIFY_NEAR(step.finish().step.seconds(), simulateTraining(fabric, training).step.seconds(), 1e-9);
    }
};

RAILYARD_TEST(SeamTest)

} // namespace railyard::test::seam_test

#include "seam_test.moc"
