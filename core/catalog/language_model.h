// The shape of a dense transformer, and the sizes that follow from it.
#pragma once

#include <string>

namespace railyard {

struct LanguageModel {
    std::string id;
    std::string name;
    int layers = 0;
    int hidden = 0;
    int heads = 0;
    int kvHeads = 0;
    int headSize = 0;
    int feedForward = 0; ///< The width of a gated feed-forward block, which has three matrices.
    int vocabulary = 0;
    int context = 0; ///< The most tokens that one request may hold.

    /// The matrices of all layers, which every token passes through.
    double layerParameters() const {
        return 1.0 * layers * hidden * (2.0 * headSize * (heads + kvHeads) + 3.0 * feedForward);
    }
    /// One of the two embedding tables.
    double embeddingParameters() const { return 1.0 * vocabulary * hidden; }
    double parameters() const { return layerParameters() + 2 * embeddingParameters(); }
    double kvValuesPerToken() const { return 2.0 * layers * kvHeads * headSize; }
};

} // namespace railyard
