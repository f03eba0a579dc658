#include "core/model/ports.h"
#include "tests/support/runner.h"
#include "tests/support/window_driver.h"
#include "ui/stages/compare_page.h"
#include "ui/stages/server_view.h"
#include "ui/widgets/chart.h"
#include "ui/window/presenter.h"

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QCoreApplication>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QTest>
#include <QToolButton>

namespace railyard::test::stages_test {

ServerView& openServer(WindowDriver& user, const char* name) {
    user.click(user.pointOf(name));
    user.press("Return");
    return user.find<ServerView>("Inside of the server");
}

QPoint pointOf(const ServerView& view, ServerPiece::PieceKind kind, int index) {
    return view.view().toPixels(view.diagram().find(kind, index)->rect.center()).toPoint();
}

class StagesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aNicDroppedOnASlotSlowsThatLinkAlone() {
        WindowDriver user;
        user.show(railDesign(2));
        ServerView& view = openServer(user, "gpu02");
        const std::unique_ptr<QMimeData> nic(PaletteItem{.part = "cx6"}.toMimeData());
        const QPoint at = pointOf(view, ServerPiece::Nic, 5);
        QDragEnterEvent enter(at, Qt::CopyAction, nic.get(), Qt::LeftButton, {});
        QDropEvent drop(at, Qt::CopyAction, nic.get(), Qt::LeftButton, {});
        QCoreApplication::sendEvent(&view, &enter);
        QCoreApplication::sendEvent(&view, &drop);
        const std::vector<LinkId> links = linksBySlot(user.design(), idOf(user.design(), "gpu02"));
        QCOMPARE(user.design().link(links[5]).speed.gbps(), 200);
        QCOMPARE(user.design().link(links[4]).speed.gbps(), 400);

        // Delete means the slot here, and not the server.
        user.press("Right");
        user.press("Del");
        QCOMPARE(fittingsOf(user.design(), idOf(user.design(), "gpu02"))[1].nic, "");
    }

    void theInspectorEditsTheInside() {
        WindowDriver user;
        user.show(railDesign(2));
        ServerView& view = openServer(user, "gpu01");
        QTest::mouseClick(&view, Qt::LeftButton, {}, pointOf(view, ServerPiece::ScaleUp, 0));
        QCOMPARE(user.window().focusWidget()->accessibleName(), "Scale-up");
        user.type("Scale-up", "1,800 GB/s");
        user.choose("CPUs", "1");
        QCOMPARE(user.design().partOf(view.server()).server().nvlink.gigabytesPerSecond(), 1800);
        QVERIFY(view.diagram().find(ServerPiece::Cpu, 1) == nullptr);
    }

    void withoutGpuDirectTheDataGoesThroughHostMemory() {
        WindowDriver user;
        user.show(railDesign(2));
        user.choose("Algorithm", "Ring");
        ServerView& view = openServer(user, "gpu01");
        const auto onTheWayToMemory = [&] {
            user.window().playback().seek(0.5);
            user.settle();
            const QRectF lane =
                QRectF(view.diagram().find(ServerPiece::Memory, 0)->rect.center(), QSizeF()).adjusted(-5, -90, 5, 0);
            return std::ranges::count_if(view.particles(),
                                         [&](const Particle& particle) { return lane.contains(particle.position); });
        };
        QCOMPARE(onTheWayToMemory(), 0);
        QVERIFY(view.particles().size() > 40);
        user.find<QCheckBox>("GPUDirect RDMA").click();
        user.settle();
        QVERIFY(!user.design().device(view.server()).gpuDirect);
        QVERIFY(onTheWayToMemory() > 0);
    }

    void aTaperCostsTwoThirdsOfTheBisection() {
        WindowDriver user;
        user.trigger("Compare");
        user.find<QToolButton>("Ready comparisons").menu()->actions().at(1)->trigger();
        user.settle();
        // Half of 768 GPUs, at 400G each.
        QCOMPARE(user.textOf("Bisection of 1:1"), "153.6 Tb/s");
        QCOMPARE(user.textOf("Bisection of 3:1"), "51.2 Tb/s");
        QCOMPARE(user.find<QLabel>("Bisection of 1:1").property("tone"), "good");
        user.choose("Collective", "All-to-all");
        QVERIFY(user.textOf("Bus bandwidth of 1:1").section(' ', 0, 0).toDouble() >
                2 * user.textOf("Bus bandwidth of 3:1").section(' ', 0, 0).toDouble());
    }

    void aSmallScreenShowsWhatTheComparedDesignsAchieveAndNoOtherFigures() {
        WindowDriver user;
        user.window().resize(1280, 720);
        user.show(railDesign(16));
        const auto docksShown = [&] {
            return std::ranges::count_if(user.window().findChildren<QDockWidget*>(), &QWidget::isVisible);
        };
        const auto atFirst = docksShown();
        QVERIFY(atFirst > 0);
        user.trigger("Compare");
        user.find<QToolButton>("Ready comparisons").menu()->actions().front()->trigger();
        user.settle();
        QCOMPARE(docksShown(), 0);
        for (const char* cell : {"Bus bandwidth of Torus", "Bisection of Torus"}) {
            QTRY_COMPARE(user.find<QLabel>(cell).visibleRegion(), QRegion(user.find<QLabel>(cell).rect()));
        }
        for (const Chart* chart : user.window().findChild<ComparePage*>()->findChildren<Chart*>()) {
            QVERIFY(!chart->visibleRegion().isEmpty());
        }
        user.trigger("Fabric");
        QCOMPARE(docksShown(), atFirst);
        user.window().presenter().action()->trigger();
        const QLabel& figures = user.find<QLabel>("Figures in large type");
        VERIFY_CONTAINS(figures.text(), "128 GPUs");
        user.press("4");
        QVERIFY(!figures.isVisible());
    }

    void eachColumnCanHaveItsOwnConditions() {
        WindowDriver user;
        user.show(railDesign(16, 8, 4));
        user.trigger("Compare");
        user.trigger("The open design as it is now");
        QCOMPARE(user.textOf("Bus bandwidth of Snapshot 1"), user.textOf("Bus bandwidth of Open design"));
        user.find<QToolButton>("Conditions of Snapshot 1").click();
        QWidget* menu = QApplication::activePopupWidget();
        const QList<QAction*> actions = menu->findChildren<QAction*>();
        (*std::ranges::find(actions, "ECMP", &QAction::text))->trigger();
        menu->close();
        user.settle();
        QCOMPARE(user.find<QToolButton>("Conditions of Snapshot 1").text(), "ECMP routing · InfiniBand");
        QCOMPARE(user.find<QToolButton>("Conditions of Open design").text(), "Adaptive routing · InfiniBand");
        user.choose("Collective", "All-to-all");
        QVERIFY(user.textOf("Bus bandwidth of Snapshot 1").section(' ', 0, 0).toDouble() <
                user.textOf("Bus bandwidth of Open design").section(' ', 0, 0).toDouble());
    }

    void aSnapshotStaysWhileTheOpenDesignIsEdited() {
        WindowDriver user;
        user.show(railDesign(64));
        user.trigger("Compare");
        user.trigger("The open design as it is now");
        user.window().document().edit("Delete", [](Draft& draft) { draft.remove(idOf(draft.design(), "spine01")); });
        user.window().findChild<ComparePage*>()->addFile(user.filePath("absent.railyard"));
        user.settle();
        QCOMPARE(user.textOf("Switches of Snapshot 1"), "24");
        QCOMPARE(user.textOf("Switches of Open design"), "23");
        VERIFY_CONTAINS(user.banner(), "absent.railyard: cannot be read");
    }
};

RAILYARD_TEST(StagesTest)

} // namespace railyard::test::stages_test

#include "stages_test.moc"
