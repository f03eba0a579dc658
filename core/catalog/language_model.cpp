#include "core/catalog/language_model.h"

namespace railyard {
namespace {

double attentionParameters(const LanguageModel& model) {
    const double hidden = model.hidden;
    if (!model.latent) {
        return 2 * hidden * model.headSize * (model.heads + model.kvHeads);
    }
    const LatentAttention& own = *model.latent;
    const double queries = 1.0 * model.heads * (own.plainSize + own.rotarySize);
    return (own.queryRank > 0 ? own.queryRank * (hidden + queries) : hidden * queries) +
           hidden * (own.cacheRank + own.rotarySize) +
           1.0 * own.cacheRank * model.heads * (own.plainSize + own.valueSize) + hidden * model.heads * own.valueSize;
}

double blockParameters(const LanguageModel& model, int width) {
    return (model.isGated ? 3.0 : 2.0) * model.hidden * width;
}

} // namespace

double LanguageModel::sharedParameters() const {
    const double router = 1.0 * hidden * experts.count;
    return layers * attentionParameters(*this) + (layers - expertLayers()) * blockParameters(*this, feedForward) +
           expertLayers() * (blockParameters(*this, experts.sharedWidth) + router);
}

double LanguageModel::expertParameters() const {
    return blockParameters(*this, experts.width) * expertLayers() * experts.count;
}

double LanguageModel::activeParameters() const {
    return sharedParameters() + blockParameters(*this, experts.width) * expertLayers() * experts.perToken;
}

double LanguageModel::kvValuesPerToken() const {
    return layers * (latent ? 1.0 * (latent->cacheRank + latent->rotarySize) : 2.0 * kvHeads * headSize);
}

double LanguageModel::attentionFlops() const {
    return 2.0 * layers * heads * (latent ? latent->plainSize + latent->rotarySize + latent->valueSize : 2 * headSize);
}

} // namespace railyard
