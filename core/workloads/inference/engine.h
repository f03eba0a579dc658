// What one replica can hold and how long its iterations take: a roofline over its GPUs, plus its all-reduces.
#pragma once

#include "core/catalog/catalog.h"

namespace railyard {

/// Of both the weights and the KV cache.
enum class Precision { Bf16, Fp8 };
constexpr Spelling<Precision, 2> precisions{"precision", {"bf16", "fp8"}};

/// The work of one iteration.
struct Batch {
    int sequences = 0;
    int tokens = 0;
    double cachedTokensRead = 0; ///< By the sequences that decode.
    double promptPairs = 0;      ///< Pairs of a new prompt token and a token before it.
};

struct Engine {
    const LanguageModel* model = nullptr;
    const ServerSpec* server = nullptr;
    ServingEngine constants;
    Precision precision = Precision::Bf16;
    int tensorParallel = 1;
    double health = 1;
    double nvlinkEfficiency = 1;

    Bytes weights() const;
    /// The GPUs' memory that the engine may use.
    Bytes memory() const;
    /// Negative where the weights do not fit.
    double kvCapacityTokens() const;
    Duration iterationTime(const Batch& batch) const;
};

/// The same limits on a batch, with the GPUs at their peak rates and no fixed costs.
ServingEngine idealised(const ServingEngine& constants);

} // namespace railyard
