#include "core/catalog/catalog.h"
#include "core/catalog/part_json.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <nlohmann/json.hpp>

namespace railyard::test::catalog_test {

class CatalogTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyPartCitesSourcesAndSurvivesJson() {
        for (const Part& part : builtInCatalog().parts) {
            const std::map<PartKind, std::vector<std::string>> figures = {
                {PartKind::Server,
                 {"gpu.bf16_tflops", "gpu.fp8_tflops", "gpu.memory_GB", "gpu.memory_GBps", "nvlink_GBps",
                  "nvlink_efficiency", "pcie_GBps", "gpu_pcie_switches", "slots"}},
                {PartKind::Nic, {"gbps"}}};
            for (const std::string& figure : figures.contains(part.kind)
                                                 ? figures.at(part.kind)
                                                 : std::vector<std::string>{"cages", "cage_gbps", "breakouts"}) {
                QVERIFY2(!part.sourceOf(figure).empty(), (part.id + " " + figure).c_str());
            }
            QVERIFY2(partFromJson(parseJson(partToJson(part).dump())) == part, part.id.c_str());
        }
    }

    void switchesBreakOutAsTheirDataSheetsSay() {
        const auto ports = [](const char* id, double gbps) {
            return builtInCatalog().part(id, PartKind::Switch).ports().portsAt(Bandwidth::fromGbps(gbps));
        };
        QCOMPARE(ports("qm9700", 400), 64);
        QCOMPARE(ports("qm9700", 200), 128);
        QCOMPARE(ports("sn5600", 800), 64);
        QCOMPARE(ports("sn5600", 400), 128);
        QCOMPARE(ports("sn5600", 200), 256);
    }

    void serversHaveTheBandwidthThatTheirMakersPublish() {
        // Gb/s of the GPU NICs and of the host NICs; Google's totals are 1,000, 1,800, 3,600 and 2,000.
        const std::map<std::string, std::pair<double, double>> published = {
            {"a3-high", {800, 200}}, {"a3-mega", {1600, 200}}, {"a3-ultra", {3200, 400}}, {"a4", {3200, 400}},
            {"a4x", {1600, 400}},    {"a4x-max", {3200, 400}}, {"dgx-a100", {1600, 400}}};
        const auto total = [](const std::string& id, NetworkRole network) {
            double gbps = 0;
            for (const NicSlot& slot : builtInCatalog().findPart(id)->server().slots) {
                gbps += slot.network == network ? builtInCatalog().findPart(slot.nic)->nic().speed.gbps() : 0;
            }
            return gbps;
        };
        for (const auto& [id, gbps] : published) {
            QCOMPARE(std::pair(total(id, NetworkRole::Gpu), total(id, NetworkRole::Storage)), gbps);
        }
        QCOMPARE(total("aws-p5", NetworkRole::Gpu), 3200.0);
        QCOMPARE(total("gaudi3", NetworkRole::Gpu), 4800.0);
        // In a mesh, one pair gets one link.
        QCOMPARE(builtInCatalog().findPart("mi300x")->server().betweenTwoGpus().gigabytesPerSecond(), 64.0);
        QCOMPARE(builtInCatalog().findPart("gaudi3")->server().betweenTwoGpus().gigabytesPerSecond(), 75.0);
    }

    void llamaShapesGiveThePublishedSizes() {
        // Meta's counts, 8.03 and 70.6 billion, also include the norms.
        VERIFY_NEAR(builtInModel("llama-3.1-8b").parameters(), 8.03e9, 1e-3);
        VERIFY_NEAR(builtInModel("llama-3.1-70b").parameters(), 70.6e9, 1e-3);
        QCOMPARE(builtInModel("llama-3.1-70b").kvValuesPerToken() * 2, 327680.0);
    }

    void nicsThatShareAPcieSwitchTakeItsGpusInTurn() {
        const ServerSpec spec{.gpuPcieSwitches = {0, 0, 1, 1},
                              .slots = {{.pcieSwitch = 1}, {.pcieSwitch = 1}, {.pcieSwitch = 0}}};
        QCOMPARE(spec.gpuNear(0), 2);
        QCOMPARE(spec.gpuNear(1), 3);
        QCOMPARE(spec.gpuNear(2), 0);
    }

    void anUnknownIdDrawsTheNearest() {
        VERIFY_REFUSED(builtInCatalog().part("dgx-h101", PartKind::Server), ": dgx-h100");
    }
};

RAILYARD_TEST(CatalogTest)

} // namespace railyard::test::catalog_test

#include "catalog_test.moc"
