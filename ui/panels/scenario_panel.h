// The panel under the canvas: a tab for each workload, its result, the timeline and two charts.
// The workload in front reruns in the background whenever the fabric or a control changes.
#pragma once

#include "ui/document/document.h"
#include "ui/panels/workload_tab.h"

class QTabBar;

namespace railyard {

class Timeline;

class ScenarioPanel : public QWidget {
    Q_OBJECT

public:
    ScenarioPanel(Document& document, Playback& playback, QWidget* parent = nullptr);

    bool isRunning() const { return running_.isRunning(); }
    QList<QAction*> playbackActions() const;

private:
    void showTab(int index);
    void rerun();
    void present(const Outcome& outcome);
    void presentNothing(const QString& reason);

    Document* document_;
    Playback* playback_;
    std::vector<WorkloadTab*> tabs_;
    QTabBar* tabBar_;
    QLabel* headline_;
    QLabel* detail_;
    QLabel* notes_;
    Timeline* timeline_;
    Chart* summary_;
    Chart* overTime_;
    QTimer outdated_;
    Job running_;
};

} // namespace railyard
