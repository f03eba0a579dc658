#include "core/workloads/inference/deployment.h"

#include "core/base/error.h"
#include "core/workloads/group_flows.h"

namespace railyard {
namespace {

Engine engineOn(const FabricNode& node, const InferenceOptions& options, int tensorParallel) {
    ServingEngine constants = builtInCatalog().calibration.serving;
    const ServerSpec& server = node.part->server();
    if (server.gpu.generation == "ampere" || server.gpu.memory.count() < 70 * 0x1p30) {
        constants.tokensPerIteration = constants.tokensOnSmallGpus;
        constants.sequences = constants.sequencesOnSmallGpus;
    }
    return {.model = &options.model,
            .server = &server,
            .constants = options.run.ideal ? idealised(constants) : constants,
            .precision = options.precision,
            .tensorParallel = tensorParallel,
            .health = node.health,
            .ringRate = server.nvlink * (options.run.ideal ? 1 : server.nvlinkEfficiency)};
}

int roomyTensorParallel(const FabricNode& node, const InferenceOptions& options, int gpus) {
    Engine engine = engineOn(node, options, 1);
    while (engine.weights() > engine.memory() * 0.8 && 2 * engine.tensorParallel <= gpus &&
           options.model.heads % (2 * engine.tensorParallel) == 0) {
        engine.tensorParallel *= 2;
    }
    return engine.tensorParallel;
}

void checkFits(const Engine& engine, const FabricNode& node, const InferenceOptions& options, int gpus) {
    const GpuSpec& gpu = engine.server->gpu;
    if (engine.precision == Precision::Fp8 && gpu.fp8Tflops == 0) {
        fail("the {} has no FP8; use BF16", gpu.name);
    }
    if (engine.kvCapacityTokens() >= 2) {
        return;
    }
    const int roomy = roomyTensorParallel(node, options, gpus);
    fail("{} does not fit in memory: its weights take {}, and {} × {} can give {}; {}", options.model.name,
         formatBytes(Bytes::fromCount(std::round(engine.weights().count() / 1e8) * 1e8)), engine.tensorParallel,
         gpu.name, formatBytes(engine.memory()),
         roomy > engine.tensorParallel ? fmt::format("try a tensor parallelism of {}", roomy)
                                       : "try a smaller model or more GPUs");
}

/// What the fabric gives the ring of a replica that spans islands, with nothing else on it.
void measureRing(PlacedReplica& replica, Carrier& carrier) {
    FlowSet set;
    GroupFlows ring(set, carrier, HUGE_VAL);
    ring.addRing(replica.gpus);
    replica.engine.ringLatency = ring.end(StreamKind::Collective).latency;
    for (const Usage& usage : set.flows.front().usages) {
        replica.engine.ringRate =
            std::min(replica.engine.ringRate,
                     Bandwidth::fromGBps(carrier.resources().capacities()[usage.resource] / usage.share / 1e9));
    }
}

} // namespace

double PlacedReplica::healthIn(const Fabric& fabric) const {
    return fabric
        .nodes[std::ranges::min(gpus, {}, [&](const Team::Member& gpu) { return fabric.nodes[gpu.server].health; })
                   .server]
        .health;
}

std::vector<PlacedReplica> placeReplicas(const Fabric& fabric, const InferenceOptions& options) {
    const std::vector<NodeIndex> servers = fabric.gpuServers();
    if (servers.empty()) {
        fail("inference needs a working GPU server, and this design has none");
    }
    const Team team(fabric, servers);
    const FabricNode& largest =
        fabric.nodes[std::ranges::max(servers, {}, [&](NodeIndex server) { return fabric.nodes[server].gpus(); })];
    const int size = options.tensorParallel.value_or(roomyTensorParallel(largest, options, team.ranks()));
    if (size < 1 || options.model.heads % size != 0) {
        fail("tensor parallelism must divide the {} attention heads of {}, and {} does not", options.model.heads,
             options.model.name, size);
    }
    std::vector<PlacedReplica> placed;
    for (int first = 0; first + size <= team.ranks();) {
        const std::span gpus = std::span(team.members).subspan(first, size);
        const bool fits = gpus.front().server == gpus.back().server || (size > largest.gpus() && gpus.front().gpu == 0);
        if (fits) {
            placed.push_back({{gpus.begin(), gpus.end()}, engineOn(fabric.nodes[gpus.front().server], options, size)});
        }
        first += fits ? size : 1;
    }
    if (placed.empty()) {
        fail("a tensor parallelism of {} does not fit on this design's {}", size, counted(team.ranks(), "working GPU"));
    }
    const int wanted = options.replicas.value_or(placed.size());
    if (wanted < 1 || wanted > std::ssize(placed)) {
        fail("this design holds 1 to {} of {}, not {}", counted(placed.size(), "replica"), counted(size, "GPU"),
             wanted);
    }
    placed.resize(wanted);
    std::optional<Carrier> carrier;
    for (PlacedReplica& replica : placed) {
        checkFits(replica.engine, fabric.nodes[replica.server()], options, team.ranks());
        replica.engine.health = replica.healthIn(fabric);
        if (replica.gpus.front().island != replica.gpus.back().island) {
            measureRing(replica, carrier ? *carrier : carrier.emplace(fabric, options.run, 0, std::stop_token()));
        }
    }
    return placed;
}

} // namespace railyard
