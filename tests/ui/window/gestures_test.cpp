#include "core/model/ports.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QTest>
#include <QWheelEvent>

namespace railyard::test::gestures_test {

/// The number of links between each pair of devices.
std::map<std::pair<std::string, std::string>, int> pairsOf(const Design& design) {
    std::map<std::pair<std::string, std::string>, int> pairs;
    for (const Link& link : design.links()) {
        ++pairs[{design.device(link.a.device).name, design.device(link.z.device).name}];
    }
    return pairs;
}

class GesturesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTwoUnitClusterIsDrawnFromBlankAndUndoneToBlank() {
        WindowDriver user;
        user.type("Servers per drop", "8");
        user.dragFromPalette("DGX H100", {290, 400});
        user.dropAndAccept("All rails", user.pointOf("gpu03"));
        user.dragFromPalette("DGX H100", user.pointOf("gpu08") + QPoint(300, 10));
        user.dropAndAccept("All rails", user.pointOf("gpu12"));
        QVERIFY(user.analysis().hasErrors());
        user.dragFromPalette("Spine layer", user.pointOf("leaf04"));
        user.chooseFromPopup("2:1");

        // Server s of unit u has NIC r on leaf 8u + r, and each leaf has half as many links up as down.
        std::map<std::pair<std::string, std::string>, int> expected;
        for (int server = 0; server < 16; ++server) {
            for (int rail = 0; rail < 8; ++rail) {
                const std::string name = fmt::format("gpu{:02}", server + 1);
                const std::string leaf = fmt::format("leaf{:02}", server / 8 * 8 + rail + 1);
                expected[{name, leaf}] = 1;
                expected[{leaf, "spine01"}] = 4;
                const Link& link = user.design().link(linksBySlot(user.design(), idOf(user.design(), name))[rail]);
                QCOMPARE(user.design().device(link.z.device).name, leaf);
            }
        }
        QVERIFY(pairsOf(user.design()) == expected);
        QCOMPARE(*user.analysis().networks[0].oversubscription.worst, 2.0);
        QCOMPARE(user.analysis().networks[0].bisection->lower.gbps(), 8 * 4 * 400.0);
        QCOMPARE(user.textOf("Oversubscription"), "2:1");
        QCOMPARE(user.textOf("Bisection bandwidth"), "12.8 Tb/s");
        QCOMPARE(user.window().canvas().scene().annotations().cutLabel, "narrowest cut: 32 × 400G");
        // The fabric is overbuilt, and its one spine is a single point of failure.
        QCOMPARE(user.textOf("Problems"), "PROBLEMS 2");

        const Design drawn = user.design();
        for (int gesture = 0; gesture < 5; ++gesture) {
            user.trigger("Undo");
        }
        QVERIFY(user.design() == Design());
        QVERIFY(!user.window().document().undoStack().canUndo());
        QCOMPARE(user.textOf("Size"), "0 GPUs");
        for (int gesture = 0; gesture < 5; ++gesture) {
            user.trigger("Redo");
        }
        QVERIFY(user.design() == drawn);
    }

    void railsSuggestTheSwitchOnTheCanvasAndUseItsPorts() {
        WindowDriver user;
        user.dragFromPalette("Arista 7060X6", {80, 80});
        user.type("Servers per drop", "72");
        user.dragFromPalette("DGX B200", {500, 200});
        user.dropAndAccept("All rails", user.pointOf("gpu01"));
        user.dragFromPalette("Spine layer", user.pointOf("leaf01"));
        // Sixteen leaves of 64 servers, and spines of 128 ports.
        QCOMPARE(user.popupChoices(),
                 (QStringList{"1:1 · 8 spines, and 64 uplinks per leaf", "2:1 · 4 spines, and 32 uplinks per leaf",
                              "2.67:1 · 3 spines, and 24 uplinks per leaf", "4:1 · 2 spines, and 16 uplinks per leaf",
                              "8:1 · 1 spine, and 8 uplinks per leaf", "Another switch"}));
        user.chooseFromPopup("1:1");
        QCOMPARE(user.design().devices().size(), 72 + 24);
        QCOMPARE(user.design().findDevice("leaf16")->part, "7060x6");
        QCOMPARE(user.textOf("Oversubscription"), "1:1");
    }

    void railsOfferAnotherSwitchAndUnitSize() {
        WindowDriver user;
        user.type("Servers per drop", "40");
        user.dragFromPalette("DGX H100", {500, 200});
        user.dragFromPalette("All rails", user.pointOf("gpu01"));
        for (const char* choice : {"Another switch", "Tomahawk 4", "2 units of 20"}) {
            user.chooseFromPopup(choice);
        }
        QCOMPARE(user.design().findDevice("leaf09")->part, "th4");
        QCOMPARE((pairsOf(user.design())[{"gpu21", "leaf09"}]), 1);
        QCOMPARE(user.design().linksOf(idOf(user.design(), "leaf01")).size(), 20U);
    }

    void shiftAsksHowManyAndRailWiresOneNic() {
        WindowDriver user;
        user.dragFromPalette("DGX H100", {400, 400}, Qt::ShiftModifier);
        user.chooseFromPopup("4 ×");
        user.dropAndAccept("Rail", user.pointOf("gpu01"));
        user.dropAndAccept("Rail", user.pointOf("gpu04"));
        QCOMPARE(user.design().links().size(), 8);
        for (const Link& link : user.design().links()) {
            QCOMPARE(user.design().device(link.z.device).name, link.a.port == "nic0" ? "leaf01" : "leaf02");
        }
    }

    void aServerBesideAUnitJoinsItsLeaves() {
        WindowDriver user;
        user.show(railDesign(8, 16));
        user.dragFromPalette("DGX H100", user.pointOf("gpu08"));
        user.dragFromPalette("All rails", user.pointOf("gpu09"));
        QCOMPARE(user.analysis().networks[0].switchesByTier[0], 8);
        QCOMPARE(user.analysis().networks[0].linksByTier[0], 9 * 8);
    }

    void scatteredServersAreWiredTogetherAndALateOneJoinsThem() {
        WindowDriver user;
        for (const QPoint& at : {QPoint(200, 400), QPoint(500, 400), QPoint(800, 120)}) {
            user.dragFromPalette("DGX H100", at);
        }
        user.dropAndAccept("All rails", user.pointOf("gpu01"));
        user.dragFromPalette("DGX H100", {60, 520});
        user.dragFromPalette("All rails", user.pointOf("gpu04"));
        QCOMPARE(user.analysis().networks[0].switchesByTier, std::vector{8});
        QCOMPARE(user.design().links().size(), 4 * 8);
        QCOMPARE(user.window().canvas().scene().diagram().curves, 0);
    }

    void aBlockThatMakesTwoUnitsIsLaidOutAsTwo() {
        WindowDriver user;
        user.type("Servers per drop", "40");
        user.dragFromPalette("DGX H100", {500, 200});
        user.dropAndAccept("All rails", user.pointOf("gpu01"));
        QCOMPARE((pairsOf(user.design())[{"gpu33", "leaf09"}]), 1);
        const std::vector<Frame>& frames = user.window().canvas().scene().diagram().frames;
        QVERIFY(!frames.at(0).rect.intersects(frames.at(1).rect));
    }

    void aUnitMovesByItsCaption() {
        WindowDriver user;
        user.show(railDesign(8, 4));
        const QPoint caption =
            user.toPixel(user.window().canvas().scene().diagram().frames[1].rect.bottomLeft() + QPointF(40, -12));
        user.drag(caption, caption + QPoint(0, 30));
        for (const char* name : {"gpu05", "gpu08", "leaf09"}) {
            QVERIFY(user.design().findDevice(name)->position);
        }
        QVERIFY(!user.design().findDevice("gpu04")->position);
    }

    void undoDuringADragEndsTheDrag() {
        WindowDriver user;
        user.show(railDesign(4, 4));
        user.dragFromPalette("ConnectX-6", user.pointOf("gpu01"));
        QTest::mousePress(&user.window().canvas(), Qt::LeftButton, {}, user.pointOf("leaf03"));
        user.trigger("Undo");
        QTest::mouseRelease(&user.window().canvas(), Qt::LeftButton, {}, QPoint(30, 30));
        QVERIFY(user.design() == railDesign(4, 4));
        QVERIFY(user.window().document().undoStack().canRedo());
    }

    void aNicFillsAFreeSlotOrReplacesTheOneUnderIt() {
        WindowDriver user;
        user.dragFromPalette("HGX H100, bare", {400, 300});
        user.dragFromPalette("ConnectX-7", user.pointOf("gpu01"));
        user.dragFromPalette("ConnectX-7", user.pointOf("gpu01"));
        const DeviceId server = idOf(user.design(), "gpu01");
        user.dragFromPalette("ConnectX-6",
                             user.toPixel(user.window().canvas().scene().diagram().find(server)->nicRect(0).center()));
        const std::vector<Fitting> fittings = fittingsOf(user.design(), server);
        QCOMPARE(fittings[0].nic, "cx6");
        QCOMPARE(fittings[1].nic, "cx7");
        QCOMPARE(fittings[2].nic, "");
    }

    void aSwitchOnASwitchSwapsItAndKeepsTheLinks() {
        WindowDriver user;
        user.show(railDesign(4, 4));
        user.dragFromPalette("SN5600", user.pointOf("leaf02"));
        QCOMPARE(user.design().partOf(idOf(user.design(), "leaf02")).id, "sn5600");
        QVERIFY(pairsOf(user.design()) == pairsOf(railDesign(4, 4)));
    }

    void aGatewayOnTheServersWiresAFrontEnd() {
        WindowDriver user;
        user.show(railDesign(4, 4));
        user.dragFromPalette("Inference gateway", user.pointOf("gpu02"));
        QCOMPARE(user.analysis().networks.at(1).role, NetworkRole::Storage);
        // Four servers and the gateway each reach both leaves, which two links join.
        QCOMPARE(user.window().document().fabric()->networks[1].links.size(), 12U);
    }

    void storageAnOutsideLinkAndManagementMakeTheirNetworks() {
        WindowDriver user;
        user.show(railDesign(8, 8));
        for (const char* item : {"Storage server", "Outside link", "Management"}) {
            user.dragFromPalette(item, user.pointOf("gpu02"));
        }
        QVERIFY(user.design() == generate("rail-optimized", {.servers = 8,
                                                             .server = "dgx-h100",
                                                             .switchType = "qm9700",
                                                             .serversPerLeaf = 8,
                                                             .storage = StorageNetwork::Separate,
                                                             .outside = true,
                                                             .management = true}));
    }

    void railsForEthernetNicsGetEthernetLeaves() {
        WindowDriver user;
        user.dragFromPalette("Google A4", {400, 300});
        user.dropAndAccept("All rails", user.pointOf("gpu01"));
        QCOMPARE(user.design().findDevice("leaf08")->part, "sn5600");
    }

    void draggingOntoADeviceLinksAndOntoNothingMoves() {
        WindowDriver user;
        user.dragFromPalette("Plain server", {300, 400});
        user.dragFromPalette("QM9700", {500, 150});
        const Position dropped = *user.design().device(idOf(user.design(), "gpu01")).position;
        user.drag(user.pointOf("gpu01"), user.pointOf("switch01"));
        QCOMPARE((pairsOf(user.design())[{"gpu01", "switch01"}]), 1);
        user.drag(user.pointOf("gpu01"), user.pointOf("gpu01") + QPoint(-60, 25));
        const auto snapped = [](double place) { return 8 * std::round(place / 8); };
        QVERIFY((user.design().device(idOf(user.design(), "gpu01")).position ==
                 Position{snapped(dropped.x - 60), snapped(dropped.y + 25)}));
    }

    void aRefusalSaysWhyAndChangesNothing() {
        WindowDriver user;
        user.dragFromPalette("Spine layer", {300, 300});
        VERIFY_CONTAINS(user.banner(), "rails");
        user.show(railDesign(2, 2));
        user.drag(user.pointOf("gpu01"), user.pointOf("spine01"));
        VERIFY_CONTAINS(user.banner(), "gpu01 has no free NIC");
        user.dragFromPalette("All rails", user.pointOf("gpu01"));
        VERIFY_CONTAINS(user.banner(), "wired already");
        QCOMPARE(user.window().document().undoStack().count(), 0);
    }

    void marqueeAndShiftClickChooseWhatDeleteTakes() {
        WindowDriver user;
        user.show(railDesign(8, 8));
        user.drag(user.pointOf("gpu01") + QPoint(-90, 0), user.pointOf("gpu03"));
        user.click(user.pointOf("gpu02"), Qt::ShiftModifier);
        user.click(user.pointOf("gpu07"), Qt::ShiftModifier);
        user.trigger("Delete");
        for (const char* gone : {"gpu01", "gpu03", "gpu07"}) {
            QVERIFY(user.design().findDevice(gone) == nullptr);
        }
        QCOMPARE(user.analysis().networks[0].linksByTier[0], 5 * 8);
        user.trigger("Undo");
        QVERIFY(user.design() == railDesign(8, 8));
    }

    void clickingARailSelectsItsLeavesAndLinks() {
        WindowDriver user;
        user.show(railDesign(8, 4));
        const QRectF leaf = user.window().canvas().scene().diagram().find(idOf(user.design(), "leaf03"))->rect;
        user.click(user.toPixel({leaf.center().x(), leaf.bottom() + 14}));
        const Selection& selection = user.window().document().selection();
        QVERIFY(selection.devices == (std::set{idOf(user.design(), "leaf03"), idOf(user.design(), "leaf11")}));
        QCOMPARE(selection.links.size(), 8U);
    }

    void panAndZoomMoveTheViewAndNotTheDesign() {
        WindowDriver user;
        user.show(railDesign(8, 8));
        const QPoint before = user.pointOf("gpu02");
        user.drag(before, before + QPoint(40, -30), Qt::MiddleButton);
        const QPoint panned = user.pointOf("gpu02");
        QCOMPARE(panned, before + QPoint(40, -30));
        const double scale = user.window().canvas().view().scale;
        QWheelEvent wheel(panned, panned, {}, {0, 240}, Qt::NoButton, Qt::ControlModifier, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&user.window().canvas(), &wheel);
        QVERIFY(user.window().canvas().view().scale > scale * 1.3);
        QVERIFY((user.pointOf("gpu02") - panned).manhattanLength() <= 2);
        QCOMPARE(user.window().document().undoStack().count(), 0);
    }
};

RAILYARD_TEST(GesturesTest)

} // namespace railyard::test::gestures_test

#include "gestures_test.moc"
