#include "core/workloads/collectives/collective.h"

#include "core/base/error.h"
#include "core/catalog/catalog.h"
#include "core/workloads/collectives/bottleneck.h"
#include "core/workloads/collectives/ring.h"

namespace railyard {
namespace {

/// What the flow model found: the bus bandwidth that the resources allow, and which of them is the limit.
struct Wire {
    Bandwidth busBandwidth;
    std::string bottleneck;
    int servers = 0;
};

/// NCCL's model: a fixed cost, and one for each hop that the first chunk makes.
Duration ringLatency(const RingProtocol& protocol, const CollectiveRun& run, int servers) {
    const int passes = run.collective == Collective::AllReduce ? 2 : 1;
    const Duration local =
        servers > 1 ? std::max(protocol.nvlinkHop, protocol.leastLocalHopAcrossServers) : protocol.nvlinkHop;
    const Duration latency =
        protocol.base + (local * (run.ranks - servers) + protocol.networkHop * (servers - 1)) * passes;
    return servers > 1 && passes == 2 ? latency * protocol.allReduceLatencyFactor : latency;
}

CollectiveResult resultUnder(const RingProtocol& protocol, const CollectiveRun& run, const Wire& wire, Bytes size) {
    const std::array caps = {protocol.capInOneServer, protocol.capInTwoServers, protocol.capInMoreServers};
    const Bandwidth cap = caps[std::min(wire.servers, 3) - 1];
    const Bandwidth uncapped = wire.busBandwidth * protocol.efficiency;
    const Bytes onEachHop = size * run.steps() / run.ranks;
    CollectiveResult result{
        .bytes = size, .latency = ringLatency(protocol, run, wire.servers), .protocol = protocol.name};
    result.time = result.latency + onEachHop / (cap.positive() ? std::min(cap, uncapped) : uncapped);
    result.algorithmBandwidth = size / result.time;
    result.busBandwidth = onEachHop / result.time;
    const double latencyShare = result.latency / result.time;
    const std::string latency =
        fmt::format("the latency of {} ({} of the time)", counted(run.steps(), "step"), formatPercent(latencyShare));
    result.bottleneck =
        cap.positive() && cap < uncapped ? fmt::format("NCCL's {} protocol", protocol.name) : wire.bottleneck;
    if (latencyShare > 0.5) {
        result.bottleneck = latency;
    } else if (latencyShare > 0.2) {
        result.bottleneck += ", and " + latency;
    }
    return result;
}

/// Servers that have no link yet stay out, so long as there is a fabric of others to run on.
std::vector<std::string> leaveOutSpares(const Fabric& fabric, std::vector<NodeIndex>& servers) {
    const auto isSpare = [&](NodeIndex server) { return fabric.gpuNetwork().neighbours(server).empty(); };
    std::vector<NodeIndex> spares;
    std::ranges::copy_if(servers, std::back_inserter(spares), isSpare);
    if (spares.empty() || servers.size() < spares.size() + 2) {
        return {};
    }
    std::erase_if(servers, isSpare);
    return {fmt::format("Left out for having no link on the GPU network: {}.", listed(fabric.namesOf(spares)))};
}

CollectiveResult fastestResult(const CollectiveRun& run, const Wire& wire, Bytes size, bool ideal) {
    if (ideal) {
        return resultUnder({.name = "ideal"}, run, wire, size);
    }
    std::vector<CollectiveResult> results;
    for (const RingProtocol& protocol : builtInCatalog().calibration.ringProtocols) {
        results.push_back(resultUnder(protocol, run, wire, size));
    }
    return std::ranges::min(results, {}, &CollectiveResult::time);
}

} // namespace

std::string CollectiveRun::describeStep(double progress) const {
    const int step = std::clamp(static_cast<int>(progress * steps() + 1e-6), 0, steps() - 1);
    Collective phase = collective;
    if (collective == Collective::AllReduce) {
        phase = step < ranks - 1 ? Collective::ReduceScatter : Collective::AllGather;
    }
    return fmt::format("{} · step {} of {}", collectives.of(phase), formatNumber(step + 1), formatNumber(steps()));
}

CollectiveRun simulateCollective(const Fabric& fabric, const CollectiveOptions& options, const std::stop_token& stop) {
    std::vector<NodeIndex> servers = fabric.gpuServers();
    CollectiveRun run{.collective = options.collective, .notes = leaveOutSpares(fabric, servers)};
    for (const NodeIndex server : servers) {
        run.ranks += fabric.nodes[server].gpus();
    }
    if (run.ranks < 2) {
        fail("{} needs at least 2 working GPUs, and this design has {}", collectives.of(options.collective), run.ranks);
    }
    if (options.sizes.empty()) {
        fail("no size was given");
    }
    if (options.placement == Placement::Random) {
        Random(options.run.seed).shuffle(servers);
    }

    Simulator simulator;
    addLinkResources(simulator, fabric, options.run.ideal);
    const ServerResources insides(simulator, fabric, servers, options.run.ideal);
    Ring ring = buildRing(simulator, {fabric, insides, servers, options.run}, stop);
    run.channels = static_cast<int>(ring.channels.size());
    run.notes.insert(run.notes.end(), ring.notes.begin(), ring.notes.end());

    // The channels start together with equal shares, so their time is proportional to the size and one run serves all.
    const Bytes onEachHop = options.sizes.front() * run.steps() / run.ranks;
    for (const RouteId channel : ring.channels) {
        simulator.startFlow(channel, onEachHop.count() / run.channels);
    }
    simulator.run(stop);
    const Wire wire{onEachHop / Duration::fromSeconds(simulator.now()),
                    describeBottleneck(fabric, insides, simulator.trace(), simulator.now()),
                    static_cast<int>(servers.size())};
    for (const Bytes size : options.sizes) {
        run.results.push_back(fastestResult(run, wire, size, options.run.ideal));
    }

    if (options.run.record) {
        // Latency falls between the steps, all through the run, so a link's mean load is lower by its share.
        run.recording = {simulator.takeTrace(), run.results.front().time, std::move(ring.streams)};
        run.recording->trace.stretch(run.recording->duration.seconds() / simulator.now());
    }
    return run;
}

} // namespace railyard
