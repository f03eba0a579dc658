#include "ui/window/main_window.h"

#include "ui/panels/health_panel.h"
#include "ui/panels/inspector.h"
#include "ui/panels/palette.h"
#include "ui/panels/scenario_panel.h"
#include "ui/window/banner.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QSplitter>
#include <QToolButton>

namespace railyard {
namespace {

constexpr const char* lastDesignKey = "lastDesign";

} // namespace

MainWindow::MainWindow()
    : canvas_(new Canvas(document_, playback_)), banner_(new Banner(canvas_)), files_(document_, *banner_),
      health_(new HealthPanel(document_)), inspector_(new Inspector(document_)),
      scenario_(new ScenarioPanel(document_, playback_)) {
    addPanels();
    addMenus();
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize()));
    canvas_->setFocus();

    connect(&files_, &DesignFiles::titleChanged, this, [this] {
        updateTitle();
        QSettings().setValue(lastDesignKey, files_.path());
    });
    connect(&document_.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::updateTitle);
    connect(&document_, &Document::replaced, this, [this] {
        health_->showCutWorking(false);
        setColourBy(ColourBy::Rail);
    });
    connect(&document_, &Document::refused, banner_, &Banner::showError);
    connect(&document_.undoStack(), &QUndoStack::indexChanged, banner_, &QWidget::hide);
    connect(health_, &HealthPanel::problemShown, canvas_, &Canvas::fitSelection);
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
}

MainWindow::~MainWindow() {
    // The panels refer to the document and the playback, which as members would otherwise go first.
    disconnect(&document_.undoStack(), nullptr, nullptr, nullptr);
    canvas_->clearFocus();
    if (QWidget* focused = focusWidget()) {
        focused->blockSignals(true);
    }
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
    setCentralWidget(middle);

    auto* palette = new Palette;
    connect(palette, &Palette::chosen, canvas_, &Canvas::place);
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(12, 8, 12, 12);
    layout->setSpacing(16);
    layout->addWidget(health_);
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

void MainWindow::resume() {
    const QVariant last = QSettings().value(lastDesignKey);
    if (!last.isValid()) {
        files_.openSample("two-units");
    } else if (QFileInfo::exists(last.toString())) {
        files_.open(last.toString());
    }
}

bool MainWindow::isSettled() const {
    return !files_.isBusy() && canvas_->scene().isCurrent() && !scenario_->isRunning();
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
