#include "core/generate/samples.h"
#include "core/lessons/hand_in.h"
#include "core/workloads/inference/serving_log.h"
#include "tests/support/runner.h"
#include "tests/support/window_driver.h"
#include "ui/lessons/choice_button.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/lessons/progress.h"
#include "ui/stages/race_view.h"
#include "ui/stages/steps_view.h"
#include "ui/widgets/focus_ring.h"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QSpinBox>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>

namespace railyard::test::back_row_test {

void click(WindowDriver& user, const QString& button) {
    user.find<QAbstractButton>(button).click();
    user.settle();
}

class BackRowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theWindowIsWholeOnAProjectorAndAtTwiceTheScale() {
        WindowDriver user;
        user.show(sample("inference").build());
        for (const QSize size : {QSize(1280, 720), QSize(960, 540)}) {
            user.window().resize(size);
            QTest::qWait(20);
            auto& tabs = user.find<QTabBar>("Workload");
            for (int tab = 0; tab < tabs.count(); ++tab) {
                tabs.setCurrentIndex(tab);
                user.settle();
                QVERIFY2(user.window().minimumSizeHint().width() <= size.width(), qPrintable(tabs.tabText(tab)));
            }
            const auto buttons = user.window().findChild<QToolBar*>("tools")->findChildren<QToolButton*>();
            const QToolButton* exporting = *std::ranges::find(buttons, "Export", &QToolButton::text);
            QVERIFY(exporting->isVisible() && exporting->geometry().right() < size.width());
        }
    }

    void aClusterIsBuiltByKeyboardAndTheFocusShows() {
        WindowDriver user;
        user.show({});
        user.press("F6");
        QVERIFY(user.window().findChild<FocusRing*>()->target() != nullptr);
        for (int more = 0; more < 3; ++more) {
            QTest::keyClick(&user.find<QSpinBox>("Servers per drop"), Qt::Key_Up);
        }
        for (const char* part : {"dgx h100", "all rails", "spine layer"}) {
            auto& search = user.find<QLineEdit>("Search parts");
            QTest::keyClicks(&search, part);
            QTest::keyClick(&search, Qt::Key_Return);
            user.settle();
            if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
                QTest::keyClick(menu, Qt::Key_Return);
            }
            user.settle();
            QCOMPARE(user.banner(), "");
        }
        QCOMPARE(user.analysis().counts.gpus, 32);
        QCOMPARE(user.analysis().networks.front().oversubscription.worst.value_or(0), 1);
        QCOMPARE(user.analysis().networks.front().switchesByTier.size(), 2);
    }

    void theFabricAndTheStepsKeepInStep() {
        WindowDriver user;
        user.show(sample("starter").build());
        for (int step = 0; step < 3; ++step) {
            user.trigger("Step forward");
        }
        const auto said = [&] { return user.find<QWidget>("What is happening").accessibleDescription(); };
        VERIFY_CONTAINS(said(), "Ring all-reduce of 1 GiB. Reduce-scatter, step 3 of 14");
        VERIFY_CONTAINS(said(), "from gpu03 to gpu04 by way of leaf01");
        user.trigger("Steps");
        auto& steps = user.find<StepsView>("Step by step");
        QCOMPARE(steps.step(), 3);
        steps.stepBy(6);
        user.trigger("Fabric");
        VERIFY_CONTAINS(said(), "All-gather, step 9 of 14");
    }

    void anIdleGatewayHasNoDotsAndARequestCanBeFollowed() {
        WindowDriver user;
        user.show(sample("inference").build());
        Playback& playback = user.window().playback();
        click(user, "Follow a request");
        const Canvas& canvas = user.window().canvas();
        QVERIFY(playback.replay()->report->serving->request.frameAt(playback.simulatedSeconds() + 1e-9).first > 0);
        QVERIFY(canvas.scene().run()->particles().flightsBetween(0, playback.replay()->playSeconds).size() < 3);
        const QRectF beside =
            canvas.view().viewport.adjusted(0, 0, -canvas.scene().run()->boardWidth(canvas.view()), 0);
        QVERIFY(beside.contains(canvas.view().toPixels(canvas.scene().diagram().bounds)));
    }

    void aRaceEndsWithItsSlowerRunner() {
        WindowDriver user;
        user.show(railDesign(8));
        user.trigger("Compare");
        user.find<QToolButton>("Ready comparisons").menu()->actions().back()->trigger();
        click(user, "Race");
        const auto timeOf = [&](const char* algorithm) {
            return runScenario({compileFabric(user.design()), {"", "all-reduce", {{"algorithm", algorithm}}}}).time;
        };
        VERIFY_NEAR(user.find<RaceView>("Race").clock().replay()->recording->duration.seconds(),
                    std::max(timeOf("ring"), timeOf("tree")).seconds(), 1e-9);
    }

    void theTourGivesFeedbackAndIsNotDoneWhileTasksAreUnmet() {
        WindowDriver user;
        const Lesson& tour = shippedLessons().front();
        user.openLesson(tour);
        const int next = user.find<QAbstractButton>("Next").mapTo(&user.window(), QPoint()).x();
        for (std::size_t step = 0; step < tour.steps.size(); ++step) {
            if (step == 2) {
                LessonState state = stateAt(tour, 2);
                applyEdits(state, tour, {"spines 4:1"});
                user.show(state.design);
                VERIFY_CONTAINS(user.textOf("Feedback"), "That is 4:1");
            }
            QCOMPARE(user.find<QAbstractButton>("Next").mapTo(&user.window(), QPoint()).x(), next);
            click(user, "Next");
        }
        VERIFY_CONTAINS(user.textOf("Tally"), "still to do: 1, 2, 3, 6");
        QVERIFY(!progressIn(tour).isDone);
    }

    void choicesAreShuffledAndPageDownTurnsThePage() {
        WindowDriver user;
        const Lesson& lesson = entryWithId(shippedLessons(), "lesson", "ecmp");
        user.openLesson(lesson);
        user.press("PgDown");
        std::set<QString> first;
        for (int opening = 0; opening < 30; ++opening) {
            user.openLesson(lesson);
            const auto buttons = user.window().findChild<LessonPanel*>()->findChildren<QAbstractButton*>();
            first.insert((*std::ranges::find_if(buttons, [](const QAbstractButton* button) {
                             return button->isVisible() && dynamic_cast<const ChoiceButton*>(button) != nullptr;
                         }))->accessibleName());
        }
        QVERIFY(first.size() > 1);
    }

    void anAssignmentLocksItsControlsKeepsTheWorkAndIsMarked() {
        WindowDriver user;
        const Lesson lesson = loadLesson(RAILYARD_TEST_DATA "/../../samples/assignment.yaml");
        user.openLesson(lesson);
        click(user, "The uplinks of the leaves");
        QCOMPARE(user.textOf("State of the step"), "QUESTION");
        click(user, "Next");
        QVERIFY(!user.find<QComboBox>("Collective").isEnabled());
        user.click(user.pointOf("spine01"));
        user.trigger("Delete");
        VERIFY_CONTAINS(user.banner(), "the design stays as it is");
        user.tab("Collective").set("routing", "adaptive");
        user.settle();
        click(user, "Next");
        QVERIFY(user.window().close());
        user.restart();
        user.openLesson(lesson);
        click(user, "Next");
        QCOMPARE(user.textOf("Tally"), "These steps are still to do: 3.");
        user.window().findChild<LessonPanel*>()->handIn("A student", user.filePath("mine.hand-in"));
        const Marks marks = markClass(lesson, {user.filePath("mine.hand-in").toStdString()}).front();
        QCOMPARE(marks.total(), 2);
        VERIFY_CONTAINS(marks.steps[2].reason.c_str(), "does not hold");
    }
};

RAILYARD_TEST(BackRowTest)

} // namespace railyard::test::back_row_test

#include "back_row_test.moc"
