// The window: it owns the document and the playback, and lays the panels out around the canvas.
#pragma once

#include "ui/canvas/canvas.h"
#include "ui/document/own_parts.h"
#include "ui/window/design_files.h"

#include <QMainWindow>

class QActionGroup;
class QMenu;
class QScrollArea;
class QStackedWidget;
class QToolButton;

namespace railyard {

class FaultActions;
class HealthPanel;
class PathPanel;
class ProblemsPanel;
class StartPage;
class Inspector;
class ScenarioPanel;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `ownPartsPath` is the file of the user's own parts.
    explicit MainWindow(const QString& ownPartsPath = {});
    ~MainWindow() override;

    /// In place of the editor, until a design is chosen.
    void showStartPage();

    Document& document() { return document_; }
    Playback& playback() { return playback_; }
    Canvas& canvas() { return *canvas_; }
    DesignFiles& files() { return files_; }
    /// Whether every background job has delivered.
    bool isSettled() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPanels();
    void showEditor(bool shown);
    void updateTitle();
    void setColourBy(ColourBy colourBy);
    // menus.cpp
    void addMenus();
    QList<QAction*> addFileMenu(QMenu* exports);
    QList<QAction*> addEditMenu();
    void addViewMenu(QMenu* colours);
    void addDesignMenu();
    void addHelpMenu();
    void showParts();
    void showFailures();
    void askToGrow();

    Document document_;
    OwnParts ownParts_;
    Playback playback_;
    Canvas* canvas_;
    Banner* banner_;
    DesignFiles files_;
    HealthPanel* health_;
    ProblemsPanel* problems_;
    PathPanel* path_;
    Inspector* inspector_;
    ScenarioPanel* scenario_;
    FaultActions* faults_;
    StartPage* start_;
    QStackedWidget* pages_ = nullptr;
    QScrollArea* side_ = nullptr;
    QList<QMenu*> editorMenus_;     ///< Of no use on the start page.
    QList<QAction*> groundActions_; ///< For the menu of an empty place on the canvas.
    QActionGroup* colourActions_ = nullptr;
    QToolButton* colourButton_ = nullptr;
    bool showingReplay_ = false;
    std::set<LinkId> pathLinks_;
    std::set<LinkId> limitLinks_;
};

} // namespace railyard
