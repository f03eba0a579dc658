// The panel under the canvas: a tab for each workload, its result, the timeline and two charts.
// The workload in front reruns in the background whenever the fabric or a control changes.
#pragma once

#include "ui/document/document.h"
#include "ui/panels/workload_tab.h"

#include <map>

class QTabBar;
class QToolButton;

namespace railyard {

class Timeline;

class ScenarioPanel : public QWidget {
    Q_OBJECT

public:
    ScenarioPanel(Document& document, Playback& playback, QWidget* parent = nullptr);

    bool isRunning() const { return running_.isRunning(); }
    QList<QAction*> playbackActions() const;

Q_SIGNALS:
    /// The links to bring out on the canvas; none once they are no longer wanted.
    void limitShown(const std::set<railyard::LinkId>& links);
    /// Something has been selected for the user to look at.
    void selectionShown();

private:
    void addChartLinks();
    void showLimit();
    void showBusiest();
    void showCharts();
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
    QToolButton* pin_;
    QToolButton* limit_;
    QToolButton* busiest_;
    Outcome shown_;
    std::map<int, Outcome> pinned_; ///< By tab, without replays. They outlast the design, so that two can be compared.
    QTimer outdated_;
    Job running_;
};

} // namespace railyard
