#include "core/workloads/background.h"

#include "core/base/error.h"
#include "core/workloads/group_flows.h"
#include "core/workloads/storage/storage_flows.h"

namespace railyard {

void addBackground(FlowSet& set, Carrier& carrier) {
    const Fabric& fabric = carrier.fabric();
    const std::size_t first = set.flows.size();
    const std::size_t firstStream = set.streams.size();
    if (carrier.options().background == Background::Checkpoint) {
        StorageFlows storage(set, carrier);
        storage.addGpus(Direction::Out, 1);
        storage.end();
    } else if (carrier.options().background == Background::AllReduce) {
        const Team team(fabric, wiredServers(fabric));
        GroupFlows ring(set, carrier, 2.0 * team.servers.size() * team.lanes);
        ring.addRing(team.members);
        if (ring.end(StreamKind::Collective).route < 0) {
            fail("an all-reduce in the background needs at least 2 working GPUs");
        }
    }
    if (set.flows.size() == first) {
        return;
    }
    // Links are shared by connection, whatever each flow counts its bytes in.
    const auto heaviestAtAGpuServer = [&](const Flow& flow) {
        double most = 0;
        for (const Usage& usage : flow.usages) {
            const bool isOwn =
                usage.resource < 2 * std::ssize(fabric.links) && fabric.nodes[fabric.from(usage.resource)].gpus() > 0;
            most = std::max(most, isOwn ? usage.share : 0);
        }
        return most > 0 ? most : 1;
    };
    Flow& flow = set.flows.back();
    const double scale = (first == 0 ? 1 : heaviestAtAGpuServer(set.flows.front())) / heaviestAtAGpuServer(flow);
    for (Usage& usage : flow.usages) {
        usage.share *= scale;
    }
    for (Stream& stream : std::span(set.streams).subspan(firstStream)) {
        stream.share *= scale;
    }
    flow.job = first == 0 ? 0 : set.flows[first - 1].job + 1;
    flow.isEndless = true;
}

std::string titleOf(Background background) {
    return background == Background::Checkpoint ? "a checkpoint" : "an all-reduce";
}

} // namespace railyard
