#include "core/workloads/inference/replica.h"

namespace railyard {

bool Replica::canEverServe(const Request& request) const {
    return request.inputTokens + request.outputTokens <=
           std::min<double>(engine_.model->context, engine_.kvCapacityTokens());
}

void Replica::enqueue(int index, const Request& request) {
    waiting_.push_back({index, request.inputTokens, request.outputTokens});
}

void Replica::prefill(Sequence& sequence, Batch& batch) const {
    const int chunk =
        std::min(sequence.input - sequence.prefilled, engine_.constants.tokensPerIteration - batch.tokens);
    ++batch.sequences;
    batch.tokens += chunk;
    batch.promptPairs += chunk * (sequence.prefilled + chunk / 2.0);
    sequence.prefilled += chunk;
}

Duration Replica::beginIteration() {
    Batch batch;
    // At most one prompt is part-done, and it is the last in the list.
    for (Sequence& sequence : running_) {
        if (sequence.prefilled < sequence.input) {
            prefill(sequence, batch);
        } else {
            ++batch.sequences;
            ++batch.tokens;
            batch.cachedTokensRead += sequence.input + sequence.produced;
        }
    }
    // A request is admitted with room for its whole reply, so none is ever evicted.
    while (!waiting_.empty() && batch.tokens < engine_.constants.tokensPerIteration &&
           running() < engine_.constants.sequences &&
           (running_.empty() || waiting_.front().input + waiting_.front().output <= kvFree_)) {
        Sequence& admitted = running_.emplace_back(waiting_.front());
        waiting_.pop_front();
        kvFree_ -= admitted.input + admitted.output;
        prefill(admitted, batch);
    }
    return engine_.iterationTime(batch);
}

Tokens Replica::endIteration() {
    Tokens tokens;
    for (Sequence& sequence : running_) {
        if (sequence.prefilled < sequence.input) {
            continue;
        }
        ++tokens.count;
        if (++sequence.produced == 1) {
            tokens.firstOf.push_back(sequence.index);
        }
        if (sequence.produced == sequence.output) {
            tokens.lastOf.push_back(sequence.index);
            kvFree_ += sequence.input + sequence.output;
        }
    }
    if (!tokens.lastOf.empty()) {
        std::erase_if(running_, [](const Sequence& sequence) { return sequence.produced == sequence.output; });
    }
    return tokens;
}

} // namespace railyard
