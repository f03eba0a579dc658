// The window: its panels, its menus and its presenter, on a workspace that outlives it.
#pragma once

#include "ui/widgets/banner.h"
#include "ui/window/presenter.h"

#include <QMainWindow>

namespace railyard {

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workspace& workspace);
    ~MainWindow() override;

    /// The start page takes the editor's place until a design is chosen.
    void showStartPage();
    /// Opens it in a second window, which it returns, so that the open design is left alone.
    virtual MainWindow& openLesson(const Lesson& lesson);
    /// With an id or a file, it goes on to open that lesson.
    void showLessons(const QString& name = {});

    Panels& panels() { return panels_; }
    Presenter& presenter() { return presenter_; }
    Document& document() const { return panels_.workspace.document; }
    Playback& playback() const { return panels_.workspace.playback; }
    Canvas& canvas() const { return *panels_.canvas; }
    Banner& banner() const { return *panels_.banner; }
    DesignFiles& files() { return panels_.files; }
    /// Whether every background task has delivered.
    bool isSettled() const;

protected:
    /// This is called when the user asks to close the window.
    virtual void leave();
    virtual void turnPage(int way);

    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    Panels panels_;
    Presenter presenter_;
    std::optional<Workspace> lessonWorkspace_;
    std::unique_ptr<MainWindow> classroom_;
};

} // namespace railyard
