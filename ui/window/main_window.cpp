#include "ui/window/main_window.h"

#include "core/base/error.h"
#include "ui/canvas/network_chips.h"
#include "ui/panels/health_panel.h"
#include "ui/panels/inspector.h"
#include "ui/panels/palette.h"
#include "ui/panels/path_panel.h"
#include "ui/panels/problems_panel.h"
#include "ui/panels/scenario_panel.h"
#include "ui/theme/text.h"
#include "ui/window/banner.h"
#include "ui/window/failure_dialog.h"
#include "ui/window/fault_actions.h"
#include "ui/window/grow_dialog.h"
#include "ui/window/start_page.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolBar>
#include <QToolButton>

namespace railyard {

MainWindow::MainWindow(const QString& ownPartsPath)
    : ownParts_(document_, ownPartsPath), canvas_(new Canvas(document_, playback_)), banner_(new Banner(canvas_)),
      files_(document_, *banner_), health_(new HealthPanel(document_)), problems_(new ProblemsPanel(document_)),
      path_(new PathPanel(document_)), inspector_(new Inspector(document_)),
      scenario_(new ScenarioPanel(document_, playback_)), faults_(new FaultActions(document_, this)),
      start_(new StartPage(files_)) {
    addPanels();
    addMenus();
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    const QSize frame(4, 32);
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize() - frame));
    canvas_->setFocus();

    connect(&files_, &DesignFiles::titleChanged, this, &MainWindow::updateTitle);
    connect(&files_, &DesignFiles::arriving, this, [this] { showEditor(true); });
    connect(start_, &StartPage::dismissed, this, [this] { showEditor(true); });
    connect(&document_.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::updateTitle);
    connect(&document_, &Document::replaced, this, [this] {
        health_->showCutWorking(false);
        setColourBy(ColourBy::Rail);
    });
    connect(&document_, &Document::refused, banner_, &Banner::showError);
    connect(&document_.undoStack(), &QUndoStack::indexChanged, banner_, &QWidget::hide);
    connect(problems_, &ProblemsPanel::problemShown, canvas_, &Canvas::fitSelection);
    const auto bringOut = [this](std::set<LinkId>& kept) {
        return [this, &kept](const std::set<LinkId>& links) {
            if (std::exchange(kept, links) != links) {
                canvas_->setPath(pathLinks_.empty() ? limitLinks_ : pathLinks_);
            }
        };
    };
    connect(path_, &PathPanel::pathFound, canvas_, bringOut(pathLinks_));
    connect(scenario_, &ScenarioPanel::limitShown, canvas_, bringOut(limitLinks_));
    connect(scenario_, &ScenarioPanel::selectionShown, canvas_, &Canvas::fitSelection);
    connect(
        path_, &PathPanel::pathFound, this,
        [this] {
            if (path_->isVisible()) {
                side_->ensureWidgetVisible(path_, 0, 12);
            }
        },
        Qt::QueuedConnection);
    connect(health_, &HealthPanel::failuresRequested, this, &MainWindow::showFailures);
    connect(health_, &HealthPanel::cutWorkingToggled, this, [this](bool shown) {
        const ColourBy otherwise = playback_.isShowing() ? ColourBy::Load : ColourBy::Rail;
        setColourBy(shown ? ColourBy::Cut : otherwise);
    });
    connect(canvas_, &Canvas::cutLabelClicked, this,
            [this] { health_->showCutWorking(canvas_->appearance().colourBy != ColourBy::Cut); });
    connect(&playback_, &Playback::moved, this, [this] {
        if (std::exchange(showingReplay_, playback_.isShowing()) != playback_.isShowing()) {
            setColourBy(showingReplay_ ? ColourBy::Load : ColourBy::Rail);
        }
    });
    setColourBy(ColourBy::Rail);
    updateTitle();
    try {
        ownParts_.load();
    } catch (const Error& error) {
        banner_->showError(tr("Your own parts could not be read.") + "\n" + asSentence(error.what()));
    }
}

MainWindow::~MainWindow() {
    // The panels refer to the document and the playback, which as members would otherwise go first.
    disconnect(&document_.undoStack(), nullptr, nullptr, nullptr);
    canvas_->clearFocus();
    if (QWidget* focused = focusWidget()) {
        focused->blockSignals(true);
    }
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete faults_;
    delete side_;
    delete centralWidget();
}

void MainWindow::addPanels() {
    // An import's notes stay to be read beside the diagram, so they must not cover it.
    auto* notes = new Banner;
    notes->setAccessibleName(tr("Import notes"));
    connect(&files_, &DesignFiles::arrived, notes, [notes](const QStringList& lines) {
        if (lines.isEmpty()) {
            notes->hide();
        } else {
            notes->showNotice(lines.join('\n'));
        }
    });
    auto* stage = new QWidget;
    auto* stageLayout = new QVBoxLayout(stage);
    stageLayout->setContentsMargins(0, 0, 0, 0);
    stageLayout->setSpacing(0);
    stageLayout->addWidget(notes);
    stageLayout->addWidget(canvas_, 1);
    auto* middle = new QSplitter(Qt::Vertical);
    middle->addWidget(stage);
    middle->addWidget(scenario_);
    middle->setCollapsible(0, false);
    middle->setStretchFactor(0, 1);
    middle->setSizes({1000, screen()->availableSize().height() >= 900 ? 316 : 1});
    pages_ = new QStackedWidget;
    pages_->addWidget(middle);
    pages_->addWidget(start_);
    setCentralWidget(pages_);
    (new NetworkChips(document_, canvas_))->stackUnder(banner_);

    auto* palette = new Palette(document_);
    connect(palette, &Palette::partsRequested, this, &MainWindow::showParts);
    connect(palette, &Palette::chosen, canvas_, &Canvas::place);
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(12, 8, 12, 12);
    layout->setSpacing(16);
    layout->addWidget(health_);
    layout->addWidget(path_);
    layout->addWidget(problems_);
    layout->addWidget(inspector_);
    layout->addStretch();
    side_ = new QScrollArea;
    side_->setWidget(column);
    side_->setWidgetResizable(true);
    side_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    side_->setFixedWidth(320);
    for (const auto& [area, panel] :
         {std::pair<Qt::DockWidgetArea, QWidget*>(Qt::LeftDockWidgetArea, palette), {Qt::RightDockWidgetArea, side_}}) {
        auto* dock = new QDockWidget;
        dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
        dock->setTitleBarWidget(new QWidget);
        dock->setWidget(panel);
        addDockWidget(area, dock);
    }
}

void MainWindow::showStartPage() {
    playback_.stop();
    start_->prepare(document_.design().devices().empty() ? QString() : files_.title());
    showEditor(false);
}

void MainWindow::showEditor(bool shown) {
    for (QWidget* child : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (qobject_cast<QDockWidget*>(child) != nullptr || qobject_cast<QToolBar*>(child) != nullptr) {
            child->setVisible(shown);
        }
    }
    for (QMenu* menu : editorMenus_) {
        menu->setEnabled(shown);
    }
    pages_->setCurrentIndex(shown ? 0 : 1);
    (shown ? static_cast<QWidget*>(canvas_) : start_)->setFocus();
}

bool MainWindow::isSettled() const {
    const auto* failures = findChild<FailureDialog*>();
    const auto* growth = findChild<GrowDialog*>();
    return !files_.isBusy() && canvas_->scene().isCurrent() && !scenario_->isRunning() && !path_->isRunning() &&
           !start_->isDrawing() && (failures == nullptr || !failures->isRunning()) &&
           (growth == nullptr || !growth->isRunning());
}

void MainWindow::updateTitle() {
    setWindowTitle(files_.title() + "[*] – Railyard");
    setWindowModified(!document_.undoStack().isClean());
}

void MainWindow::setColourBy(ColourBy colourBy) {
    QAction* action = colourActions_->actions().at(static_cast<int>(colourBy));
    action->setChecked(true);
    colourButton_->setText(tr("Colour by: %1").arg(action->iconText()));
    canvas_->setColourBy(colourBy);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    // Moving the focus commits what is being typed in the inspector.
    canvas_->setFocus();
    event->setAccepted(files_.mayDiscard());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    event->setAccepted(urls.size() == 1 && urls.front().isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    files_.open(event->mimeData()->urls().front().toLocalFile());
}

} // namespace railyard
