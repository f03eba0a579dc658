// A finished run as plain figures and plots, which the window and the command line each present in their own way.
#pragma once

#include "core/analysis/comparison.h"
#include "core/model/tenants.h"
#include "core/network/bottleneck.h"
#include "core/scenarios/plot.h"

namespace railyard {

struct ChunkTrace;
struct CollectiveRun;
struct NetworkRun;
struct Observation;
struct Recording;
struct Schedule;
struct ServingLog;
struct TrafficRun;

struct LinkLoad {
    LinkId link;
    std::string from; ///< The device and port that the load leaves by.
    std::string to;
    double load = 0;
};

/// What is drawn at the port that an arc leaves by.
struct PortMark {
    Arc arc = 0;
    double fill = 0;        ///< Its queue, as a share of the run's longest.
    bool isPaused = false;  ///< It is held back by the far end for much of the moment.
    bool isMarking = false; ///< It marks packets with ECN.
    bool isLosing = false;  ///< It trims or drops packets.
    bool isFaulty = false;  ///< An alert names it.
    std::string label;
};

struct ReportTable {
    std::string title;
    std::vector<std::vector<std::string>> rows; ///< The first is the header.
    std::vector<std::vector<LinkId>> links;     ///< If it has any, they are what each row under the header is about.
};

using ReportValue = std::variant<double, std::string, bool>;

struct Report {
    std::string headline;
    std::string detail;
    std::string trust; ///< It says how far a real run may differ, and what software the prediction stands for.
    std::vector<std::string> notes;
    /// Those of the notes that are about the options and the files that the run was given. A comparison shows these.
    std::vector<std::string> inputNotes;
    std::vector<ComparedFigure> figures; ///< The first is the one that designs are ranked by.
    /// For programs, by JSON pointer. A number that is not there is NaN.
    std::vector<std::pair<std::string, ReportValue>> values;
    std::vector<Plot> plots;
    std::vector<ReportTable> tables;
    bool isCutShort = false;  ///< It was stopped, and these are the results so far.
    bool raisesAlarm = false; ///< It found something wrong with a real cluster, or could not see the cluster at all.
    Duration time;            ///< What a pinned run is compared by, if there is such a thing.

    // Some workloads have one of these, for what is too long for `values`.
    std::shared_ptr<const CollectiveRun> collective; ///< It has a row for each size.
    std::shared_ptr<const TrafficRun> traffic;
    std::shared_ptr<const Schedule> schedule;
    std::shared_ptr<const Observation> observation;
    std::vector<LinkLoad> busiestLinks;
    std::vector<std::pair<std::string, double>> tierLoads; ///< The load of the busiest link, by the name of its tier.

    // Only a recorded run has these.
    Plot overTime; ///< Its x axis spans the run.
    std::shared_ptr<const Recording> recording;
    NetworkRole network = NetworkRole::Gpu; ///< Where its traffic is.
    std::shared_ptr<const ChunkTrace> trace;
    std::shared_ptr<const ServingLog> serving;
    std::string title; ///< It names the workload, such as "Ring all-reduce of 1 GiB".
    int steps = 200;   ///< The number of stops that stepping through it makes.
    double playSeconds = 12;
    double opensAt = 0; ///< Above 0, the window shows this share of the run at once, without playing it.
    std::function<std::string(double progress)> caption;  ///< The phase.
    std::function<std::string(double progress)> sentence; ///< What is happening, where there is more to say.
    std::string key;                                      ///< It says how to read what the next two draw.
    std::function<std::vector<PortMark>(double progress)> marksAt;
    std::function<std::vector<Holding>(double progress)> holdingsAt;
    /// A chart of the links or else the devices that the user has selected, if the run has one.
    std::function<std::optional<Plot>(std::span<const LinkIndex>, std::span<const NodeIndex>)> plotOf;
    Bottleneck bottleneck;

    void noteOnInput(const std::vector<std::string>& more) {
        notes.insert(notes.end(), more.begin(), more.end());
        inputNotes.insert(inputNotes.end(), more.begin(), more.end());
    }
    /// One of the values, which must be a number.
    double number(const std::string& pointer) const;
    void set(const std::string& pointer, ReportValue value) { values.emplace_back(pointer, std::move(value)); }
};

ComparedFigure timeFigure(const char* id, const char* title, Duration time);
ComparedFigure limitFigure(const std::string& words);
/// Fills in the x axis of a plot over a run, in the unit that suits it. Returns how many of that unit make a second.
double spanTime(Plot& plot, Duration duration);
/// The load of each tier's busiest link, in percent.
Plot plotLoads(const Fabric& fabric, const Network& network, const Recording& recording);
/// Adds the loads, the limit and the recording of a run on the GPU network. The report has its caption already.
void addLoads(Report& report, const Fabric& fabric, const NetworkRun& run);

} // namespace railyard
