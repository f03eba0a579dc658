#include "ui/window/design_dialogs.h"

#include "ui/canvas/diff_marks.h"
#include "ui/dialogs/bill_dialog.h"
#include "ui/dialogs/diff_dialog.h"
#include "ui/dialogs/failure_dialog.h"
#include "ui/dialogs/forecast_dialog.h"
#include "ui/dialogs/grow_dialog.h"
#include "ui/dialogs/parts_dialog.h"
#include "ui/operate/bring_up_dialog.h"
#include "ui/operate/tenants_dialog.h"
#include "ui/proposal/proposal_dialog.h"
#include "ui/theme/text.h"
#include "ui/widgets/banner.h"
#include "ui/window/colouring.h"

#include <QFileDialog>
#include <QMainWindow>

namespace railyard {
namespace {

/// Over the scenario panel. Where it is taller than that, the stage shrinks until it closes, and so stays in view.
void placeUnder(QWidget& stage, QDialog& dialog) {
    constexpr int titleBar = 32;
    const QWidget& window = *stage.window();
    const QPoint corner((window.width() - dialog.width()) / 2, window.height() - dialog.height() - titleBar);
    dialog.move(window.mapToGlobal(corner));
    stage.setContentsMargins(0, 0, 0, std::max(0, stage.mapTo(&window, QPoint(0, stage.height())).y() - corner.y()));
    QObject::connect(&dialog, &QDialog::finished, &stage, [&stage] { stage.setContentsMargins({}); });
}

} // namespace

void askToGrow(Panels& panels) {
    auto* dialog = new GrowDialog(panels.workspace.document, &panels.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &GrowDialog::grown, &panels, [&panels](const QString& summary) {
        panels.banner->showBriefly(summary);
        panels.canvas->fitAll();
    });
    dialog->open();
}

void showForecast(Panels& panels) {
    auto* dialog = new ForecastDialog(panels.workspace.document, &panels.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void showTenants(Panels& panels) {
    auto* dialog = new TenantsDialog(panels.workspace.document, &panels.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    const auto colour = [&panels] {
        if (!panels.workspace.document.design().settings.tenants.empty()) {
            panels.colouring->choose(ColourBy::Tenant);
        }
    };
    colour();
    QObject::connect(&panels.workspace.document, &Document::designChanged, dialog, colour);
    dialog->open();
}

void showBringUp(Panels& panels) {
    auto* dialog = panels.window.findChild<BringUpDialog*>();
    if (dialog == nullptr) {
        dialog = new BringUpDialog(panels.workspace.document, &panels.window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->move(panels.window.mapToGlobal(QPoint(panels.window.width() - dialog->width() - 8, 80)));
    }
    dialog->show();
    dialog->raise();
}

void showParts(Panels& panels) {
    if (panels.mode().lessonAids) {
        panels.banner->showNotice(Words::tr("A lesson keeps no parts. Add your own in the main window."));
        return;
    }
    auto* dialog = new PartsDialog(panels.workspace.document, panels.workspace.ownParts, &panels.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void showBill(Panels& panels) {
    auto* dialog = new BillDialog(panels.workspace.document, &panels.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &BillDialog::exportRequested, &panels, [&panels](const QString& format) {
        panels.files.askToExport(exportFormat(format.toStdString()));
    });
    dialog->open();
}

void showFailures(Panels& panels) {
    auto* dialog = panels.window.findChild<FailureDialog*>();
    if (dialog == nullptr) {
        dialog = new FailureDialog(panels.workspace.document, &panels.window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        QObject::connect(dialog, &FailureDialog::failureShown, panels.canvas, &Canvas::fitSelection);
        placeUnder(*panels.stages, *dialog);
    }
    dialog->show();
    dialog->raise();
}

void askToPropose(Panels& panels) {
    auto* dialog = new ProposalDialog(panels.workspace.document, &panels.window);
    QObject::connect(dialog, &QDialog::finished, &panels, [&panels, dialog] {
        const std::string format = dialog->format();
        const ExportOptions options = dialog->options();
        dialog->deleteLater();
        if (!format.empty()) {
            panels.files.askToExport(exportFormat(format), options);
        }
    });
    dialog->open();
}

void askToDiff(Panels& panels) {
    const QString path =
        QFileDialog::getOpenFileName(&panels.window, Words::tr("Choose a dump, a cable list or another design"));
    if (path.isEmpty()) {
        return;
    }
    auto* dialog = new DiffDialog(panels.workspace.document, path, &panels.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &DiffDialog::differencesShown, panels.canvas, &Canvas::fitSelection);
    auto* marks = new DiffMarks(*panels.canvas);
    QObject::connect(dialog, &DiffDialog::compared, marks, &DiffMarks::present);
    QObject::connect(dialog, &QDialog::finished, marks, &QObject::deleteLater);
    panels.stages->showStage("fabric");
    placeUnder(*panels.stages, *dialog);
    dialog->show();
}

} // namespace railyard
