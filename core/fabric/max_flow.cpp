#include "core/fabric/max_flow.h"

#if defined(__GNUC__) && !defined(__clang__)
// GCC 12 sees an unset optional inside Boost's edge iterator that is never read.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>

namespace railyard {

struct MaxFlow::Graph {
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

    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, Junction, Flow> list;
    std::vector<Pipe> pipes;
};

MaxFlow::MaxFlow(int vertices) : graph_(std::make_unique<Graph>()) {
    for (int i = 0; i < vertices; ++i) {
        boost::add_vertex(graph_->list);
    }
}

MaxFlow::~MaxFlow() = default;

int MaxFlow::addPipe(int from, int to, Capacity forward, Capacity backward) {
    const Graph::Pipe there = boost::add_edge(from, to, graph_->list).first;
    const Graph::Pipe back = boost::add_edge(to, from, graph_->list).first;
    graph_->list[there] = {forward, 0, back};
    graph_->list[back] = {backward, 0, there};
    graph_->pipes.push_back(there);
    return static_cast<int>(graph_->pipes.size()) - 1;
}

void MaxFlow::setForwardCapacity(int pipe, Capacity capacity) {
    graph_->list[graph_->pipes[pipe]].capacity = capacity;
}

Capacity MaxFlow::solve(int source, int sink) {
    using Flow = Graph::Flow;
    using Junction = Graph::Junction;
    auto& list = graph_->list;
    return boost::boykov_kolmogorov_max_flow(list, get(&Flow::capacity, list), get(&Flow::residual, list),
                                             get(&Flow::reverse, list), get(&Junction::predecessor, list),
                                             get(&Junction::colour, list), get(&Junction::distance, list),
                                             get(boost::vertex_index, list), source, sink);
}

bool MaxFlow::isOnSourceSide(int vertex) const {
    return graph_->list[vertex].colour == boost::black_color;
}

} // namespace railyard
