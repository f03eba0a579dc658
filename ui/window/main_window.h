// The window: it owns the document and the playback, and lays the panels out around the canvas.
#pragma once

#include "ui/canvas/canvas.h"
#include "ui/window/design_files.h"

#include <QMainWindow>

class QActionGroup;
class QMenu;
class QScrollArea;
class QToolButton;

namespace railyard {

class HealthPanel;
class Inspector;
class ScenarioPanel;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    /// Opens the design that was open last; or, the first time, a sample.
    void resume();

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
    void updateTitle();
    void setColourBy(ColourBy colourBy);
    // menus.cpp
    void addMenus();
    QList<QAction*> addFileMenu(QMenu* exports);
    QList<QAction*> addEditMenu();
    void addViewMenu(QMenu* colours);
    void addHelpMenu();

    Document document_;
    Playback playback_;
    Canvas* canvas_;
    Banner* banner_;
    DesignFiles files_;
    HealthPanel* health_;
    Inspector* inspector_;
    ScenarioPanel* scenario_;
    QScrollArea* side_ = nullptr;
    QActionGroup* colourActions_ = nullptr;
    QToolButton* colourButton_ = nullptr;
    bool showingReplay_ = false;
};

} // namespace railyard
