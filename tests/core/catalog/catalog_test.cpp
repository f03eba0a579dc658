#include "core/catalog/catalog.h"
#include "core/catalog/part_json.h"
#include "tests/support/fabrics.h"

#include <nlohmann/json.hpp>

using namespace railyard;
using namespace railyard::test;

class CatalogTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyPartCitesSourcesAndSurvivesJson() {
        for (const Part& part : builtInCatalog().parts) {
            QVERIFY2(!part.sources.empty(), part.id.c_str());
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

    void llamaShapesGiveThePublishedSizes() {
        // Meta's counts, 8.03 and 70.6 billion, also include the norms.
        VERIFY_NEAR(builtInCatalog().model("llama-3.1-8b").parameters(), 8.03e9, 1e-3);
        VERIFY_NEAR(builtInCatalog().model("llama-3.1-70b").parameters(), 70.6e9, 1e-3);
        QCOMPARE(builtInCatalog().model("llama-3.1-70b").kvValuesPerToken() * 2, 327680.0);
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

QTEST_GUILESS_MAIN(CatalogTest)
#include "catalog_test.moc"
