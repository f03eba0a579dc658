#include "core/generate/samples.h"
#include "core/io/parts_file.h"
#include "core/model/device_edits.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"
#include "tests/support/window_driver.h"
#include "ui/dialogs/bill_dialog.h"
#include "ui/dialogs/parts_dialog.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QTableWidget>
#include <QTest>
#include <QToolButton>

#include <filesystem>
#include <fstream>
#include <vector>

namespace railyard::test::design_tools_test {

void rightClick(WindowDriver& user, QPoint at) {
    QContextMenuEvent event(QContextMenuEvent::Mouse, at, user.window().canvas().mapToGlobal(at));
    QApplication::sendEvent(&user.window().canvas(), &event);
}

void pick(WindowDriver& user, const QString& list, const QString& text) {
    auto& widget = user.find<QListWidget>(list);
    QListWidgetItem* item = widget.findItems(text, Qt::MatchExactly).at(0);
    widget.scrollToItem(item);
    QTest::mouseClick(widget.viewport(), Qt::LeftButton, {}, widget.visualItemRect(item).center());
    user.settle();
}

template <class Button>
void press(WindowDriver& user, const QString& name) {
    user.find<Button>(name).click();
    user.settle();
}

void accept(WindowDriver& user) {
    QTest::keyClick(user.window().findChild<QDialog*>(), Qt::Key_Return);
    user.settle();
}

class DesignToolsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everySampleOpensFromTheStartPageCleanAndPlays() {
        WindowDriver user;
        for (const Sample& entry : samples()) {
            user.trigger("Start page");
            pick(user, "Samples", entry.title.c_str());
            QVERIFY(user.design() == entry.build());
            const bool hasSinglePoint =
                std::ranges::count(user.analysis().problems, "single-point-of-failure", &Problem::rule) > 0;
            QCOMPARE(user.textOf("Problems"), hasSinglePoint ? "PROBLEMS 1" : "NO DESIGN PROBLEMS");
            QCOMPARE(user.textOf("Result"),
                     runScenario({*user.window().document().fabric(), entry.scenario}).headline.c_str());
        }
    }

    void theStartPageOffersRecentFiles() {
        WindowDriver user;
        user.show(railDesign(3));
        QVERIFY(user.window().files().saveTo(user.filePath("mine.railyard")));
        user.trigger("Blank");
        user.trigger("Start page");
        press<QToolButton>(user, "mine.railyard");
        QVERIFY(user.design() == railDesign(3));
        QVERIFY(user.window().canvas().isVisible());
    }

    void theDialogBuildsOtherTopologies() {
        WindowDriver user;
        user.trigger("New fabric");
        pick(user, "Topology", "Torus or mesh");
        user.type("Shape", "6 x 3");
        VERIFY_CONTAINS(user.textOf("Counts"), "36 links");
        pick(user, "Topology", "Dragonfly");
        user.type("Groups", "5");
        user.choose("Storage", "On a network of its own");
        accept(user);
        QVERIFY(
            user.design() ==
            generate("dragonfly",
                     {.groups = 5, .routersPerGroup = 4, .serversPerRouter = 2, .storage = StorageNetwork::Separate}));
    }

    void aPartFailsFromItsMenuAndTheFiguresSayWhatThatCost() {
        WindowDriver user;
        user.show(railDesign(64));
        rightClick(user, user.pointOf("spine03"));
        user.chooseFromPopup("&Fail");
        QCOMPARE(user.design().findDevice("spine03")->health, 0.0);
        QCOMPARE(user.textOf("What if in words"),
                 "Ratio 1:1 → 1.14:1\nBisection 102.4 Tb/s → 89.6 Tb/s\nNo GPU is cut off");
        user.click(user.pointOf("gpu05"));
        user.trigger("50%");
        QCOMPARE(user.design().findDevice("gpu05")->health, 0.5);
        press<QToolButton>(user, "Restore all");
        QVERIFY(user.design() == railDesign(64));
    }

    void theFailureTableSelectsThePartOfARow() {
        WindowDriver user;
        user.show(generate("leaf-spine", {.servers = 5, .radix = 8}));
        user.trigger("Failure table");
        auto& table = user.find<QTableWidget>("Failures");
        const int row = table.findItems("leaf", Qt::MatchExactly).at(0)->row();
        table.setCurrentCell(row, 0);
        QVERIFY(user.window().document().selection().devices == std::set{idOf(user.design(), "leaf01")});
    }

    void aProblemIsShownFixedAndWaived() {
        WindowDriver user;
        Design damaged = railDesign(4, 4);
        damaged.erase(damaged.linksOf(idOf(damaged, "gpu03")).front());
        user.show(damaged);
        press<QToolButton>(user, "Show unconnected-nic");
        QVERIFY(user.window().document().selection().devices == std::set{idOf(damaged, "gpu03")});
        press<QToolButton>(user, "Fix unconnected-nic");
        QCOMPARE(user.design().linksOf(idOf(damaged, "gpu03")).size(), 8U);
        user.trigger("Undo");
        press<QToolButton>(user, "Waive unconnected-nic");
        user.type("Reason", "<b>spare</b>");
        QCOMPARE(user.design().settings.waivers.at(0).reason, "<b>spare</b>");
        QCOMPARE(user.textOf("Problems"), "NO DESIGN PROBLEMS");
        press<QToolButton>(user, "Notes and waived findings");
        press<QToolButton>(user, "Withdraw unconnected-nic");
        QVERIFY(user.design() == damaged);
    }

    void twoGpusShowTheirPaths() {
        WindowDriver user;
        user.show(railDesign(8, 4));
        const auto gpu = [&](const char* server, int index) {
            return user.toPixel(
                user.window().canvas().scene().diagram().find(idOf(user.design(), server))->gpuRect(index).center());
        };
        user.click(gpu("gpu01", 6));
        user.click(gpu("gpu02", 6), Qt::ShiftModifier);
        QCOMPARE(user.textOf("Path"), "gpu01 → leaf07 → gpu02");
        user.choose("To GPU", "GPU 1");
        QCOMPARE(user.textOf("Hops"), "4");
        // A link at each server, and four uplinks at each leaf.
        QCOMPARE(user.window().canvas().appearance().path.size(), 10U);
    }

    void growingIsPreviewedAndIsOneUndoStep() {
        WindowDriver user;
        user.show(railDesign(32));
        user.trigger("Grow");
        user.type("Servers", "64");
        QCOMPARE(user.find<QTableWidget>("Links that move").rowCount(), 128);
        QVERIFY(user.design() == railDesign(32));
        accept(user);
        QCOMPARE(user.analysis().networks[0].switchesByTier, (std::vector{16, 8}));
        user.trigger("Undo");
        QVERIFY(user.design() == railDesign(32));
    }

    void eachNetworkHasItsOwnPictureAndFigures() {
        WindowDriver user;
        user.show(
            generate("rail-optimized",
                     {.servers = 4, .server = "dgx-h100", .storage = StorageNetwork::Separate, .management = true}));
        const auto isDrawn = [&](const char* name) {
            return user.window().canvas().scene().diagram().find(idOf(user.design(), name)) != nullptr;
        };
        QVERIFY(isDrawn("leaf01") && !isDrawn("mgmt01"));
        press<QToolButton>(user, "Management");
        const Diagram& diagram = user.window().canvas().scene().diagram();
        // A managed switch stands among the hosts of its management leaf.
        QVERIFY(isDrawn("mgmt01") &&
                diagram.frames.front().rect.contains(diagram.find(idOf(user.design(), "leaf01"))->rect));
        // Two of five servers, at 1 Gb/s each.
        QCOMPARE(user.textOf("Bisection bandwidth"), "2 Gb/s");
    }

    void aUsersOwnPartIsMadeEditedKeptAndUsed() {
        WindowDriver user;
        user.show(railDesign(2, 2));
        user.trigger("Parts…");
        pick(user, "Catalogue", "QM9700");
        press<QPushButton>(user, "Make your own from this");
        user.type("Cages", "48");
        press<QPushButton>(user, "Save");
        user.type("Ports per cage", "none");
        press<QPushButton>(user, "Save");
        VERIFY_CONTAINS(user.textOf("Message"), "Ports per cage: list the ways");
        user.type("Ports per cage", "2");
        press<QPushButton>(user, "Close");

        const Part kept = loadParts(user.filePath("parts.json").toStdString(), builtInCatalog()).at(0);
        QCOMPARE(kept.ports().portsAt(Bandwidth::fromGbps(200)), 96);
        QCOMPARE(kept.sourceOf("cages"), "estimate");
        user.click(user.pointOf("spine01"));
        user.choose("Type", "My QM9700");
        QVERIFY(user.design().partOf(idOf(user.design(), "spine01")) == kept);
    }

    void aPartTakesPortNamesMixedSpeedsANumberAndAPrice() {
        WindowDriver user;
        user.show(railDesign(2, 2));
        user.trigger("Parts…");
        pick(user, "Catalogue", "SN5600");
        press<QPushButton>(user, "Make your own from this");
        user.type("Part number", "ACME-64");
        user.type("Price", "41,500");
        user.type("Cages of other speeds", "2 x 25G");
        user.type("Printed as", "Ethernet{cage}/{port}");
        pick(user, "Catalogue", "Storage server");
        press<QPushButton>(user, "Make your own from this");
        user.type("Port names", "eth0, eth1");
        press<QPushButton>(user, "Save");
        VERIFY_CONTAINS(user.textOf("Message"), "each of its 3 slots needs a name");
        user.type("Port names", "eth0, eth1, ipmi");
        press<QPushButton>(user, "Close");

        const std::vector<Part> kept = loadParts(user.filePath("parts.json").toStdString(), builtInCatalog());
        QCOMPARE(kept.at(0).partNumber, "ACME-64");
        QCOMPARE(kept.at(0).price.value(), 41500);
        QCOMPARE(kept.at(0).ports().rowOf(65).cageSpeed.gbps(), 25);
        QCOMPARE(kept.at(0).ports().portLabel, "Ethernet{cage}/{port}");
        QCOMPARE(kept.at(1).server().slots.at(2).port, "ipmi");
    }

    void quotesAreReadIntoTheBillAsOneUndoStep() {
        WindowDriver user;
        user.show(railDesign(8, 8));
        std::ofstream(user.filePath("quote.csv").toStdString()) << "SKU,Price\nMQM9700-NS2F,25000\nACME-1,5\n";
        user.trigger("Bill of materials");
        user.window().findChild<BillDialog*>()->readQuotesFrom(user.filePath("quote.csv"));
        user.settle();
        QCOMPARE(user.design().settings.prices.value().items.at("qm9700").amount, 25000);
        VERIFY_CONTAINS(user.textOf("About the quotes"), "'ACME-1' on line 3");
        VERIFY_CONTAINS(user.find<QTableWidget>("Bill of materials").item(0, 0)->text(), "MQM9700-NS2F");
        press<QPushButton>(user, "Close");
        user.trigger("Undo");
        QVERIFY(!user.design().settings.prices);
    }

    void neitherImportNorDeleteLosesAPart() {
        WindowDriver user;
        user.trigger("Parts…");
        pick(user, "Catalogue", "QM9700");
        press<QPushButton>(user, "Make your own from this");
        const auto kept = [&] { return loadParts(user.filePath("parts.json").toStdString(), builtInCatalog()); };
        const Part mine = kept().at(0);
        Part theirs = mine;
        std::get<SwitchSpec>(theirs.spec).cages = 8;
        saveParts(user.filePath("theirs.json").toStdString(), {theirs});
        user.window().findChild<PartsDialog*>()->importFrom(user.filePath("theirs.json"));
        const std::vector<Part> both = kept();
        QVERIFY(both.at(0) == mine);
        QCOMPARE(both.at(1).ports().cages, 8);
        press<QPushButton>(user, "Delete");
        QCOMPARE(kept().size(), 1U);
        press<QPushButton>(user, "Undo delete");
        QVERIFY(kept() == both);
    }

    void anUnreadableFileOfPartsIsNeverWrittenOver() {
        WindowDriver user;
        const QString path = user.filePath("broken.json");
        std::ofstream(path.toStdString()) << "{\"parts\": [";
        OwnParts own(user.window().document(), path);
        VERIFY_REFUSED(own.load(), "cut short");
        Part part = *builtInCatalog().findPart("cx7");
        part.id = "mine";
        VERIFY_REFUSED(own.put({part}), "left as it is");
        QCOMPARE(std::filesystem::file_size(path.toStdString()), 11U);
    }

    void twoWindowsKeepEachOthersParts() {
        WindowDriver user;
        const QString path = user.filePath("both.json");
        OwnParts one(user.window().document(), path);
        OwnParts other(user.window().document(), path);
        Part part = *builtInCatalog().findPart("cx7");
        part.id = "first";
        one.put({part});
        part.id = "second";
        other.put({part});
        one.remove("first");
        OwnParts later(user.window().document(), path);
        later.load();
        QVERIFY(later.contains("second") && !later.contains("first"));
        QVERIFY(other.contains("first"));
    }
};

RAILYARD_TEST(DesignToolsTest)

} // namespace railyard::test::design_tools_test

#include "design_tools_test.moc"
