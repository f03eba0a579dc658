#include "core/workloads/inference/engine.h"

#include <algorithm>

namespace railyard {
namespace {

constexpr double bf16Bytes = 2;

double bytesPerValue(Precision precision) {
    return precision == Precision::Fp8 ? 1 : bf16Bytes;
}

/// Summed over the replica's GPUs. A KV head cannot be split, so past their number each is held more than once.
double kvBytesPerToken(const Engine& engine) {
    return engine.model->kvValuesPerToken() * bytesPerValue(engine.precision) *
           std::max(1.0, 1.0 * engine.tensorParallel / engine.model->kvHeads);
}

} // namespace

Bytes Engine::weights() const {
    // The embedding tables stay in BF16.
    return Bytes::fromCount(model->layerParameters() * bytesPerValue(precision) +
                            2 * model->embeddingParameters() * bf16Bytes);
}

Bytes Engine::memory() const {
    return server->gpu.memory * constants.memoryShare * tensorParallel;
}

double Engine::kvCapacityTokens() const {
    return (memory() - weights()).count() / kvBytesPerToken(*this);
}

Duration Engine::iterationTime(const Batch& batch) const {
    const GpuSpec& gpu = server->gpu;
    const double bf16Flops = gpu.bf16Tflops * 1e12 * constants.computeEfficiency * tensorParallel;
    const double flops = precision == Precision::Fp8
                             ? gpu.fp8Tflops * 1e12 * constants.fp8ComputeEfficiency * tensorParallel
                             : bf16Flops;
    const double memoryRate = gpu.memoryBandwidth.bytesPerSecond() * constants.memoryEfficiency * tensorParallel;

    // The matrices are read once for the whole batch; of the input embeddings only a few rows are.
    const double weightsRead = weights().count() - model->embeddingParameters() * bf16Bytes;
    const double multiplying = 2 * model->layerParameters() * batch.tokens / flops +
                               2 * model->embeddingParameters() * batch.sequences / bf16Flops;
    double seconds = std::max(weightsRead / memoryRate, multiplying);
    seconds += batch.cachedTokensRead * kvBytesPerToken(*this) / memoryRate;
    seconds += 4.0 * model->layers * model->heads * model->headSize * batch.promptPairs / bf16Flops;
    if (tensorParallel > 1) {
        const double onEachHop = 2.0 * (tensorParallel - 1) / tensorParallel * batch.tokens * model->hidden * bf16Bytes;
        const double nvlink = server->nvlink.bytesPerSecond() * nvlinkEfficiency;
        seconds += 2 * model->layers * (constants.perAllReduce.seconds() + onEachHop / nvlink);
    }
    return (Duration::fromSeconds(seconds) + constants.perLayer * model->layers +
            constants.perSequence * batch.sequences) /
           health;
}

ServingEngine idealised(const ServingEngine& constants) {
    ServingEngine ideal = constants;
    ideal.computeEfficiency = ideal.fp8ComputeEfficiency = ideal.memoryEfficiency = 1;
    ideal.perLayer = ideal.perSequence = ideal.perAllReduce = ideal.perRequest = ideal.perHop = Duration();
    return ideal;
}

} // namespace railyard
