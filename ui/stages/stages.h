// The views that take turns in the middle of the window. A new one is a file here, and a row of the table in
// stages.cpp.
#pragma once

#include "ui/canvas/canvas.h"

#include <QActionGroup>
#include <QStackedWidget>

namespace railyard {

class ScenarioPanel;

struct StageInput {
    Document& document;
    Playback& playback;
    const Preferences& preferences;
    Canvas& canvas;
    ScenarioPanel& scenario;
};

struct Stage {
    /// This says what a stage wants of the scenario panel under it.
    enum Wants { NoWorkload, ControlsOnly, ControlsAndTimeline };

    std::string id; ///< The name by which a lesson asks for it.
    const char* title;
    QWidget* (*make)(const StageInput&);
    Wants wants = ControlsAndTimeline;
    std::string imagePart; ///< The part that "Copy as an image" draws here, if not the fabric.
    std::string clipPart;  ///< The same for a clip.
    /// If it is not, the docks and the open design's figures are put away, so that none is taken for another design's.
    bool isAboutOpenDesign = true;
};

const std::vector<Stage>& stageTable();

class Stages : public QStackedWidget {
    Q_OBJECT

public:
    explicit Stages(const StageInput& input);

    void showStage(std::string_view id);
    const Stage& stage() const { return stageTable().at(currentIndex()); }
    /// There is an action for each stage, with a digit as its key.
    QList<QAction*> choices() const { return choices_.actions(); }

Q_SIGNALS:
    /// This comes even if the stage was on show already.
    void shown();

private:
    QActionGroup choices_{this};
};

} // namespace railyard
