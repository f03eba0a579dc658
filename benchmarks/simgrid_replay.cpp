// Replays flows in SimGrid, and prints each one's finish time in seconds. speed.py writes its input and sets its model.
//
// Input: the number of links and the bytes a second of each; then for each flow its bytes, its number of links, and
// those. Each flow has a host of its own in a star, whose way to the middle is the flow's path, so there is no routing
// table.
#include <simgrid/s4u.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace s4u = simgrid::s4u;

int main(int argc, char** argv) {
    const s4u::Engine engine(&argc, argv);
    std::ios::sync_with_stdio(false);
    s4u::NetZone* star = s4u::create_star_zone("star");
    std::size_t count = 0;
    std::cin >> count;
    std::vector<const s4u::Link*> links(count);
    for (std::size_t i = 0; i < count; ++i) {
        double capacity = 0;
        std::cin >> capacity;
        links[i] = star->create_link(std::to_string(i), capacity)->seal();
    }
    s4u::Host* sink = star->create_host("sink", 1.0)->seal();
    star->add_route(sink->get_netpoint(), nullptr, nullptr, nullptr, {}, true);
    std::vector<std::pair<s4u::Host*, std::uint64_t>> flows;
    for (std::uint64_t bytes = 0; std::cin >> bytes >> count;) {
        std::vector<s4u::LinkInRoute> path;
        for (std::size_t link = 0; path.size() < count && std::cin >> link;) {
            path.emplace_back(links.at(link));
        }
        flows.emplace_back(star->create_host(std::to_string(flows.size()), 1.0)->seal(), bytes);
        star->add_route(flows.back().first->get_netpoint(), nullptr, nullptr, nullptr, path, false);
    }
    star->seal();

    std::vector<double> finishes(flows.size());
    std::vector<s4u::CommPtr> running(flows.size());
    s4u::Activity::on_completion_cb([](const s4u::Activity& done) {
        *dynamic_cast<const s4u::Comm&>(done).get_data<double>() = s4u::Engine::get_clock();
    });
    for (std::size_t i = 0; i < flows.size(); ++i) {
        running[i] = s4u::Comm::sendto_async(flows[i].first, sink, flows[i].second);
        running[i]->set_data(&finishes[i]);
    }
    engine.run();
    for (const double seconds : finishes) {
        std::printf("%.17g\n", seconds);
    }
    // Taking the platform apart is left out of the time.
    std::_Exit(std::fflush(stdout));
}
