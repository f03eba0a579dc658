#include "core/analysis/bisection/switch_placer.h"

#if defined(__GNUC__) && !defined(__clang__)
// GCC 12 sees an unset optional inside Boost's edge iterator that is never read.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>

namespace railyard {

/// The switches, between two terminals that stand for the servers of each side.
struct SwitchPlacer::FlowGraph {
    using Traits = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>;
    using Pipe = Traits::edge_descriptor;
    struct Junction {
        boost::default_color_type colour{};
        long distance = 0;
        Pipe predecessor;
    };
    struct Flow {
        Capacity capacity = 0;
        Capacity residual = 0;
        Pipe reverse;
    };

    Pipe join(int from, int to, Capacity forward, Capacity backward) {
        const Pipe there = boost::add_edge(from, to, graph).first;
        const Pipe back = boost::add_edge(to, from, graph).first;
        graph[there] = {forward, 0, back};
        graph[back] = {backward, 0, there};
        return there;
    }

    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, Junction, Flow> graph;
    std::vector<std::array<Pipe, 2>> terminalPipes; ///< For each switch: from the source, and to the sink.
};

SwitchPlacer::SwitchPlacer(const CutGraph& graph) : graph_(&graph), flow_(std::make_unique<FlowGraph>()) {
    const int switches = graph.size() - graph.serverVertices;
    for (int i = 0; i < switches + 2; ++i) {
        boost::add_vertex(flow_->graph);
    }
    for (int i = 0; i < switches; ++i) {
        flow_->terminalPipes.push_back({flow_->join(switches, i, 0, 0), flow_->join(i, switches + 1, 0, 0)});
        for (const CutGraph::Edge& edge : graph.vertices[graph.serverVertices + i].edges) {
            if (const int other = edge.to - graph.serverVertices; other > i) {
                flow_->join(i, other, edge.capacity, edge.capacity);
            }
        }
    }
}

SwitchPlacer::~SwitchPlacer() = default;

void SwitchPlacer::place(Sides& sides) {
    auto& graph = flow_->graph;
    const int first = graph_->serverVertices;
    const int switches = graph_->size() - first;
    for (int i = 0; i < switches; ++i) {
        std::array<Capacity, 2> pull{};
        for (const CutGraph::Edge& edge : graph_->vertices[first + i].edges) {
            pull[sides[edge.to]] += graph_->isServer(edge.to) ? edge.capacity : 0;
        }
        for (const int side : {0, 1}) {
            graph[flow_->terminalPipes[i][side]].capacity = pull[side];
        }
    }
    using Flow = FlowGraph::Flow;
    using Junction = FlowGraph::Junction;
    boost::boykov_kolmogorov_max_flow(graph, get(&Flow::capacity, graph), get(&Flow::residual, graph),
                                      get(&Flow::reverse, graph), get(&Junction::predecessor, graph),
                                      get(&Junction::colour, graph), get(&Junction::distance, graph),
                                      get(boost::vertex_index, graph), switches, switches + 1);
    for (int i = 0; i < switches; ++i) {
        sides[first + i] = graph[i].colour == boost::black_color ? 0 : 1;
    }
}

} // namespace railyard
