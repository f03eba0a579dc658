#include "core/base/random.h"
#include "core/generate/samples.h"
#include "tests/support/fabrics.h"
#include "tests/support/window_driver.h"
#include "ui/panels/scenario_panel.h"

#include <QTabBar>
#include <QTest>

using namespace railyard;
using namespace railyard::test;

namespace {

/// One piece of input, without waiting for the last one's jobs.
void actAtRandom(MainWindow& window, Random& random) {
    Canvas& canvas = window.canvas();
    const std::vector<Node>& nodes = canvas.scene().diagram().nodes;
    QPoint point(random.below(canvas.width()), random.below(canvas.height()));
    if (!nodes.empty() && random.below(3) > 0) {
        point = canvas.view().toPixels(nodes[random.below(nodes.size())].rect.center()).toPoint();
    }
    const auto drop = [&](PaletteItem::Kind kind) {
        const PaletteItem item{kind, builtInCatalog().parts[random.below(builtInCatalog().parts.size())].id,
                               1 + random.below(2) * 3};
        DropPlan plan = planDrop(item, {.document = window.document(),
                                        .diagram = canvas.scene().diagram(),
                                        .point = canvas.view().toDiagram(point),
                                        .dropped = true});
        std::erase_if(plan.choices, [](const DropChoice& choice) { return !choice.possible; });
        if (!plan.choices.empty()) {
            window.document().edit(plan.undoLabel, plan.choices[random.below(plan.choices.size())].editor);
        }
    };
    const std::vector<std::function<void()>> actions = {
        [&] { drop(PaletteItem::CatalogPart); },
        [&] { drop(static_cast<PaletteItem::Kind>(1 + random.below(4))); },
        [&] { window.document().showNetwork(static_cast<NetworkRole>(random.below(4) % 3)); },
        [&] {
            QTest::mousePress(&canvas, Qt::LeftButton, random.below(4) == 0 ? Qt::ShiftModifier : Qt::NoModifier,
                              point);
        },
        [&] { QTest::mouseRelease(&canvas, Qt::LeftButton, {}, point); },
        [&] {
            QTest::keyClick(&canvas, std::array{Qt::Key_Delete, Qt::Key_Left, Qt::Key_Escape, Qt::Key_K, Qt::Key_L,
                                                Qt::Key_F}[random.below(6)]);
        },
        [&] { random.below(3) == 0 ? window.document().undoStack().redo() : window.document().undoStack().undo(); },
        [&] {
            window.findChild<ScenarioPanel*>()->findChild<QTabBar*>()->setCurrentIndex(
                random.below(6) == 0 ? 1 + random.below(5) : 0);
        },
        [&] { canvas.repaint(); },
        [&] { QTest::qWait(2); }};
    actions[random.below(actions.size())]();
}

} // namespace

class RandomWalkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void hastyInputNeverCorruptsTheDesignOrItsHistory() {
        for (int seed = 0; seed < 6; ++seed) {
            WindowDriver user;
            const Design start = std::array{Design(),
                                            railDesign(6, 3),
                                            Design(),
                                            railDesign(60, 2),
                                            sample("dragonfly").build(),
                                            sample("tpu-torus").build()}[seed % 6];
            user.show(start);
            Random random(seed);
            for (int step = 0; step < 500; ++step) {
                actAtRandom(user.window(), random);
                QCOMPARE(refusalOf([&] { validate(user.design()); }), "");
            }
            user.settle();
            QCOMPARE(user.analysis().counts.links, user.design().links().size());
            const Diagram& diagram = user.window().canvas().scene().diagram();
            for (const Link& link : user.design().links()) {
                QCOMPARE(diagram.places.find(link.id) != nullptr, diagram.shows(link.network));
            }
            QVERIFY(user.design() != start);
            user.window().document().undoStack().setIndex(0);
            QVERIFY(user.design() == start);
        }
    }
};

QTEST_MAIN(RandomWalkTest)
#include "random_walk_test.moc"
