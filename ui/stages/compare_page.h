// Designs side by side, under the workload that is chosen below: a table of their figures and charts, or a race.
#pragma once

#include "core/analysis/comparison.h"
#include "core/base/options.h"
#include "core/generate/samples.h"
#include "core/io/csv_table.h"
#include "ui/document/document.h"
#include "ui/stages/race_view.h"
#include "ui/widgets/chart.h"

#include <QImage>
#include <QWidget>

class QMenu;
class QLabel;
class QBoxLayout;
class QGridLayout;

namespace railyard {

class ComparePage : public QWidget {
    Q_OBJECT

public:
    /// `workload` gives the scenario to try on each design.
    ComparePage(Document& document, const Preferences& preferences, std::function<Scenario()> workload);

    using Source = std::function<Design(const Context&)>;

    void addFile(const QString& path);
    /// These take the place of all that are there. An empty source stands for the open design.
    void showOnly(const std::vector<std::pair<QString, Source>>& designs);
    /// Runs the workload afresh.
    void workloadChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    struct Result {
        std::shared_ptr<const Fabric> fabric;
        std::vector<ComparedFigure> figures;
        QImage thumbnail;
        Shade shade = Shade::Dark;
        bool hasRun = false;
        std::vector<ComparedFigure> ofRun;
        Plot summary;
        std::shared_ptr<const Report> report;
        QString remark; ///< Why it cannot run, or why a condition of its own has no effect.
        QString conditions;
    };
    struct Column {
        QString title;
        Source source; ///< None for the open design, which is followed.
        Result result;
        bool isOfASet = false;
        OptionTexts conditions; ///< Its own, in place of those of the workload.
    };

    QMenu* makeAddMenu();
    void add(const QString& title, Source source, bool isOfASet = false);
    void showSet(const SampleSet& set);
    void work();
    void present();
    QWidget* makeHeader(std::size_t index);
    void addRows(const std::function<const std::vector<ComparedFigure>&(const Result&)>& figuresOf, int linesSkipped);
    void addConditions();
    void askForConditions(std::size_t index, QPoint onScreen);
    /// The charts stand beside the table if there is room, and otherwise under it.
    void placeCharts();
    void presentCharts();

    Document* document_;
    std::function<Scenario()> workload_;
    std::vector<Column> columns_;
    int snapshots_ = 0;
    QLabel* hint_;
    QGridLayout* table_;
    QBoxLayout* body_;
    QBoxLayout* chartBox_;
    RaceView* race_;
    std::vector<CsvRow> cells_;
    std::array<Chart*, 3> charts_{};
    BackgroundTask working_{this, tr("Comparing")};
};

} // namespace railyard
