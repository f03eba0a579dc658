// One kind of workload in the scenario panel: its controls, and how to run it. A new workload is one more of these.
#pragma once

#include "core/analysis/comparison.h"
#include "ui/canvas/playback.h"
#include "ui/document/document.h"
#include "ui/panels/chart.h"

#include <QWidget>

namespace railyard {

/// A finished run, ready to show.
struct Outcome {
    Replay replay;
    QString headline;
    QString detail;
    QStringList notes;
    ChartContent summary;
    ChartContent overTime;          ///< Its x axis spans the run, so the timeline's cursor rides on it.
    Duration time;                  ///< What a pinned run is compared by; zero if there is no such thing.
    std::vector<SeriesPoint> curve; ///< What a pinned run leaves on the summary chart.
    Selection limit;
    std::vector<std::pair<LinkId, QString>> busiest;
    std::vector<ComparedFigure> figures;
};

class WorkloadTab : public QWidget {
    Q_OBJECT

public:
    using Run = std::function<Outcome(const std::shared_ptr<const Fabric>&, const std::stop_token&)>;

    virtual QString title() const = 0;
    /// Reads the controls now. What it returns runs on another thread, and an Error from it is shown in place.
    virtual Run prepare() const = 0;
    /// The same, without what only the open design has.
    virtual Run prepareForAnyDesign() const { return prepare(); }

Q_SIGNALS:
    void changed();
};

} // namespace railyard
