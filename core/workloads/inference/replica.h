// Continuous batching as vLLM does it. Every iteration, running requests get a token each, and prompts fill what is
// left of the token budget, first come first served, split where they do not fit.
#pragma once

#include "core/workloads/inference/engine.h"
#include "core/workloads/inference/requests.h"

#include <deque>

namespace railyard {

/// What one iteration sends back. Requests are known by their index.
struct Tokens {
    int count = 0;
    std::vector<int> firstOf;
    std::vector<int> lastOf;
};

class Replica {
public:
    explicit Replica(const Engine& engine) : engine_(engine), kvFree_(engine.kvCapacityTokens()) {}

    /// False for a request that is longer than the model's context or the whole KV cache.
    bool canEverServe(const Request& request) const;
    void enqueue(int index, const Request& request);
    /// Forms the next batch, and returns how long it runs. The replica must have work.
    Duration beginIteration();
    Tokens endIteration();

    int waiting() const { return static_cast<int>(waiting_.size()); }
    int running() const { return static_cast<int>(running_.size()); }
    bool hasWork() const { return !waiting_.empty() || !running_.empty(); }

private:
    struct Sequence {
        int index = 0;
        int input = 0;
        int output = 0;
        int prefilled = 0;
        int produced = 0;
    };

    void prefill(Sequence& sequence, Batch& batch) const;

    Engine engine_;
    double kvFree_;
    std::deque<Sequence> waiting_;
    std::vector<Sequence> running_;
};

} // namespace railyard
