#include "ui/window/menus.h"

#include "core/generate/samples.h"
#include "ui/actions/fault_actions.h"
#include "ui/actions/searches.h"
#include "ui/actions/selection_actions.h"
#include "ui/canvas/tools/pattern_bar.h"
#include "ui/diagram/paint/legend.h"
#include "ui/lessons/glossary_dialog.h"
#include "ui/panels/inspector.h"
#include "ui/panels/outline_panel.h"
#include "ui/stages/server_view.h"
#include "ui/theme/text.h"
#include "ui/widgets/quick_pick.h"
#include "ui/widgets/widgets.h"
#include "ui/window/colouring.h"
#include "ui/window/design_dialogs.h"
#include "ui/window/docks.h"
#include "ui/window/tool_bar.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QDir>
#include <QMenuBar>
#include <QToolBar>

namespace railyard {

Menus::Menus(MainWindow& window)
    : QObject(&window.panels()), window_(window), panels_(window.panels()), document_(window.document()),
      files_(window.files()), faults_(new FaultActions(document_, &window)),
      actions_(new SelectionActions(document_, &window)), quickPick_(new QuickPick(&window)) {
    auto* exports = new QMenu(tr("Export"), &window);
    // A tool that gives way is hidden, so it cannot be the menu's own action.
    const auto addTool = [this](QAction* action) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        QAction* tool = panels_.tools->addWidget(button);
        // Showing a tool again would enable it.
        connect(
            tool, &QAction::changed, button, [button, action] { button->setEnabled(action->isEnabled()); },
            Qt::QueuedConnection);
        return tool;
    };
    QList<QAction*> tools = addFileMenu(exports);
    tools += addEditMenu();
    std::ranges::transform(tools, tools.begin(), addTool);
    QMenu* arranging = window_.menuBar()->addMenu(tr("&Arrange"));
    addArrangeActions(*actions_, *arranging, document_, *panels_.canvas);
    arranging->addSeparator();
    addPreference(*arranging, tr("&Snap to the grid and to devices"), Preference::Snap);
    addViewMenu();
    addDesignMenu();
    QMenu* playing = window_.menuBar()->addMenu(tr("&Play"));
    playing->addActions(panels_.scenario->playbackActions());
    playing->addSeparator();
    playing->addAction(tr("Run under InfiniBand, RoCE and Ultra Ethernet"), panels_.scenario,
                       &ScenarioPanel::compareTransports);
    playing->addMenu(panels_.scenario->savedScenarios());
    QList<QMenu*> editorMenus = {exports};
    for (const QAction* title : window_.menuBar()->actions().mid(1)) {
        editorMenus.append(title->menu());
    }
    connect(&panels_, &Panels::editorShown, this, [editorMenus](bool shown) {
        for (QMenu* menu : editorMenus) {
            menu->setEnabled(shown);
        }
    });
    QAction* lessons = addHelpMenu();
    lessons->setIconText(tr("Lessons"));

    panels_.tools->addStages(*panels_.stages);
    QAction* colours = panels_.tools->addApart(panels_.colouring->button());
    QAction* learning = addTool(lessons);
    panels_.tools->addWidget(makeMenuButton(exports));
    // The tools are New fabric, Samples, Blank, Open, Save, Undo and Redo.
    panels_.tools->letGiveWay({tools[2], tools[6], tools[1], tools[3], colours, learning});
    const auto showContextMenu = [this](QPoint onScreen) { faults_->popUp(onScreen, actions_->forContextMenu()); };
    connect(panels_.canvas, &Canvas::menuRequested, this, showContextMenu);
    connect(panels_.outline, &OutlinePanel::menuRequested, this, showContextMenu);
    connect(panels_.stages, &Stages::shown, this,
            [this] { actions_->setActive(panels_.stages->currentWidget() == panels_.canvas); });
    connect(&panels_, &Panels::partsRequested, this, [this] { showParts(panels_); });
}

void Menus::addPreference(QMenu& menu, const QString& text, Preference preference) {
    QAction* action = menu.addAction(
        text, this, [this, preference](bool chosen) { panels_.workspace.preferences.set(preference, chosen); });
    action->setCheckable(true);
    action->setChecked(panels_.workspace.preferences.has(preference));
    connect(&panels_.workspace.preferences, &Preferences::changed, action,
            [this, action, preference] { action->setChecked(panels_.workspace.preferences.has(preference)); });
}

QList<QAction*> Menus::addFileMenu(QMenu* exports) {
    QMenu* menu = window_.menuBar()->addMenu(tr("&File"));
    QAction* generate = menu->addAction(tr("&New fabric…"), QKeySequence::New, &files_, &DesignFiles::askToGenerate);
    QAction* blank = menu->addAction(tr("&Blank"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, &files_, &DesignFiles::newBlank);
    QAction* open = menu->addAction(tr("&Open…"), QKeySequence::Open, &files_, &DesignFiles::askToOpen);
    open->setIconText(tr("Open"));
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    const auto listRecent = [this, recent] {
        std::ranges::for_each(recent->actions(), [recent](QAction* old) {
            recent->removeAction(old);
            old->deleteLater();
        });
        for (const QString& path : DesignFiles::recentPaths()) {
            recent->addAction(asPlainLabel(QDir::toNativeSeparators(path)), this, [this, path] { files_.open(path); });
        }
        recent->setEnabled(!recent->isEmpty());
    };
    connect(&files_, &DesignFiles::titleChanged, this, listRecent);
    listRecent();
    menu->addAction(tr("Reco&ver unsaved work"), this, [this] {
        if (!files_.offerRecovery()) {
            panels_.questions->showBriefly(tr("There is nothing to recover."));
        }
    });
    QAction* start = menu->addAction(tr("Start &page"), Qt::ALT | Qt::Key_Home, &window_, &MainWindow::showStartPage);
    start->setIconText(tr("Samples"));
    QMenu* sampleMenu = menu->addMenu(tr("Sa&mples"));
    for (const Sample& entry : samples()) {
        sampleMenu->addAction(toQt(entry.title), this, [this, &entry] { files_.openSample(toQt(entry.id)); });
    }
    menu->addSeparator();
    const auto saving = [this](bool (DesignFiles::*how)()) {
        return [this, how] {
            panels_.commitTyping();
            (files_.*how)();
        };
    };
    QAction* save = menu->addAction(tr("&Save"), QKeySequence::Save, this, saving(&DesignFiles::save));
    menu->addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, saving(&DesignFiles::askToSave));
    menu->addSeparator();
    menu->addAction(tr("&Import…"), Qt::CTRL | Qt::Key_I, &files_, &DesignFiles::askToImport);
    addExportActions(*exports);
    menu->addMenu(exports);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window_, &QWidget::close);
    return {generate, start, blank, open, save};
}

ExportOptions Menus::optionsOfTheView(const std::string& part) const {
    ExportOptions options{
        .network = document_.network(), .shade = theme().shade, .scenario = panels_.scenario->scenario()};
    if (const Device* server =
            panels_.server->isVisible() ? document_.design().devices().find(panels_.server->server()) : nullptr) {
        options.part = "server:" + server->name;
    }
    options.part = part.empty() ? options.part : part;
    return options;
}

void Menus::addExportActions(QMenu& menu) {
    const auto addKind = [this](QMenu& to, ExportFormat::FormatKind kind) {
        for (const ExportFormat& format : exportFormats()) {
            if (format.kind == kind) {
                to.addAction(QApplication::translate("Export", format.title) + "…", this, [this, &format] {
                    files_.askToExport(format, optionsOfTheView(panels_.stages->stage().clipPart));
                });
            }
        }
    };
    menu.addAction(tr("&Proposal…"), Qt::CTRL | Qt::Key_P, this, [this] { askToPropose(panels_); });
    addKind(menu, ExportFormat::Report);
    addKind(menu, ExportFormat::Page);
    menu.addSeparator();
    menu.addAction(tr("&Diagram…"), Qt::CTRL | Qt::Key_E, &files_, &DesignFiles::askToExportDiagram);
    menu.addAction(tr("Copy as an &image"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, this,
                   [this] { files_.copyImage(optionsOfTheView(panels_.stages->stage().imagePart)); });
    addKind(menu, ExportFormat::Clip);
    menu.addSeparator();
    addKind(*menu.addMenu(tr("Ta&bles")), ExportFormat::Table);
    menu.addAction(tr("Addresses and &configurations…"), this, [this] { showBringUp(panels_); });
    addKind(*menu.addMenu(tr("For other &tools")), ExportFormat::Tool);
}

QList<QAction*> Menus::addEditMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&Edit"));
    QAction* undo = document_.undoStack().createUndoAction(&window_);
    undo->setShortcut(QKeySequence::Undo);
    undo->setIconText(tr("Undo"));
    QAction* redo = document_.undoStack().createRedoAction(&window_);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    redo->setIconText(tr("Redo"));
    menu->addActions({undo, redo});
    menu->addSeparator();
    addEditActions(*actions_, *menu, document_, *panels_.canvas);
    actions_->add(*menu, {tr("Change t&ype…"), {}, hasDevices, true},
                  [this] { panels_.inspector->goTo(Inspector::tr("Type")); });
    actions_->add(*menu, {tr("&Wire by a pattern…"), {Qt::Key_W}, hasDevices, true},
                  [this] { panels_.patterns->begin(); });
    menu->addSeparator();
    menu->addAction(tr("&Find…"), QKeySequence::Find, this, [this] {
        const auto show = [this] {
            panels_.stages->showStage(panels_.server->isVisible() &&
                                              document_.selection().devices.contains(panels_.server->server())
                                          ? "server"
                                          : "fabric");
            panels_.canvas->fitSelection();
        };
        quickPick_->open(tr("A name, a model, or a pattern such as leaf*3"),
                         [this, show](const QString& typed) { return searchDesign(document_, typed, show); });
    });
    return {undo, redo};
}

void Menus::addViewMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&View"));
    menu->addActions(panels_.stages->choices());
    menu->addSeparator();
    addViewActions(*actions_, *menu, document_, *panels_.canvas);
    const auto isOneServer = [this](const Selection& selection) {
        return selection.devices.size() == 1 &&
               document_.design().partOf(*selection.devices.begin()).kind == PartKind::Server;
    };
    actions_->add(*menu, {tr("Loo&k inside"), {}, isOneServer, true}, [this] { panels_.stages->showStage("server"); });
    menu->addSeparator();
    menu->addMenu(panels_.colouring);
    QMenu* networks = menu->addMenu(tr("&Network"));
    for (const NetworkRole role : {NetworkRole::Gpu, NetworkRole::Storage, NetworkRole::Management}) {
        QAction* action =
            networks->addAction(titleOf(role), QKeySequence(QString("Alt+%1").arg(static_cast<int>(role) + 1)), this,
                                [this, role] { document_.showNetwork(role); });
        const auto follow = [this, action, role] {
            action->setEnabled(std::ranges::count(document_.fabric()->networks, role, &Network::role) > 0);
        };
        connect(&document_, &Document::fabricChanged, this, follow);
        follow();
    }
    QMenu* panels = menu->addMenu(tr("&Panels"));
    addPreference(*panels, tr("Overview &map"), Preference::Overview);
    addPreference(*panels, tr("&Charts"), Preference::Charts);
    panels_.docks->addActionsTo(*panels);
    panels->addAction(tr("Go to the &next panel"), Qt::Key_F6, &panels_, &Panels::focusNextPane);
    menu->addSeparator();
    menu->addAction(window_.presenter().action());
    addPreference(*menu, tr("Light &theme"), Preference::LightTheme);
    addPreference(*menu, tr("&Reduced motion"), Preference::ReducedMotion);
    addPreference(*menu, tr("The &wheel zooms"), Preference::WheelZooms);
}

void Menus::addDesignMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&Design"));
    actions_->add(*menu, {tr("&Grow…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_G}, {}, true}, [this] { askToGrow(panels_); });
    actions_->add(*menu, {tr("Plan capacit&y…"), {}, {}, true}, [this] { showForecast(panels_); });
    actions_->add(*menu, {tr("Te&nants…"), {}, {}, true}, [this] { showTenants(panels_); });
    menu->addAction(tr("&Parts…"), this, [this] { showParts(panels_); });
    menu->addAction(tr("Bill of &materials…"), Qt::CTRL | Qt::Key_B, this, [this] { showBill(panels_); });
    menu->addSeparator();
    faults_->addTo(*menu);
    actions_->add(*menu, {tr("Failure &table…"), {Qt::CTRL | Qt::Key_T}, {}, true}, [this] { showFailures(panels_); });
    actions_->add(*menu, {tr("Check against what is &built…"), {}, {}, true}, [this] { askToDiff(panels_); });
    actions_->add(*menu, {tr("&Watch counters"), {}, {}, true}, [this] {
        panels_.stages->showStage("fabric");
        panels_.scenario->showScenario({"", "observe", {{"counters", "simulated"}}});
    });
}

QAction* Menus::addHelpMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&Help"));
    QAction* lessons =
        menu->addAction(tr("&Lessons…"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, this, [this] { window_.showLessons(); });
    menu->addAction(tr("Gl&ossary…"), Qt::SHIFT | Qt::Key_F1, this, [this] {
        auto* dialog = new GlossaryDialog(&window_);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->show();
    });
    menu->addSeparator();
    menu->addAction(tr("Search the &actions…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, this, [this] {
        quickPick_->open(tr("What do you want to do?"),
                         [this](const QString& typed) { return searchActions(*window_.menuBar(), typed); });
    });
    menu->addAction(tr("&Gestures"), Qt::Key_F1, this, [this] {
        panels_.banner->showNotice(
            tr("Build: drag in servers, drop All rails on them, then Spine layer on the leaves.\n"
               "Link: drag one device onto another. Move: drag it to an empty place.\n"
               "Select: click, Shift-click, or drag a box. Clicking a rail selects its leaves and links.\n"
               "Break: right-click a device or link. Paths: click a GPU, and Shift-click one of another server.\n"
               "Open: double-click a server to look inside, a switch to see its neighbours, or a unit's caption to "
               "fold it.\n"
               "Keys: Ctrl and an arrow select the next device, F6 goes to the next panel, Ctrl+Shift+P finds any "
               "action.\n"
               "Pan: hold Space and drag, drag with the middle button, or scroll. Zoom: Ctrl and the wheel."));
    });
    menu->addAction(tr("&About"), this, [this] {
        panels_.banner->showNotice(
            tr("Railyard %1, a designer for GPU-cluster networks.\nFree software under the GNU General "
               "Public License, version 3, with no warranty.")
                .arg(QApplication::applicationVersion()));
    });
    return lessons;
}

} // namespace railyard
