// Maximum flow and minimum cut, on a graph whose capacities can change between runs.
#pragma once

#include "core/base/quantities.h"

#include <cmath>
#include <cstdint>
#include <memory>

namespace railyard {

/// In whole Mb/s, so that sums of cuts compare exactly.
using Capacity = std::int64_t;

inline Bandwidth toBandwidth(Capacity capacity) {
    return Bandwidth::fromGbps(static_cast<double>(capacity) / 1000);
}

inline Capacity toCapacity(Bandwidth rate) {
    return std::llround(rate.gbps() * 1000);
}

class MaxFlow {
public:
    explicit MaxFlow(int vertices);
    ~MaxFlow();
    MaxFlow(const MaxFlow&) = delete;
    MaxFlow& operator=(const MaxFlow&) = delete;

    /// Returns the pipe's index, counted from 0.
    int addPipe(int from, int to, Capacity forward, Capacity backward);
    void setForwardCapacity(int pipe, Capacity capacity);
    Capacity solve(int source, int sink);
    /// In the minimum cut of the last run.
    bool isOnSourceSide(int vertex) const;

private:
    struct Graph;
    std::unique_ptr<Graph> graph_;
};

} // namespace railyard
