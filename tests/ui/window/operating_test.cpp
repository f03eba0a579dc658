#include "core/addressing/address_plan.h"
#include "core/generate/samples.h"
#include "tests/support/runner.h"
#include "tests/support/window_driver.h"
#include "ui/operate/bring_up_dialog.h"
#include "ui/scenario/tables_dialog.h"

#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableWidget>

namespace railyard::test::operating_test {

class OperatingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void anAlertSelectsItsCable() {
        WindowDriver user;
        user.show(sample("bad-cable").build());
        user.window().findChild<ScenarioPanel*>()->showScenario(sample("bad-cable").scenario);
        user.settle();
        VERIFY_CONTAINS(user.textOf("Result"), "2 alerts");
        user.find<QToolButton>("Tables").click();
        user.window().findChild<TablesDialog*>()->findChild<QTableWidget*>()->setCurrentCell(0, 0);
        const std::set<LinkId> links = user.window().document().selection().links;
        QCOMPARE(links.size(), 1U);
        VERIFY_CONTAINS(user.textOf("Result in words"),
                        user.design().device(user.design().link(*links.begin()).z.device).name.c_str());
    }

    void aSelectedSwitchShowsItsConfigurationAndOneActionExportsAll() {
        WindowDriver user;
        user.show(sample("a4").build());
        user.trigger("Addresses and configurations");
        user.window().document().select({.devices = {idOf(user.design(), "leaf01")}});
        user.settle();
        QTRY_VERIFY(user.find<QPlainTextEdit>("Configuration").toPlainText().contains("hostname leaf01"));
        user.window().findChild<BringUpDialog*>()->exportTo(user.filePath("site"));
        user.settle();
        QTRY_VERIFY(QFile::exists(user.filePath("site/gpu01/netplan.yaml")));
        QVERIFY(hasAddresses(user.design()));
    }

    void aNewTenantGetsTheSelectedServers() {
        WindowDriver user;
        user.show(railDesign(4));
        user.click(user.pointOf("gpu02"));
        user.trigger("Tenants");
        user.find<QPushButton>("Add a tenant").click();
        user.settle();
        QVERIFY(user.design().settings.tenants.at(0).servers == std::vector{idOf(user.design(), "gpu02")});
    }

    void aScenarioFromAFileNamesNoServer() {
        WindowDriver user;
        user.show(railDesign(2));
        auto& panel = *user.window().findChild<ScenarioPanel*>();
        panel.showScenario({"", "observe", {{"counters", "prometheus"}, {"prometheus", "http://127.0.0.1:1"}}});
        panel.showScenario({"", "observe", {{"prometheus", "http://127.0.0.1:1"}}});
        QVERIFY(!panel.scenario().options.contains("prometheus"));
    }

    void theDesignMenuLeadsToTheCounters() {
        WindowDriver user;
        user.show(railDesign(4, 2));
        user.trigger("Watch counters");
        QCOMPARE(user.window().findChild<ScenarioPanel*>()->scenario().workload, "observe");
        VERIFY_CONTAINS(user.textOf("Result"), "alert");
    }
};

RAILYARD_TEST(OperatingTest)

} // namespace railyard::test::operating_test

#include "operating_test.moc"
