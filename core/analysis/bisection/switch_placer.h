// Given the servers' sides, the switches' best sides are a minimum cut, which a maximum flow finds.
#pragma once

#include "core/analysis/bisection/cut_graph.h"

namespace railyard {

class SwitchPlacer {
public:
    explicit SwitchPlacer(const CutGraph& graph);
    ~SwitchPlacer();
    SwitchPlacer(const SwitchPlacer&) = delete;
    SwitchPlacer& operator=(const SwitchPlacer&) = delete;

    /// Reads the servers' sides, and sets those of the switches.
    void place(Sides& sides);

private:
    struct FlowGraph;
    const CutGraph* graph_;
    std::unique_ptr<FlowGraph> flow_;
};

} // namespace railyard
