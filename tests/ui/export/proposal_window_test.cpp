#include "core/io/design_file.h"
#include "tests/support/runner.h"
#include "tests/support/window_driver.h"
#include "ui/proposal/proposal_dialog.h"
#include "ui/theme/text.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QTimer>
#include <QToolButton>

namespace railyard::test::proposal_window_test {

class ProposalWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theDialogLeadsFromARequestToTheReport() {
        WindowDriver user;
        Design earlier = railDesign(8, 8);
        earlier.settings.proposal.revision = "A";
        saveDesign(toPath(user.filePath("old.railyard")), earlier);
        user.show(railDesign(16, 8));
        user.trigger("Proposal");
        user.type("Customer", "<b>Acme</b>");
        user.type("GPUs, at least", "200");
        VERIFY_CONTAINS(user.textOf("Found for GPUs, at least"), "✗  128 GPUs");
        user.find<QToolButton>("Fill in from the design").click();
        user.window().findChild<ProposalDialog*>()->chooseEarlier(user.filePath("old.railyard"));
        user.settle();
        VERIFY_CONTAINS(user.textOf("Requirements"), "1 is not");
        VERIFY_CONTAINS(user.textOf("Changes"), "added");
        QTimer answering;
        connect(&answering, &QTimer::timeout, [&] {
            if (auto* chooser = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                chooser->findChild<QLineEdit*>("fileNameEdit")->setText(user.filePath("a.html"));
                static_cast<QDialog*>(chooser)->accept();
            }
        });
        answering.start(5);
        user.find<QPushButton>("Report as HTML…").click();
        user.settle();
        const Proposal kept = user.design().settings.proposal;
        QCOMPARE(kept.requirements.at("gpus"), "200");
        QCOMPARE(kept.requirements.at("protocol"), "ib");
        const QString html = toQt(readFile(toPath(user.filePath("a.html"))));
        for (const char* wanted : {"Prepared for &lt;b&gt;Acme", "Network for 128 GPUs", "At least 200 GPUs", "not met",
                                   "Changes since revision A", "gpu09 to gpu16", "16 × QM9700"}) {
            QVERIFY2(html.contains(wanted), wanted);
        }
        user.window().document().undoStack().undo();
        QVERIFY(user.design().settings.proposal == Proposal());
    }

    void aValueThatMakesNoSenseIsNotKept() {
        WindowDriver user;
        user.show(railDesign(2));
        user.trigger("Proposal");
        user.type("kW per rack, at most", "plenty");
        user.find<QPushButton>("Keep").click();
        VERIFY_CONTAINS(user.textOf("Requirements"), "not a power");
        QVERIFY(user.design().settings.proposal == Proposal());
    }
};

RAILYARD_TEST(ProposalWindowTest)

} // namespace railyard::test::proposal_window_test

#include "proposal_window_test.moc"
