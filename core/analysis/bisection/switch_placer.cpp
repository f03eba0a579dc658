#include "core/analysis/bisection/switch_placer.h"

namespace railyard {

SwitchPlacer::SwitchPlacer(const CutGraph& graph) : graph_(&graph), flow_(graph.size() - graph.serverVertices + 2) {
    const int switches = graph.size() - graph.serverVertices;
    for (int i = 0; i < switches; ++i) {
        terminalPipes_.push_back({flow_.addPipe(switches, i, 0, 0), flow_.addPipe(i, switches + 1, 0, 0)});
        for (const CutGraph::Edge& edge : graph.vertices[graph.serverVertices + i].edges) {
            if (const int other = edge.to - graph.serverVertices; other > i) {
                flow_.addPipe(i, other, edge.capacity, edge.capacity);
            }
        }
    }
}

void SwitchPlacer::place(Sides& sides) {
    const int first = graph_->serverVertices;
    const int switches = graph_->size() - first;
    for (int i = 0; i < switches; ++i) {
        std::array<Capacity, 2> pull{};
        for (const CutGraph::Edge& edge : graph_->vertices[first + i].edges) {
            pull[sides[edge.to]] += graph_->isServer(edge.to) ? edge.capacity : 0;
        }
        for (const int side : {0, 1}) {
            flow_.setForwardCapacity(terminalPipes_[i][side], pull[side]);
        }
    }
    flow_.solve(switches, switches + 1);
    for (int i = 0; i < switches; ++i) {
        sides[first + i] = flow_.isOnSourceSide(i) ? 0 : 1;
    }
}

} // namespace railyard
