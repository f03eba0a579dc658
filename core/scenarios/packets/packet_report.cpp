#include "core/scenarios/packets/packet_report.h"

#include "core/network/packets/packet_run.h"
#include "core/network/recording.h"

#include <fmt/ranges.h>

namespace railyard {
namespace {

/// The share of the finishes by each time. Both lists are ascending.
Plot plotCompletions(const PacketRun& packets, const std::vector<double>& byFlows, Duration whole) {
    constexpr std::size_t points = 200;
    Plot plot{.title = "Flows done", .yTitle = "% of flows", .yMost = 100};
    const auto add = [&](const char* name, const std::vector<double>& finishes, std::size_t all) {
        Series& series = plot.series.emplace_back(Series{name});
        for (std::size_t step = 0; step <= points && !finishes.empty(); ++step) {
            series.points.push_back(
                {finishes[std::min(finishes.size() - 1, finishes.size() * step / points)],
                 100.0 * static_cast<double>(step * finishes.size()) / static_cast<double>(points * all)});
        }
    };
    add("packets", packets.finishes, packets.finishes.size() + packets.unfinished);
    add("flow model", byFlows, byFlows.size());
    spanTime(plot, whole);
    plot.xMost = 0;
    plot.curve = plot.series.front().points;
    return plot;
}

/// What the packets met that flows cannot, or nothing.
std::string causeOf(const PacketRun& packets) {
    const PacketCounts& counts = packets.log.counts;
    const PacketSettings& settings = packets.settings;
    const auto share = [&](std::int64_t some) {
        return formatPercent(static_cast<double>(some) / static_cast<double>(counts.sent));
    };
    const auto held = std::ranges::count_if(
        packets.log.ports, [&](const PortTotals& port) { return port.pausedSeconds > 0.05 * packets.log.seconds; });
    if (counts.dropped > 0) {
        return fmt::format("{} of the packets were dropped, and {}", share(counts.dropped),
                           settings.paths == PathChoice::HashOfFlow
                               ? "each loss made its sender go back and repeat all since"
                               : "each loss waited for a timeout");
    }
    if (held > 0) {
        return fmt::format("{} held back {}, and such a port stops all its flows, wherever they are going",
                           settings.whenFull == WhenFull::Pause ? "PFC" : "a lack of credit", counted(held, "port"));
    }
    if (counts.trimmed * 100 > counts.sent) {
        return fmt::format("{} of the packets were trimmed and sent again, and NSCC narrowed the senders' windows",
                           share(counts.trimmed));
    }
    if (counts.marked > 0 && settings.control != CongestionControl::None) {
        return fmt::format("ECN marked {}, and {}", counted(counts.marked, "packet"),
                           settings.control == CongestionControl::Dcqcn
                               ? "DCQCN cuts a sender's rate at once but raises it slowly"
                               : "NSCC narrowed the senders' windows");
    }
    return "";
}

/// The flow that the flow model flatters most, if that is by much.
std::string victimOf(const NetworkRun& run, const NetworkRun& byFlows) {
    std::size_t worst = 0;
    const auto ratioOf = [&](std::size_t flow) {
        return byFlows.finishes[flow] > 0 ? run.finishes[flow] / byFlows.finishes[flow] : 0;
    };
    for (std::size_t flow = 0; flow < byFlows.finishes.size(); ++flow) {
        worst = ratioOf(flow) > ratioOf(worst) ? flow : worst;
    }
    return byFlows.finishes.empty() || ratioOf(worst) < 1.5
               ? ""
               : fmt::format("flow {} takes {} times as long", worst + 1, formatNumber(ratioOf(worst), 1));
}

std::string differenceOf(const NetworkRun& run, Duration time, const WorkloadTime& byFlows) {
    const double ratio = time / byFlows.time;
    // Only single messages are sure to take the same paths in both engines.
    const bool isHashed = run.packets->settings.paths == PathChoice::HashOfFlow && run.finishes.empty();
    const std::string cause = causeOf(*run.packets);
    const std::string victim = victimOf(run, byFlows.network);
    const std::string lead = fmt::format("The flow model gives {}", formatDuration(byFlows.time));
    const std::string hashing = isHashed ? " The two engines may also hash a collective onto different paths." : "";
    if (std::abs(ratio - 1) <= 0.05) {
        return victim.empty() || cause.empty()
                   ? lead + ", so the two agree."
                   : fmt::format("{} too, but with packets {}: {}.{}", lead, victim, cause, hashing);
    }
    if (run.packets->log.counts.sent == 0) {
        return lead + ". This run sends no packets, and differs only because it times NVLink slice by slice.";
    }
    if (ratio < 1) {
        return fmt::format("{}. Packets take {} less. They leave out the losses that flows were fitted with, and share "
                           "a link by port and not by flow.{}",
                           lead, formatPercent(1 - ratio), hashing);
    }
    return fmt::format("{}. Packets take {} longer: {}.{}", lead, formatPercent(ratio - 1),
                       cause.empty() ? "they wait in queues and for each other's arrival, which flows never do" : cause,
                       hashing);
}

void addCounts(Report& report, const PacketRun& packets) {
    const PacketCounts& counts = packets.log.counts;
    ReportTable table{"Packets"};
    for (const auto& [id, title, count] : {std::tuple("sent", "Packets sent", counts.sent),
                                           {"delivered", "Packets delivered", counts.delivered},
                                           {"marked", "Packets marked", counts.marked},
                                           {"trimmed", "Packets trimmed", counts.trimmed},
                                           {"dropped", "Packets dropped", counts.dropped}}) {
        const auto value = static_cast<double>(count);
        report.set(std::string("/packets/") + id, value);
        report.figures.push_back({std::string("packets-") + id, title, formatNumber(value), value});
    }
    const double longest =
        packets.log.ports.empty() ? 0 : std::ranges::max(packets.log.ports, {}, &PortTotals::queue).queue;
    report.figures.push_back(timeFigure("pause-time", "Pauses, over all ports", pausedTimeOf(packets)));
    report.figures.push_back(
        {"longest-queue", "Longest queue", formatBytes(Bytes::fromCount(longest)), longest, ComparedFigure::Less, "B"});
    for (const ComparedFigure& figure : std::span(report.figures).last(7)) {
        table.rows.push_back({figure.title, figure.text});
    }
    if (packets.isFinished()) {
        report.tables.push_back(std::move(table));
    }
    report.set("/packets/in_flight", static_cast<double>(counts.inFlight));
    report.set("/packets/shrunk_by", packets.shrink);
    report.set("/pause_us", pausedTimeOf(packets).microseconds());
    report.set("/longest_queue_bytes", longest);
    if (packets.deadlock.empty()) {
        report.set("/deadlock", NAN);
    }
    for (std::size_t place = 0; place < packets.deadlock.size(); ++place) {
        report.set(fmt::format("/deadlock/{}", place), packets.deadlock[place]);
    }
}

void tellEnding(Report& report, const PacketRun& packets) {
    const std::string when = formatDuration(Duration::fromSeconds(packets.log.seconds));
    const std::size_t all = packets.finishes.size() + packets.unfinished;
    report.headline = fmt::format("{} after {} · {} of {} done",
                                  std::array{"", "Deadlock", "Gave up", "Stopped"}.at(packets.log.ending), when,
                                  formatNumber(packets.finishes.size()), counted(all, "flow"));
    report.isCutShort = packets.log.ending == PacketLog::Stopped;
    report.detail = report.isCutShort ? "These are the results so far"
                                      : "So many packets were lost and sent again that it ran far past its budget";
    if (!packets.deadlock.empty()) {
        report.detail = fmt::format("Each waits for the next: {} → {}", fmt::join(packets.deadlock, " → "),
                                    packets.deadlock.front());
    }
    report.collective.reset();
    report.traffic.reset();
    report.trace.reset();
    report.trust.clear();
    report.time = {};
    report.bottleneck = {};
    report.figures = {{"outcome", "Outcome", report.headline}};
    report.caption = [](double) { return std::string(); };
    report.set("/makespan_us", NAN);
}

} // namespace

Duration pausedTimeOf(const PacketRun& packets) {
    Duration total;
    for (const PortTotals& port : packets.log.ports) {
        total += Duration::fromSeconds(port.pausedSeconds);
    }
    return total;
}

double shareOfFirstRun(const RunOptions& options) {
    return options.usesPackets()
               ? 1.0 / (1 + (options.packets.comparesTransports ? 4 : 0) + (options.packets.tunes ? 6 : 0))
               : 1;
}

void addPackets(Report& report, const Fabric& fabric, const RunOptions& options, const NetworkRun& run,
                const Rerun& rerun, const Context& context) {
    const PacketRun& packets = *run.packets;
    RunOptions other = options;
    other.record = false;
    other.engine = &flowEngine();
    std::vector<double> finishesByFlows;
    if (packets.isFinished()) {
        const WorkloadTime byFlows = rerun(other, context.part(0));
        report.notes.push_back(differenceOf(run, report.time, byFlows));
        report.set("/flow_model_us", byFlows.time.microseconds());
        report.figures.push_back(timeFigure("flow-model", "By the flow model", byFlows.time));
        // All the connections of a collective end together in the flow model.
        finishesByFlows = byFlows.network.finishes.empty() ? std::vector{byFlows.network.bottleneck.busy.seconds()}
                                                           : byFlows.network.finishes;
        std::ranges::sort(finishesByFlows);
    } else {
        tellEnding(report, packets);
    }
    addCounts(report, packets);
    if (options.record) {
        report.plots = {plotCompletions(packets, finishesByFlows, Duration::fromSeconds(run.seconds))};
        addPacketPictures(report, fabric, run.packets);
    }
    other.engine = options.engine;
    if (options.packets.tunes && packets.isFinished() && packets.settings.control != CongestionControl::None) {
        suggestThresholds(report, other, packets, rerun, context.part(6 * shareOfFirstRun(options)));
    }
    if (options.packets.comparesTransports && !report.isCutShort) {
        compareTransports(report, other, rerun, context.part(4 * shareOfFirstRun(options)));
    }
}

} // namespace railyard
