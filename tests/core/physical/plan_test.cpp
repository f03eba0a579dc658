#include "core/analysis/analysis.h"
#include "core/generate/samples.h"
#include "core/io/design_file.h"
#include "core/model/device_edits.h"
#include "core/physical/chassis.h"
#include "core/physical/plan.h"
#include "core/physical/plan_edits.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <QTest>

#include <set>
#include <sstream>

namespace railyard::test::plan_test {

Design inHall(Design design, const std::map<std::string, std::string>& settings) {
    for (const auto& [id, text] : settings) {
        entryWithId(hallSettings(), "setting", id).write(design.settings.hall, text);
    }
    return design;
}

PhysicalPlan planOf(const Design& design) {
    return planPhysically(compileFabric(design));
}

int quantityOf(const PhysicalPlan& plan, std::string_view ending) {
    int quantity = 0;
    for (const BillLine& line : plan.bill) {
        quantity += line.item.ends_with(ending) ? line.quantity : 0;
    }
    return quantity;
}

Design mounted(const Design& design, const char* device, const char* place) {
    const Fabric fabric = compileFabric(design);
    Draft draft(design, builtInCatalog());
    mountDevices(draft, fabric, planPhysically(fabric).layout, {nodeOf(fabric, device)}, parseMount(place));
    return draft.design();
}

std::optional<Problem> finding(const Design& design, std::string_view rule) {
    const std::vector<Problem> problems = findProblems(compileFabric(design));
    const auto found = std::ranges::find(problems, rule, &Problem::rule);
    return found == problems.end() ? std::nullopt : std::optional(*found);
}

class PlanTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // Each count is a cage of two links: 4 on each of 128 servers, and 32 on each of 48 switches.
    void anOpticalSuperPodHasAsManyTwinPortModulesAsLinks() {
        const PhysicalPlan plan = planOf(inHall(railDesign(128), {{"media", "optical"}}));
        QCOMPARE(plan.totals.links, 2048);
        QCOMPARE(plan.totals.cables, 2048);
        QCOMPARE(plan.totals.twinPortModules, 2048);
        QCOMPARE(quantityOf(plan, "twin-flat"), 128 * 4);
        QCOMPARE(quantityOf(plan, "twin-finned"), 48 * 32);
        QCOMPARE(plan.totals.opticsPower.watts(), 2048 * 17);
        QCOMPARE(plan.totals.serverPower.kilowatts(), 128 * 10.2);
    }

    void fourThousandGpusNeedThePublishedModules() {
        const PhysicalPlan infiniband = planOf(inHall(railDesign(512), {{"media", "optical"}}));
        QCOMPARE(infiniband.totals.cables, 12'288);
        QCOMPARE(quantityOf(infiniband, "twin-finned"), 10'240);
        const PhysicalPlan ethernet =
            planOf(inHall(generate("rail-optimized", {.servers = 512, .server = "dgx-h100", .switchType = "sn5600"}),
                          {{"media", "optical"}}));
        QCOMPARE(ethernet.totals.cables, 8192);
        QCOMPARE(quantityOf(ethernet, "twin-finned"), 6144);
        QCOMPARE(quantityOf(ethernet, "twin-flat"), 2048);
    }

    // Two servers are 20.4 kW.
    void aHallOfTwentyKilowattsQuadruplesTheRacksAndLengthensTheRuns() {
        const auto serverRacks = [](const PhysicalPlan& plan) {
            return std::ranges::count_if(plan.layout.racks,
                                         [](const Rack& rack) { return rack.devices.front() < 128; });
        };
        const PhysicalPlan usual = planOf(railDesign(128));
        const PhysicalPlan weak = planOf(inHall(railDesign(128), {{"rack-kw", "20"}}));
        QCOMPARE(serverRacks(usual), 32);
        QCOMPARE(serverRacks(weak), 128);
        QVERIFY(weak.totals.longestRoute > usual.totals.longestRoute);
    }

    void theMediumFollowsTheDistance() {
        const Design pair = mounted(graphDesign({"h1 s1 400"}), "s1", "A01 U2");
        for (const auto& [place, medium] : {std::pair("A02 U1", Medium::PassiveCopper),
                                            {"A02 U40", Medium::ActiveCopper},
                                            {"C01 U1", Medium::Multimode},
                                            {"Z01 U1", Medium::SingleMode},
                                            {"KA01 U1", Medium::LongSingleMode}}) {
            const PhysicalPlan plan = planOf(mounted(pair, "h1", place));
            QCOMPARE(plan.cabling.cableOf(0).medium, medium);
            QCOMPARE(plan.totals.modules, isOptical(medium) ? 2 : 0);
        }

        // Two rows and four racks away; up from 0.5U and from 1.5U to a tray 0.3 m over 48U; and a metre of slack.
        const PhysicalPlan plan = planOf(mounted(pair, "h1", "C05 U1"));
        VERIFY_NEAR(plan.totals.longestRoute.metres(), 2 * 3 + 4 * 0.6 + (47.5 + 46.5) * 0.04445 + 2 * 0.3 + 1, 1e-9);
        QCOMPARE(plan.cabling.cableOf(0).ordered.metres(), 15);
        QVERIFY(!finding(mounted(pair, "h1", "KA01 U1"), "beyond-reach"));
        QVERIFY(finding(mounted(pair, "h1", "ZZ01 U1"), "beyond-reach"));
    }

    // Two NICs share each cage of the leaf, and two uplinks each cage of both switches.
    void aCopperCableCarriesBothLinksOfACage() {
        const PhysicalPlan plan = planOf(
            generate("leaf-spine", {.servers = 2, .server = "hgx-b200", .switchType = "qm9700", .serversPerLeaf = 2}));
        QCOMPARE(plan.totals.links, 32);
        QCOMPARE(plan.totals.cables, 16);
        QCOMPARE(plan.totals.modules, 0);
    }

    void lanesOfTwoHundredGigabitsAreNeverMultimodeOrPassive() {
        for (const Cable& cable :
             planOf(generate("rail-optimized", {.servers = 72, .server = "dgx-b300", .switchType = "q3400"}))
                 .cabling.cables) {
            QVERIFY(cable.medium == Medium::ActiveCopper || cable.medium == Medium::SingleMode);
        }
    }

    void anNvlinkRackStaysWhole() {
        const Fabric fabric = compileFabric(sample("gb200-nvl72").build());
        const RackLayout layout = planPhysically(fabric).layout;
        std::set<std::pair<int, RackSpot>> homes;
        for (const NodeIndex server : fabric.gpuServers()) {
            homes.emplace(fabric.design->device(fabric.nodes[server].id).domain, layout.mounts[server].rack);
        }
        QCOMPARE(homes.size(), 2);
        QVERIFY(finding(inHall(*fabric.design, {{"rack-kw", "42"}}), "overloaded-rack"));
    }

    void anyFabricIsPlacedWithinTheLimitsAndEveryCableReaches() {
        Random random(7);
        int planned = 0;
        for (int trial = 0; trial < 150; ++trial) {
            const Topology& shape = topologies()[trial % topologies().size()];
            Design design;
            if (!refusalOf([&] { design = shape.build(randomRequest(shape, random), builtInCatalog()); }).isEmpty()) {
                continue;
            }
            design.settings.hall = {
                .rackUnits = 24 + trial % 30, .rackKilograms = 1500.0 + trial, .racksPerRow = trial % 7};
            const Fabric fabric = compileFabric(design);
            const PhysicalPlan plan = planPhysically(fabric);
            std::set<Mount> filled;
            std::map<RackSpot, Power> drawn;
            for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
                const Mount& mount = plan.layout.mounts[node];
                const Chassis chassis = chassisOf(*fabric.nodes[node].part);
                for (int unit = mount.unit; unit < mount.unit + chassis.rackUnits; ++unit) {
                    QVERIFY(unit >= 1 && unit <= design.settings.hall.rackUnits &&
                            filled.insert({mount.rack, unit}).second);
                }
                drawn[mount.rack] += chassis.mostPower;
                QVERIFY(drawn[mount.rack] <= plan.layout.hall.rackPower);
            }

            QVERIFY(!finding(design, "overloaded-rack"));
            for (LinkIndex link = 0; link < std::ssize(fabric.links); ++link) {
                const Cable& cable = plan.cabling.cableOf(link);
                QVERIFY(cable.ordered.metres() >= plan.cabling.routeOfLink[link].metres() - 1e-6);
                QVERIFY(cable.ordered <= reachOf(cable.medium) || (cable.isSplitter && cable.ordered.metres() <= 3));
            }

            ++planned;
        }

        QVERIFY(planned > 50);
    }

    void aFifthServerOverloadsARackAndNothingElseMoves() {
        const Design start = railDesign(32);
        const Design moved = mounted(start, "gpu05", "A01");
        const std::vector<Mount> before = planOf(start).layout.mounts;
        const std::vector<Mount> after = planOf(moved).layout.mounts;
        for (std::size_t node = 0; node < before.size(); ++node) {
            QVERIFY(after[node] == (node == 4 ? parseMount("A01 U33") : before[node]));
        }
        const std::optional<Problem> problem = finding(moved, "overloaded-rack");
        VERIFY_CONTAINS(QString::fromStdString(problem.value().consequence), "A01 draws up to 51.3 kW");
        Draft draft(moved, builtInCatalog());
        problem.value().fixes.at(0).apply(draft);
        QVERIFY(draft.design() == start);
        VERIFY_REFUSED(mounted(start, "gpu05", "A01 U5"), "taken by gpu0");
        VERIFY_REFUSED(mounted(start, "gpu05", "A01 U45"), "do not fit");
        VERIFY_REFUSED(parseMount("7B"), "not a rack");
    }

    void pricesAreTheDesignsOwnAndSurviveItsFile() {
        Draft draft(mounted(inHall(railDesign(128), {{"spares", "2%"}, {"rack-kw", "41.5 kW"}}), "gpu001", "H03"),
                    builtInCatalog());
        const double before = planOf(draft.design()).totals.networkCost;
        setPrice(draft, "qm9700", indicativePrices().items.at("qm9700").amount + 1000, "2027-01-31");
        QCOMPARE(planOf(draft.design()).totals.networkCost, before + 48 * 1000);
        convertPrices(draft, "EUR=0.5", "2027-02-01");
        QCOMPARE(planOf(draft.design()).totals.networkCost, (before + 48 * 1000) / 2);
        std::ostringstream file;
        writeDesign(file, draft.design());
        QVERIFY(readDesign(file.str()) == draft.design());
        QCOMPARE(parseAmount("$1,250.50"), 1250.5);
        VERIFY_REFUSED(parseAmount("12,50"), "not a price");
        VERIFY_REFUSED(setPrice(draft, "qm9700", 1, "2027-02-30"), "not a date");
    }

    void todayIsTheDateOfTheCalendar() {
        const QDate before = QDate::currentDate();
        const QDate ours = QDate::fromString(QString::fromStdString(today()), Qt::ISODate);
        QVERIFY(before <= ours && ours <= QDate::currentDate());
    }
};

RAILYARD_TEST(PlanTest)

} // namespace railyard::test::plan_test

#include "plan_test.moc"
