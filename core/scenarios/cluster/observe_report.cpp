#include "core/scenarios/cluster/observe_report.h"

#include "core/network/recording.h"

#include <fmt/chrono.h>

namespace railyard {
namespace {

constexpr std::size_t mostListedRows = 200;

int arcsOf(const Observation& seen) {
    return 2 * static_cast<int>(seen.fabric->links.size());
}

std::string momentText(const Observation& seen, double time) {
    // Snapshots that carry no times have only their spacing, which the clock shows.
    return seen.to > 1e8 ? fmt::format("{:%Y-%m-%d %H:%M:%S} UTC", fmt::gmtime(static_cast<std::time_t>(time))) : "";
}

std::string shortPlaceOf(const Fabric& fabric, const Alert& alert) {
    return alert.arc < 0 ? fabric.nameOf(alert.node) : fabric.portOf(alert.arc);
}

/// An alert from the very last reading shows a little before the end.
bool showsAt(const Alert& alert, const Observation& seen, double span, double progress) {
    return std::min(alert.since - seen.from, 0.98 * span) <= progress * span;
}

ReportTable tabulateAlerts(const Observation& seen) {
    ReportTable table{"Alerts", {{"Rule", "Where", "What was found", "Cost"}}};
    for (const Alert& own : std::span(seen.alerts).first(std::min(seen.alerts.size(), mostListedRows))) {
        table.rows.push_back({own.rule, own.place, own.finding,
                              own.cost ? formatPercent(*own.cost) + (own.isRisk ? " if it fails" : "") : "–"});
        std::ranges::transform(own.links, std::back_inserter(table.links.emplace_back()),
                               [&](LinkIndex link) { return seen.fabric->links[link].id; });
    }
    return table;
}

void addBusiest(Report& report, const Observation& seen) {
    const Fabric& fabric = *seen.fabric;
    std::vector<std::pair<double, Arc>> loads;
    for (Arc arc = 0; arc < arcsOf(seen); ++arc) {
        if (const std::optional<double> load = seen.loadOf(arc)) {
            loads.emplace_back(-*load, arc);
        }
    }
    std::ranges::sort(loads);
    loads.resize(std::min<std::size_t>(loads.size(), 10));
    for (const auto& [load, arc] : loads) {
        report.busiestLinks.push_back(
            {fabric.links[linkOf(arc)].id, fabric.portOf(arc), fabric.portOf(reversed(arc)), -load});
    }
}

/// The counters that colour an arc. Errors count where the arc arrives, and waits where it leaves.
std::vector<const CounterHistory*> countersShown(const Observation& seen, Shown shown, Arc arc) {
    std::vector<const CounterHistory*> all;
    if (shown == Shown::Errors) {
        all = {seen.of(reversed(arc), Signal::SymbolErrors), seen.of(reversed(arc), Signal::ReceiveErrors)};
    } else if (shown <= Shown::Waits) {
        all = {shown == Shown::Load ? seen.dataAlong(arc) : seen.of(arc, Signal::Waits)};
    }
    std::erase(all, nullptr);
    return all;
}

Trace::Route routeOfCounter(Arc arc, const CounterHistory& history, double start) {
    Trace::Route route{{{arc, 1}}};
    double sent = 0;
    for (const CounterHistory::Stretch& own : history.stretches()) {
        if (!route.changes.empty() && route.changes.back().time == own.from - start) {
            route.changes.pop_back();
        }
        route.changes.push_back({own.from - start, own.rate(), sent});
        sent += own.rise;
        route.changes.push_back({own.to - start, 0, sent});
    }
    return route;
}

/// A load is a share of the link's speed. Errors and waits have no such scale, so each is a share of the highest.
Trace traceOfCounters(const Observation& seen, Shown shown, const std::vector<double>& simulated, double& highest) {
    Trace trace;
    for (Arc arc = 0; arc < arcsOf(seen); ++arc) {
        const double speed = seen.fabric->links[linkOf(arc)].speed.bytesPerSecond();
        trace.capacities.push_back(speed);
        for (const CounterHistory* own : countersShown(seen, shown, arc)) {
            if (own->rise() > 0) {
                trace.routes.push_back(routeOfCounter(arc, *own, seen.from));
                highest = std::max(highest, std::ranges::max(trace.routes.back().changes, {}, &RateChange::rate).rate);
            }
        }
        if (shown >= Shown::Simulated) {
            const double load = shown == Shown::Simulated
                                    ? simulated[arc]
                                    : std::abs(seen.loadOf(arc).value_or(simulated[arc]) - simulated[arc]);
            trace.routes.push_back({{{arc, 1}}, {{0, load * speed, 0}}});
        }
    }
    if (shown == Shown::Errors || shown == Shown::Waits) {
        std::ranges::fill(trace.capacities, highest > 0 ? highest : 1);
    }
    return trace;
}

std::optional<Plot> plotPort(const Observation& seen, Shown shown, const std::vector<double>& simulated,
                             LinkIndex link) {
    const Fabric& fabric = *seen.fabric;
    const bool isLoad = shown != Shown::Errors && shown != Shown::Waits;
    Plot plot{.title = fabric.portOf(2 * link) + " – " + fabric.portOf(2 * link + 1),
              .yTitle = isLoad ? "Gb/s" : (shown == Shown::Errors ? "errors a minute" : "ticks a minute")};
    const double span = seen.to - seen.from;
    for (const Arc arc : {2 * link, 2 * link + 1}) {
        for (const CounterHistory* own : countersShown(seen, isLoad ? Shown::Load : shown, arc)) {
            Series series{"to " + fabric.nameOf(fabric.to(arc))};
            for (const CounterHistory::Stretch& stretch : own->stretches()) {
                const double value = stretch.rate() * (isLoad ? 8e-9 : 60);
                series.points.insert(series.points.end(),
                                     {{stretch.from - seen.from, value}, {stretch.to - seen.from, value}});
            }
            plot.series.insert(plot.series.end(), series.points.empty() ? 0 : 1, series);
        }
    }
    if (plot.series.empty()) {
        return std::nullopt;
    }
    if (isLoad && !simulated.empty()) {
        const double gbps = simulated[2 * static_cast<std::size_t>(link)] * fabric.links[link].speed.gbps();
        plot.series.push_back({"simulated", {{0, gbps}, {span, gbps}}});
    }
    spanTime(plot, Duration::fromSeconds(span));
    return plot;
}

} // namespace

Report reportOn(const std::shared_ptr<const Observation>& seen, std::optional<double> lost) {
    const Fabric& fabric = *seen->fabric;
    int measured = 0;
    for (Arc arc = 0; arc < arcsOf(*seen); arc += 2) {
        measured += seen->reports(arc) || seen->reports(arc + 1) ? 1 : 0;
    }
    Report report{.headline = seen->alerts.empty() ? "No alerts" : counted(seen->alerts.size(), "alert"),
                  .notes = seen->notes,
                  .raisesAlarm = !seen->alerts.empty(),
                  .observation = seen};
    // An operator wants the latest counters, and does not press Play for them.
    report.opensAt = 0.99;
    if (measured == 0 && seen->gpus.empty() && seen->alerts.empty() && !seen->unmatched.empty()) {
        report.headline = "No counter belongs to this design";
        report.raisesAlarm = true;
        lost.reset();
    }
    report.headline += lost && *lost >= 0.005 ? fmt::format(" · {} of the speed lost", formatPercent(*lost)) : "";
    const std::string coverage = fmt::format("{} of {}", formatNumber(measured), formatNumber(fabric.links.size()));
    report.detail = seen->alerts.empty()
                        ? fmt::format("Links with counters: {}", coverage)
                        : shortPlaceOf(fabric, seen->alerts.front()) + ": " + seen->alerts.front().finding;
    const auto count = [](std::size_t number) { return std::optional(static_cast<double>(number)); };
    report.figures = {
        {"alerts", "Alerts", formatNumber(seen->alerts.size()), count(seen->alerts.size()), ComparedFigure::Less},
        {"speed-lost", "Speed lost to the faults", lost ? formatPercent(*lost) : "–", lost, ComparedFigure::Less},
        {"measured-links", "Links with counters", coverage, measured},
        timeFigure("measured-time", "Time measured", Duration::fromSeconds(seen->to - seen->from))};
    report.set("/speed_lost", lost.value_or(NAN));
    report.set("/seconds", seen->to - seen->from);
    if (seen->to == seen->from && measured > 0) {
        report.notes.emplace_back("One snapshot gives totals. Rates take two.");
    }
    if (!seen->alerts.empty()) {
        report.tables.push_back(tabulateAlerts(*seen));
    }
    if (!seen->unmatched.empty()) {
        report.notes.push_back(fmt::format(
            "The design has no place for {}, such as {}. --host names a host, and --map gives other names.",
            counted(seen->unmatched.size(), "port or GPU", "ports or GPUs"), seen->unmatched.front().text()));
        ReportTable& table =
            report.tables.emplace_back(ReportTable{"Not in the design", {{"Port or GPU, as its source names it"}}});
        std::ranges::transform(std::span(seen->unmatched).first(std::min(seen->unmatched.size(), mostListedRows)),
                               std::back_inserter(table.rows),
                               [](const CounterSource& own) { return std::vector{own.text()}; });
    }
    addBusiest(report, *seen);
    return report;
}

std::vector<double> addDifferences(Report& report, std::vector<double> simulated) {
    const Observation& seen = *report.observation;
    std::vector<std::pair<Arc, double>> measured;
    std::array<double, 2> sums{};
    for (Arc arc = 0; arc < arcsOf(seen); ++arc) {
        if (const std::optional<double> load = seen.loadOf(arc)) {
            measured.emplace_back(arc, *load);
            sums = {sums[0] + *load, sums[1] + simulated[arc]};
        }
    }
    if (sums[0] == 0 || sums[1] == 0) {
        fail("there is nothing to compare, since no link has both a measured rate and a simulated load");
    }
    std::ranges::for_each(simulated, [&](double& load) { load *= sums[0] / sums[1]; });
    const auto gapOf = [&](const std::pair<Arc, double>& own) { return std::abs(own.second - simulated[own.first]); };
    std::erase_if(measured, [&](const auto& own) { return gapOf(own) < std::max(0.05, 0.2 * simulated[own.first]); });
    std::ranges::stable_sort(measured, std::greater(), gapOf);
    report.notes.push_back(fmt::format(
        "The simulated loads are scaled by {} to the measured traffic. The two then differ by over a fifth at {}.",
        formatNumber(sums[0] / sums[1], 2), counted(measured.size(), "port")));
    ReportTable table{"Measured beside simulated", {{"From", "To", "Measured", "Simulated"}}};
    for (const auto& [arc, load] : std::span(measured).first(std::min(measured.size(), mostListedRows))) {
        const std::string place = fmt::format("/differences/{}/", table.links.size());
        table.rows.push_back({seen.fabric->portOf(arc), seen.fabric->portOf(reversed(arc)), formatPercent(load),
                              formatPercent(simulated[arc])});
        table.links.push_back({seen.fabric->links[linkOf(arc)].id});
        report.set(place + "from", table.rows.back()[0]);
        report.set(place + "to", table.rows.back()[1]);
        report.set(place + "measured", load);
        report.set(place + "simulated", simulated[arc]);
    }
    report.tables.insert(report.tables.end(), measured.empty() ? 0 : 1, table);
    return simulated;
}

void addObservedPictures(Report& report, Shown shown, const std::vector<double>& simulated) {
    const std::shared_ptr<const Observation> seen = report.observation;
    const Fabric& fabric = *seen->fabric;
    const double span = std::max(1.0, seen->to - seen->from);
    double highest = 0;
    const auto recording = std::make_shared<Recording>(
        Recording{traceOfCounters(*seen, shown, simulated, highest), Duration::fromSeconds(span)});
    recording->keep(fabric, std::nullopt);
    report.recording = recording;
    report.overTime = plotLoads(fabric, fabric.gpuNetwork(), *recording);
    constexpr std::array titles = {"Measured load", "Measured errors", "Measured waits", "Simulated load",
                                   "Measured less simulated"};
    report.title = titles.at(static_cast<std::size_t>(shown));
    report.playSeconds = 20;
    report.key = "A link without counters is drawn as idle.";
    if (shown == Shown::Errors || shown == Shown::Waits) {
        report.key = fmt::format("100% is the highest rate, {} a minute.", formatNumber(60 * highest));
        report.overTime.title = "Worst link per tier";
        report.overTime.yTitle = "% of the highest";
    }
    Plot costs{seen->alerts.empty() ? "The busiest links" : "What each alert costs"};
    for (const Alert& own : std::span(seen->alerts).first(std::min<std::size_t>(5, seen->alerts.size()))) {
        costs.bars.push_back(
            {shortPlaceOf(fabric, own), own.cost.value_or(0) + 1e-9,
             own.rule + (own.cost ? ", " + formatPercent(*own.cost) + (own.isRisk ? " if it fails" : "") : "")});
    }
    for (const LinkLoad& own :
         std::span(report.busiestLinks)
             .first(seen->alerts.empty() ? std::min<std::size_t>(5, report.busiestLinks.size()) : 0)) {
        costs.bars.push_back({own.from, own.load + 1e-9, formatPercent(own.load)});
    }
    report.plots.push_back(costs);
    report.caption = [seen, span](double progress) { return momentText(*seen, seen->from + progress * span); };
    report.sentence = [seen, span](double progress) {
        const auto first =
            std::ranges::find_if(seen->alerts, [&](const Alert& own) { return showsAt(own, *seen, span, progress); });
        return first == seen->alerts.end() ? "No alert shows at this time."
                                           : first->place + ": " + first->finding + ".";
    };
    report.marksAt = [seen, span](double progress) {
        std::vector<PortMark> marks;
        for (const Alert& own : seen->alerts) {
            if (const Arc arc = own.arc >= 0 || own.links.empty() ? own.arc : 2 * own.links.front();
                arc >= 0 && showsAt(own, *seen, span, progress)) {
                marks.push_back(
                    {.arc = arc, .isFaulty = true, .label = shortPlaceOf(*seen->fabric, own) + " · " + own.rule});
            }
        }
        return marks;
    };
    report.plotOf = [seen, shown, simulated](std::span<const LinkIndex> links, std::span<const NodeIndex> /*devices*/) {
        return links.empty() ? std::nullopt : plotPort(*seen, shown, simulated, links.front());
    };
}

} // namespace railyard
