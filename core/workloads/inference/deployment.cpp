#include "core/workloads/inference/deployment.h"

#include "core/base/error.h"

namespace railyard {
namespace {

Engine engineOn(const FabricNode& node, const InferenceOptions& options, int tensorParallel) {
    const ServingEngine& constants = builtInCatalog().calibration.serving;
    const ServerSpec& server = node.part->server();
    return {.model = &options.model,
            .server = &server,
            .constants = options.run.ideal ? idealised(constants) : constants,
            .precision = options.precision,
            .tensorParallel = tensorParallel,
            .health = node.health,
            .nvlinkEfficiency = options.run.ideal ? 1 : server.nvlinkEfficiency};
}

int roomyTensorParallel(const FabricNode& node, const InferenceOptions& options) {
    Engine engine = engineOn(node, options, 1);
    while (engine.weights() > engine.memory() * 0.8 && 2 * engine.tensorParallel <= node.gpus()) {
        engine.tensorParallel *= 2;
    }
    return engine.tensorParallel;
}

void checkFits(const Engine& engine, const FabricNode& node, const InferenceOptions& options) {
    const GpuSpec& gpu = engine.server->gpu;
    if (engine.precision == Precision::Fp8 && gpu.fp8Tflops == 0) {
        fail("the {} has no FP8; use BF16", gpu.name);
    }
    if (engine.kvCapacityTokens() >= 2) {
        return;
    }
    const int roomy = roomyTensorParallel(node, options);
    fail("{} does not fit in memory: its weights take {}, and {} × {} can give {}; {}", options.model.name,
         formatBytes(Bytes::fromCount(std::round(engine.weights().count() / 1e8) * 1e8)), engine.tensorParallel,
         gpu.name, formatBytes(engine.memory()),
         roomy > engine.tensorParallel ? fmt::format("try a tensor parallelism of {}", roomy)
                                       : "try a smaller model or larger servers");
}

} // namespace

std::vector<PlacedReplica> placeReplicas(const Fabric& fabric, const InferenceOptions& options) {
    const std::vector<NodeIndex> servers = fabric.gpuServers();
    if (servers.empty()) {
        fail("inference needs a working GPU server, and this design has none");
    }
    const FabricNode& largest =
        fabric.nodes[std::ranges::max(servers, {}, [&](NodeIndex server) { return fabric.nodes[server].gpus(); })];
    const int size = options.tensorParallel.value_or(roomyTensorParallel(largest, options));
    if (size < 1 || options.model.heads % size != 0) {
        fail("tensor parallelism must divide the {} attention heads of {}, and {} does not", options.model.heads,
             options.model.name, size);
    }
    if (size > largest.gpus()) {
        fail("a tensor parallelism of {} does not fit in a server, which has at most {}", size,
             counted(largest.gpus(), "GPU"));
    }
    std::vector<PlacedReplica> placed;
    for (const NodeIndex server : servers) {
        for (int gpu = 0; gpu + size <= fabric.nodes[server].gpus(); gpu += size) {
            placed.push_back({server, gpu, engineOn(fabric.nodes[server], options, size)});
        }
    }
    const int wanted = options.replicas.value_or(placed.size());
    if (wanted < 1 || wanted > std::ssize(placed)) {
        fail("this design holds 1 to {} of {}, not {}", counted(placed.size(), "replica"), counted(size, "GPU"),
             wanted);
    }
    placed.resize(wanted);
    for (const PlacedReplica& replica : placed) {
        checkFits(replica.engine, fabric.nodes[replica.server], options);
    }
    return placed;
}

} // namespace railyard
