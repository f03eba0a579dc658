// Designs as releases saved them. Never change those files: every later release must open them, whole.
#include "core/addressing/address_plan.h"
#include "core/growth/growth.h"
#include "core/io/design_file.h"
#include "core/io/files.h"
#include "core/scenarios/scenarios.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <set>
#include <sstream>

namespace railyard::test::frozen_test {

constexpr const char* format1 = RAILYARD_TEST_DATA "/format-1.railyard";
/// It uses all that format 2 adds.
constexpr const char* format2 = RAILYARD_TEST_DATA "/format-2.railyard";

class FrozenTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void format1MeansWhatItMeant() {
        const Design design = loadDesign(format1);
        const Settings& settings = design.settings;
        QCOMPARE(settings.targetAt(1), 2);
        QCOMPARE(settings.targetAt(2), 1.5);
        QVERIFY(settings.sharp);
        QVERIFY(settings.hall == Hall({42, 1200, Power::fromKilowatts(35), 4, Length::fromMetres(0.8),
                                       Length::fromMetres(3.5), true, 0.05}));
        QCOMPARE(settings.prices->currency, "EUR");
        QCOMPARE(settings.waivers.at(0).reason, "Agreed with Zürich: <b>\"later\"</b>");
        QCOMPARE(scenarioNamed(design, "Nightly").options.at("routing"), "ecmp");

        const Device& odd = *design.findDevice("gpu01");
        QVERIFY(odd.position == Position({-40, 120.5}));
        QVERIFY(odd.mount == Mount({{1, 2}, 5}));
        QCOMPARE(odd.fittings.at(7).nic, "cx6");
        QCOMPARE(odd.health, 0.5);
        QCOMPARE(odd.mtu, 9000);
        QVERIFY(!odd.gpuDirect);
        QCOMPARE(design.findDevice("tray")->domain, 7);
        QCOMPARE(design.partOf(design.findDevice("東京")->id).name, "Acme 32");
        QCOMPARE(design.link({1}).health, 0.25);
        QCOMPARE(design.link({2}).health, 0);
        std::set<NoteKind> kinds;
        for (const Note& note : design.notes()) {
            kinds.insert(note.kind);
        }
        QCOMPARE(kinds.size(), 3);
        QCOMPARE(compileFabric(design).networks.size(), 3);
    }

    // Format 2 only adds keys, so the migration changes nothing but the number.
    void format1IsSavedWithNothingLost() {
        std::ostringstream saved;
        writeDesign(saved, loadDesign(format1));
        QCOMPARE(QString::fromStdString(saved.str()),
                 QString::fromStdString(readFile(format1)).replace("\"version\": 1", "\"version\": 2"));
    }

    void format2MeansWhatItMeant() {
        const Design design = loadDesign(format2);
        const Settings& settings = design.settings;
        QVERIFY(settings.hall.hasTrunks);
        QCOMPARE(settings.proposal.customer, "Acme Research");
        QCOMPARE(settings.proposal.requirements.at("room-for"), "12");
        QCOMPARE(settings.considered->rows.at(1).at(1), "$72,600");
        QCOMPARE(settings.correctionOf("collectives").latency, 0.75);
        QCOMPARE(settings.tenants.at(0).name, "Zürich <b>");
        QVERIFY(settings.tenants.at(0).servers == std::vector({idOf(design, "gpu01"), idOf(design, "gpu02")}));
        QCOMPARE(settings.tenants.at(1).borrow, 1);
        QVERIFY(design.findDevice("spine01")->tier == StatedTier::Spine);
        QCOMPARE(design.findDevice("gpu06")->addresses.at(0).guid, 0x0002c90300a1b2c3U);
        QCOMPARE(design.partOf(idOf(design, "leaf01")).ports().allCages(), 18);
        QCOMPARE(design.partOf(idOf(design, "gpu01")).server().slots.at(1).device, "mlx5_3");
    }

    // A cluster is cabled and configured from these, so no later release may plan them anew.
    void format2KeepsItsAddressesAndItsRoom() {
        Draft draft(loadDesign(format2), builtInCatalog());
        const AddressPlan plan = planAddresses(compileFabric(draft.design()));
        QVERIFY(plan.unstored.empty());
        QVERIFY(growTo(draft, 12).moved.empty());
        QVERIFY(storeAddresses(draft).renumbered.empty());
        QCOMPARE(draft.design().findDevice("gpu05")->assigned.at("nic1"), "fd00:1:2000:81::2/64");
    }

    void format2IsSavedAsItWas() {
        std::ostringstream saved;
        writeDesign(saved, loadDesign(format2));
        QCOMPARE(QString::fromStdString(saved.str()), QString::fromStdString(readFile(format2)));
    }

    void theirScenariosStillRun() {
        for (const auto& [path, count] : {std::pair(format1, 12), {format2, 6}}) {
            const Design design = loadDesign(path);
            const Fabric fabric = compileFabric(design);
            QCOMPARE(design.settings.scenarios.size(), count);
            for (const Scenario& scenario : design.settings.scenarios) {
                const QString refusal = refusalOf([&] { runScenario({fabric, scenario}); });
                QVERIFY2(refusal.isEmpty(), qPrintable(scenario.name.c_str() + (": " + refusal)));
            }
        }
    }
};

RAILYARD_TEST(FrozenTest)

} // namespace railyard::test::frozen_test

#include "frozen_test.moc"
