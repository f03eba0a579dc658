// The window's actions: all of them in the menu bar with their shortcuts, and the common ones on the tool bar.
#include "core/generate/samples.h"
#include "core/model/device_edits.h"
#include "ui/canvas/network_chips.h"
#include "ui/panels/inspector.h"
#include "ui/panels/scenario_panel.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"
#include "ui/window/banner.h"
#include "ui/window/failure_dialog.h"
#include "ui/window/fault_actions.h"
#include "ui/window/grow_dialog.h"
#include "ui/window/main_window.h"
#include "ui/window/parts_dialog.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QScrollArea>
#include <QToolBar>

namespace railyard {
namespace {

void deleteSelection(Document& document) {
    document.edit(MainWindow::tr("Delete"), [&](Draft& draft) {
        for (const LinkId id : document.selection().links) {
            draft.remove(id);
        }
        for (const DeviceId id : document.selection().devices) {
            draft.remove(id);
        }
    });
}

void selectAll(Document& document) {
    Selection all;
    for (const Device& device : document.design().devices()) {
        all.devices.insert(device.id);
    }
    document.select(all);
}

QToolButton* makeMenuButton(QMenu* menu) {
    QToolButton* button = makeButton(menu->title(), "menu");
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

} // namespace

void MainWindow::addMenus() {
    auto* exports = new QMenu(tr("Export"), this);
    auto* colours = new QMenu(tr("Colour by"), this);
    auto* bar = addToolBar(tr("Tools"));
    bar->setMovable(false);
    bar->addActions(addFileMenu(exports));
    bar->addActions(addEditMenu());
    addViewMenu(colours);
    addDesignMenu();
    menuBar()->addMenu(tr("&Play"))->addActions(scenario_->playbackActions());
    for (const QAction* title : menuBar()->actions().mid(1)) {
        editorMenus_.append(title->menu());
    }
    editorMenus_.append(exports);
    addHelpMenu();
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    bar->addWidget(colourButton_ = makeMenuButton(colours));
    bar->addWidget(makeMenuButton(exports));
}

QList<QAction*> MainWindow::addFileMenu(QMenu* exports) {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    QAction* generate = menu->addAction(tr("&New fabric…"), QKeySequence::New, &files_, &DesignFiles::askToGenerate);
    QAction* blank = menu->addAction(tr("&Blank"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, &files_, &DesignFiles::newBlank);
    QAction* open = menu->addAction(tr("&Open…"), QKeySequence::Open, &files_, &DesignFiles::askToOpen);
    open->setIconText(tr("Open"));
    QAction* start = menu->addAction(tr("Start &page"), Qt::ALT | Qt::Key_Home, this, &MainWindow::showStartPage);
    start->setIconText(tr("Samples"));
    QMenu* sampleMenu = menu->addMenu(tr("Sa&mples"));
    for (const Sample& entry : samples()) {
        sampleMenu->addAction(toQt(entry.title), this, [this, &entry] { files_.openSample(toQt(entry.id)); });
    }
    menu->addSeparator();
    // Moving the focus commits what is being typed in the inspector.
    const auto saving = [this](bool (DesignFiles::*how)()) {
        return [this, how] {
            canvas_->setFocus();
            (files_.*how)();
        };
    };
    QAction* save = menu->addAction(tr("&Save"), QKeySequence::Save, this, saving(&DesignFiles::save));
    menu->addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, saving(&DesignFiles::askToSave));
    menu->addSeparator();
    menu->addAction(tr("&Import…"), Qt::CTRL | Qt::Key_I, &files_, &DesignFiles::askToImport);
    for (const ExportFormat& format : exportFormats()) {
        exports->addAction(QApplication::translate("Export", format.title) + "…", this,
                           [this, &format] { files_.askToExport(format); });
    }
    menu->addMenu(exports);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    return {generate, start, blank, open, save};
}

QList<QAction*> MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = document_.undoStack().createUndoAction(this);
    undo->setShortcut(QKeySequence::Undo);
    undo->setIconText(tr("Undo"));
    QAction* redo = document_.undoStack().createRedoAction(this);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    redo->setIconText(tr("Redo"));
    menu->addActions({undo, redo});
    menu->addSeparator();
    menu->addAction(tr("Select &all"), QKeySequence::SelectAll, this, [this] { selectAll(document_); });
    QAction* rename = menu->addAction(tr("Re&name"), Qt::Key_F2, this, [this] {
        side_->ensureWidgetVisible(inspector_);
        inspector_->startRenaming();
    });
    QAction* remove = menu->addAction(tr("&Delete"), this, [this] { deleteSelection(document_); });
    remove->setShortcuts({Qt::Key_Delete, Qt::Key_Backspace});
    menu->addSeparator();
    menu->addAction(tr("Automatic &layout"), Qt::CTRL | Qt::Key_L, this, [this] {
        document_.edit(tr("Automatic layout"), forgetPositions);
        canvas_->fitAll();
    });
    const auto follow = [this, rename, remove] {
        rename->setEnabled(document_.selection().devices.size() == 1);
        remove->setEnabled(!document_.selection().empty());
    };
    connect(&document_, &Document::selectionChanged, this, follow);
    connect(canvas_, &Canvas::menuRequested, this, [this, rename, remove](QPoint at) {
        faults_->popUp(at, document_.selection().empty() ? groundActions_ : QList{rename, remove});
    });
    follow();
    return {undo, redo};
}

void MainWindow::addViewMenu(QMenu* colours) {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    menu->addAction(tr("Zoom &in"), this, [this] { canvas_->zoomBy(1.25); })
        ->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu->addAction(tr("Zoom &out"), QKeySequence::ZoomOut, this, [this] { canvas_->zoomBy(0.8); });
    menu->addAction(tr("&Actual size"), Qt::CTRL | Qt::Key_0, this,
                    [this] { canvas_->zoomBy(1 / canvas_->view().scale); });
    groundActions_.append(menu->addAction(tr("&Fit all"), Qt::CTRL | Qt::Key_1, canvas_, &Canvas::fitAll));
    menu->addAction(tr("Fit &selection"), Qt::CTRL | Qt::Key_2, canvas_, &Canvas::fitSelection);
    menu->addSeparator();
    colourActions_ = new QActionGroup(this);
    for (const auto& choice : {std::pair(ColourBy::Rail, tr("Rail")), std::pair(ColourBy::Load, tr("Load")),
                               std::pair(ColourBy::Cut, tr("Cut"))}) {
        QAction* action =
            colours->addAction(choice.second, this, [this, colourBy = choice.first] { setColourBy(colourBy); });
        action->setCheckable(true);
        colourActions_->addAction(action);
    }
    menu->addMenu(colours);
    QMenu* networks = menu->addMenu(tr("&Network"));
    for (const NetworkRole role : {NetworkRole::Gpu, NetworkRole::Storage, NetworkRole::Management}) {
        QAction* action = networks->addAction(NetworkChips::titleOf(role),
                                              QKeySequence(QString("Alt+%1").arg(static_cast<int>(role) + 1)), this,
                                              [this, role] { document_.showNetwork(role); });
        const auto follow = [this, action, role] {
            action->setEnabled(std::ranges::count(document_.fabric()->networks, role, &Network::role) > 0);
        };
        connect(&document_, &Document::fabricChanged, this, follow);
        follow();
    }
}

void MainWindow::addDesignMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Design"));
    groundActions_.append(
        menu->addAction(tr("&Grow…"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, this, &MainWindow::askToGrow));
    menu->addAction(tr("&Parts…"), this, &MainWindow::showParts);
    menu->addSeparator();
    faults_->addTo(*menu);
    groundActions_.append(
        menu->addAction(tr("Failure &table…"), Qt::CTRL | Qt::Key_T, this, &MainWindow::showFailures));
}

void MainWindow::askToGrow() {
    auto* dialog = new GrowDialog(document_, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &GrowDialog::grown, this, [this](const QString& summary) {
        banner_->showBriefly(summary);
        canvas_->fitAll();
    });
    dialog->open();
}

void MainWindow::showParts() {
    auto* dialog = new PartsDialog(document_, ownParts_, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void MainWindow::showFailures() {
    auto* dialog = findChild<FailureDialog*>();
    if (dialog == nullptr) {
        dialog = new FailureDialog(document_, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &FailureDialog::failureShown, canvas_, &Canvas::fitSelection);
        // Over the scenario panel, which leaves the canvas in view.
        dialog->move(mapToGlobal(QPoint((width() - dialog->width()) / 2, height() - dialog->height() - 32)));
    }
    dialog->show();
    dialog->raise();
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&Gestures"), Qt::Key_F1, this, [this] {
        banner_->showNotice(
            tr("Build: drag in servers, drop All rails on them, then Spine layer on the leaves.\n"
               "Link: drag one device onto another. Move: drag it to an empty place.\n"
               "Select: click, Shift-click, or drag a box. Clicking a rail selects its leaves and links.\n"
               "Break: right-click a device or link. Paths: click a GPU, and Shift-click one of another server.\n"
               "Pan: hold Space and drag, drag with the middle button, or scroll. Zoom: Ctrl and the wheel."));
    });
    menu->addAction(tr("&About"), this, [this] {
        banner_->showNotice(tr("Railyard %1, a designer for GPU-cluster networks.\nFree software under the GNU General "
                               "Public License, version 3, with no warranty.")
                                .arg(QApplication::applicationVersion()));
    });
}

} // namespace railyard
