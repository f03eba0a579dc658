#include "ui/panels/flow_outcome.h"

#include "core/base/quantities.h"
#include "ui/theme/text.h"

namespace railyard {

std::pair<ChartAxis, double> timeAxis(double seconds) {
    const double perSecond = seconds < 1e-3 ? 1e6 : (seconds < 10 ? 1e3 : 1);
    const char* unit = seconds < 1e-3 ? "µs" : (seconds < 10 ? "ms" : "s");
    return {{.title = WorkloadTab::tr("time (%1)").arg(unit), .most = seconds * perSecond}, perSecond};
}

void addLoads(Outcome& outcome, const Bottleneck& bottleneck, const std::vector<BusyLink>& busiest) {
    const Fabric& fabric = *outcome.replay.fabric;
    const Recording& recording = *outcome.replay.recording;
    const auto [axis, perSecond] = timeAxis(recording.duration.seconds());
    outcome.overTime = {.title = WorkloadTab::tr("Busiest link per tier"),
                        .x = axis,
                        .y = {.title = WorkloadTab::tr("load (%)"), .most = 100},
                        .series = busiestLinkPerTier(fabric, fabric.gpuNetwork(), recording)};
    for (Series& series : outcome.overTime.series) {
        for (SeriesPoint& point : series.points) {
            point = {point.x * perSecond, point.y * 100};
        }
    }
    for (const LinkIndex link : bottleneck.links) {
        outcome.limit.links.insert(fabric.links[link].id);
    }
    for (const NodeIndex server : bottleneck.servers) {
        outcome.limit.devices.insert(fabric.nodes[server].id);
    }
    for (const BusyLink& link : busiest) {
        outcome.busiest.emplace_back(fabric.links[linkOf(link.arc)].id,
                                     toQt(fabric.portOf(link.arc) + " → " + fabric.portOf(reversed(link.arc)) + "\t" +
                                          formatPercent(link.load)));
    }
    if (recording.faultsAt > 0) {
        outcome.replay.caption = [caption = outcome.replay.caption, at = recording.faultsAt](double progress) {
            return progress < at ? WorkloadTab::tr("%1 · before the faults").arg(caption(progress)) : caption(progress);
        };
    }
}

} // namespace railyard
