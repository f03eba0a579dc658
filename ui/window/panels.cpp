#include "ui/window/panels.h"

#include "ui/canvas/network_chips.h"
#include "ui/canvas/overview.h"
#include "ui/canvas/tools/pattern_bar.h"
#include "ui/explore/explore_page.h"
#include "ui/panels/health_panel.h"
#include "ui/panels/inspector.h"
#include "ui/panels/outline_panel.h"
#include "ui/panels/palette.h"
#include "ui/panels/path_panel.h"
#include "ui/panels/problems_panel.h"
#include "ui/scenario/run_bar.h"
#include "ui/stages/compare_page.h"
#include "ui/stages/racks_page.h"
#include "ui/stages/server_view.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/focus_ring.h"
#include "ui/widgets/widgets.h"
#include "ui/window/activity_bar.h"
#include "ui/window/colouring.h"
#include "ui/window/design_dialogs.h"
#include "ui/window/docks.h"
#include "ui/window/start_page.h"
#include "ui/window/tool_bar.h"
#include "ui/wiring/links_panel.h"

#include <QBoxLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QScrollArea>
#include <QSplitter>
#include <QToolBar>

namespace railyard {
namespace {

QWidget* stack(std::initializer_list<QWidget*> widgets, QMargins margins = {}) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(margins);
    layout->setSpacing(margins.bottom());
    for (QWidget* widget : widgets) {
        layout->addWidget(widget);
    }
    return column;
}

QScrollArea* sidePanelOf(std::initializer_list<QWidget*> widgets, const QString& name) {
    QWidget* column = stack(widgets, {12, 8, 12, 12});
    qobject_cast<QVBoxLayout*>(column->layout())->addStretch();
    QScrollArea* area = makeScrolling(column);
    area->setMinimumWidth(272);
    area->setAccessibleName(name);
    return area;
}

} // namespace

Panels::Panels(Workspace& shared, QMainWindow& host)
    : workspace(shared), window(host), canvas(new Canvas(shared.document, shared.playback, shared.preferences)),
      scenario(new ScenarioPanel(shared.document, shared.playback, shared.preferences)),
      stages(new Stages({shared.document, shared.playback, shared.preferences, *canvas, *scenario})),
      server(stages->findChild<ServerView*>()), banner(new Banner(stages)), questions(new Banner),
      files(shared.document, *banner, *questions, shared.recoveryFolder), health(new HealthPanel(shared.document)),
      inspector(new Inspector(shared.document)), outline(new OutlinePanel(shared.document)),
      patterns(new PatternBar(shared.document, *canvas)), start(new StartPage(files)),
      colouring(new Colouring(shared, *canvas, &host)), tools(new ToolBar),
      links_(new LinksPanel(shared.document, *canvas)), runBar_(new RunBar(shared.playback, shared.preferences)),
      pages_(new QStackedWidget) {
    host.addToolBar(tools);
    new FocusRing(host);
    // An import's notes stay to be read beside the diagram, so they must not cover it.
    auto* notes = new Banner;
    notes->setAccessibleName(tr("Import notes"));
    connect(&files, &DesignFiles::arrived, notes, [notes](const QStringList& lines) {
        lines.isEmpty() ? notes->hide() : notes->showNotice(lines.join('\n'));
    });
    new NetworkChips(shared.document, canvas);
    new Overview(*canvas, shared.preferences);
    auto* drawing = new QSplitter(Qt::Vertical);
    drawing->addWidget(stack({notes, patterns, stages, runBar_}));
    drawing->addWidget(links_);
    drawing->setChildrenCollapsible(false);
    auto* middle = new QSplitter(Qt::Vertical);
    middle->addWidget(drawing);
    middle->addWidget(scenario);
    middle->setCollapsible(0, false);
    middle->setStretchFactor(0, 1);
    pages_->addWidget(middle);
    pages_->addWidget(start);
    questions->setAccessibleName(tr("Question"));
    auto* centre = new QWidget;
    auto* row = new QHBoxLayout(centre);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(stack({questions, pages_}), 1);
    window.setCentralWidget(centre);
    addDocks(*middle);
    connectStages();
    connectFigures();

    auto* activity = new ActivityBar;
    for (BackgroundTask* task : tasks()) {
        if (!task->activity().isEmpty()) {
            activity->watch(*task);
        }
    }
    window.menuBar()->setCornerWidget(activity);
}

void Panels::addDocks(QSplitter& middle) {
    auto* palette = new Palette(workspace.document);
    connect(palette, &Palette::partsRequested, this, &Panels::partsRequested);
    connect(palette, &Palette::chosen, this, [this](const PaletteItem& item) {
        if (server->isVisible()) {
            server->place(item);
        } else {
            // The focus stays in the palette, so that the next part can be typed.
            if (!canvas->isVisible()) {
                stages->showStage("fabric");
            }
            canvas->place(item);
        }
    });
    auto* problems = new ProblemsPanel(workspace.document);
    connect(problems, &ProblemsPanel::problemShown, this, [this](bool isOfRacks) {
        canvas->fitSelection();
        stages->showStage(isOfRacks ? "racks" : "fabric");
    });
    auto* path = new PathPanel(workspace.document);
    const auto bringOut = [this](std::set<LinkId>& kept) {
        return [this, &kept](const std::set<LinkId>& links) {
            if (std::exchange(kept, links) != links) {
                canvas->setPath(pathLinks_.empty() ? limitLinks_ : pathLinks_);
            }
        };
    };
    connect(path, &PathPanel::pathFound, this, bringOut(pathLinks_));
    connect(scenario, &ScenarioPanel::limitShown, this, bringOut(limitLinks_));

    QScrollArea* figures = sidePanelOf({health, path, problems, health->lesserFigures()}, tr("Figures"));
    QScrollArea* details = sidePanelOf({inspector}, tr("Inspector"));
    docks = new Docks(window, middle, {palette, outline, figures, details});
    panes_ = {scenario, links_, figures, details, palette, outline};
    const auto scrollToPath = [path, figures] {
        if (path->isVisible()) {
            figures->ensureWidgetVisible(path, 0, 12);
        }
    };
    connect(path, &PathPanel::pathFound, figures, scrollToPath, Qt::QueuedConnection);
    connect(inspector, &Inspector::fieldWanted, this, [this, details](QWidget* field) {
        docks->reveal(*field);
        details->ensureWidgetVisible(field);
    });
}

void Panels::connectStages() {
    connect(stages, &Stages::shown, this, [this] {
        banner->raise();
        colouring->button()->setEnabled(stages->currentWidget() == canvas);
        inspector->showInside(stages->currentWidget() == server);
        changeMode([this](WindowMode& mode) { mode.stage = stages->stage().wants; });
    });
    connect(canvas, &Canvas::linksRequested, this, [this] { showLinks(!wantsLinks_); });
    connect(links_, &LinksPanel::closed, this, [this] { showLinks(false); });
    connect(inspector, &Inspector::portsRequested, this, [this] {
        stages->showStage("fabric");
        showLinks(true);
    });
    connect(canvas, &Canvas::serverOpened, this, [this] { stages->showStage("server"); });
    connect(outline, &OutlinePanel::selectionShown, this, [this](bool closely) {
        if (closely) {
            stages->showStage("fabric");
            canvas->fitSelection();
        } else {
            canvas->keepSelectionInView();
        }
    });
    connect(server, &ServerView::escaped, this, [this] {
        stages->showStage("fabric");
        canvas->keepSelectionInView();
    });
    connect(server, &ServerView::pieceChosen, this,
            [this](ServerPiece::PieceKind kind) { inspector->goTo(Inspector::rowOf(kind)); });
    connect(stages->findChild<RacksPage*>(), &RacksPage::billRequested, this, [this] { showBill(*this); });
    const auto* explorer = stages->findChild<ExplorePage*>();
    connect(explorer, &ExplorePage::chosen, this, [this](const ExplorePage::ChosenDesign& design) {
        if (files.mayDiscard()) {
            files.generate(design.source);
        }
    });
    connect(explorer, &ExplorePage::paired, this,
            [this](const ExplorePage::ChosenDesign& one, const ExplorePage::ChosenDesign& other) {
                stages->findChild<ComparePage*>()->showOnly({{one.title, one.source}, {other.title, other.source}});
                stages->showStage("compare");
            });
    connect(start, &StartPage::explorerRequested, this, [this] {
        showEditor(true);
        stages->showStage("explore");
    });
    connect(&files, &DesignFiles::arriving, this, [this] { showEditor(true); });
    connect(&files, &DesignFiles::arrived, this, [this] { stages->showStage("fabric"); });
    connect(start, &StartPage::dismissed, this, [this] { showEditor(true); });
}

void Panels::connectFigures() {
    Document& document = workspace.document;
    connect(&document, &Document::replaced, this, [this] {
        health->showCutWorking(false);
        colouring->choose(holdingsOfTenants(workspace.document.design()).empty() ? ColourBy::Rail : ColourBy::Tenant);
    });
    connect(&document, &Document::noted, this, [this](const QString& text) { banner->showNotice(text); });
    connect(&document, &Document::refused, this, [this](const QString& reason) { banner->showError(reason); });
    connect(&document.undoStack(), &QUndoStack::indexChanged, banner, &QWidget::hide);
    connect(scenario, &ScenarioPanel::selectionShown, canvas, &Canvas::fitSelection);
    connect(health, &HealthPanel::failuresRequested, this, [this] { showFailures(*this); });
    connect(health, &HealthPanel::cutWorkingToggled, colouring, &Colouring::showCut);
    connect(canvas, &Canvas::cutLabelClicked, this,
            [this] { health->showCutWorking(canvas->appearance().colourBy != ColourBy::Cut); });
}

void Panels::showLinks(bool shown) {
    if (std::exchange(wantsLinks_, shown) != shown) {
        changeMode([](WindowMode& /*unchanged*/) {});
        qobject_cast<QSplitter*>(links_->parentWidget())->setSizes({window.height(), window.height()});
    }
    canvas->setFocus();
}

void Panels::addBeside(QWidget* panel) {
    window.centralWidget()->layout()->addWidget(panel);
    panes_.prepend(panel);
}

QList<BackgroundTask*> Panels::tasks() const {
    return files.findChildren<BackgroundTask*>() + workspace.document.findChildren<BackgroundTask*>() +
           window.findChildren<BackgroundTask*>();
}

void Panels::showEditor(bool shown) {
    Q_EMIT editorShown(shown);
    pages_->setCurrentIndex(shown ? 0 : 1);
    changeMode([shown](WindowMode& mode) { mode.isEditing = shown; });
    (shown ? stages->currentWidget() : start)->setFocus();
}

void Panels::changeMode(const std::function<void(WindowMode&)>& change) {
    change(mode_);
    const ShownPanels shown = panelsShownIn(mode_);
    scenario->setExtent(shown.extent, shown.charts);
    // The links take the workload's place under the fabric.
    const bool showsLinks = wantsLinks_ && shown.toolsAndDocks && stages->currentWidget() == canvas;
    scenario->setVisible(shown.scenario && !showsLinks);
    links_->setVisible(showsLinks);
    runBar_->setWanted(shown.runBar);
    docks->putAway(!shown.toolsAndDocks || !stages->stage().isAboutOpenDesign);
    // This comes after the docks, whose saved state has the tool bar in it.
    tools->setVisible(shown.toolsAndDocks);
    if (const auto& aids = mode_.lessonAids; aids && shown.toolsAndDocks) {
        docks->showOnly(aids->contains(LessonAid::Parts), aids->contains(LessonAid::Figures),
                        aids->contains(LessonAid::Inspector));
    }
}

void Panels::focusNextPane() {
    QList<QWidget*> panes = QList{stages->currentWidget()} + panes_;
    panes.removeIf([](const QWidget* pane) { return pane->visibleRegion().isEmpty(); });
    const auto now = std::ranges::find_if(panes, [this](const QWidget* pane) {
        return pane == window.focusWidget() || pane->isAncestorOf(window.focusWidget());
    });
    QWidget* next = now == panes.end() || now + 1 == panes.end() ? stages->currentWidget() : *(now + 1);
    window.setAttribute(Qt::WA_KeyboardFocusChange);
    const QList<QWidget*> controls =
        next == stages->currentWidget() || next == outline ? QList<QWidget*>() : next->findChildren<QWidget*>();
    const auto first = std::ranges::find_if(controls, [](const QWidget* control) {
        return control->isVisible() && control->isEnabled() && (control->focusPolicy() & Qt::TabFocus) != 0;
    });
    (first == controls.end() ? next : *first)->setFocus(Qt::TabFocusReason);
}

} // namespace railyard
