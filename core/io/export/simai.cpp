// SimAI's topology file. Its nodes are numbers: the GPUs, then an NVSwitch for each server, then the switches.
#include "core/base/error.h"
#include "core/io/export/writers.h"

#include <boost/pending/disjoint_sets.hpp>
#include <fmt/ranges.h>

#include <numeric>
#include <set>

namespace railyard {
namespace {

/// SimAI has timings for these alone, and tells by the name.
std::string gpuTypeOf(const GpuSpec& gpu) {
    for (const char* known : {"A100", "A800", "H100", "H800"}) {
        if (gpu.name.find(known) != std::string::npos) {
            return known;
        }
    }
    return gpu.generation == "ampere" ? "A100" : "H100";
}

std::vector<NodeIndex> uniformServersOf(const Fabric& fabric) {
    std::vector<NodeIndex> servers;
    for (const NodeIndex node : fabric.gpuNetwork().servers) {
        const FabricNode& own = fabric.nodes[node];
        if (own.gpus() == 0) {
            continue;
        }
        servers.push_back(node);
        if (own.gpus() != fabric.nodes[servers.front()].gpus()) {
            fail("SimAI's servers are all alike, and {} has another number of GPUs than {}", fabric.nameOf(node),
                 fabric.nameOf(servers.front()));
        }
        if (own.part->server().scaleUp != ScaleUp::Switched || fabric.design->device(own.id).domain != 0) {
            fail("SimAI gives each server one NVSwitch of its own, and {} is not built so", fabric.nameOf(node));
        }
    }
    if (servers.empty()) {
        fail("SimAI needs GPU servers, and the design has none");
    }
    return servers;
}

/// The GPU network in SimAI's numbers.
struct SimAiGraph {
    /// SimAI keeps one interface for each pair of nodes, so the cables of a pair are one line at their summed rate.
    struct Line {
        int a = 0;
        int z = 0;
        double gbps = 0;
        int cables = 0;
    };

    explicit SimAiGraph(const Fabric& fabric)
        : servers(uniformServersOf(fabric)), spec(fabric.nodes[servers.front()].part->server()), each(spec.gpus()),
          gpus(each * static_cast<int>(servers.size())), nodes(gpus + static_cast<int>(servers.size())) {
        std::vector<int> firstId(fabric.nodes.size(), -1);
        for (int index = 0; index < std::ssize(servers); ++index) {
            firstId[servers[index]] = index * each;
        }
        for (const NodeIndex node : fabric.gpuNetwork().switches) {
            firstId[node] = nodes++;
        }
        const auto idOf = [&](Arc arc) {
            const FabricNode& node = fabric.nodes[fabric.from(arc)];
            return firstId[fabric.from(arc)] + (node.isServer() ? node.part->server().gpuNear(fabric.slotOf(arc)) : 0);
        };
        std::map<std::pair<int, int>, std::size_t> lineOfPair;
        for (const LinkIndex link : fabric.gpuNetwork().links) {
            const auto [from, to] = fabric.links[link].ends;
            if (firstId[from] < 0 || firstId[to] < 0 || from == to) {
                continue;
            }
            const int a = idOf(2 * link);
            const int z = idOf(2 * link + 1);
            const auto [place, isNew] = lineOfPair.try_emplace(std::minmax(a, z), lines.size());
            Line& line = isNew ? lines.emplace_back(Line{a, z}) : lines[place->second];
            line.gbps += fabric.links[link].speed.gbps();
            ++line.cables;
        }
    }

    std::string nameOfGpu(const Fabric& fabric, int gpu) const {
        return fmt::format("GPU {} of {}", gpu % each, fabric.nameOf(servers[gpu / each]));
    }

    std::vector<NodeIndex> servers;
    const ServerSpec& spec; ///< The first server's.
    int each;
    int gpus;
    int nodes;
    std::vector<Line> lines;
};

/// SimAI needs ECN thresholds for the rate of each port of a switch.
void noteRates(const SimAiGraph& graph, std::vector<std::string>& notes) {
    std::set<double> rates;
    int bundles = 0;
    for (const SimAiGraph::Line& line : graph.lines) {
        bundles += line.cables > 1 ? 1 : 0;
        if (std::max(line.a, line.z) >= graph.gpus) {
            rates.insert(line.gbps);
        }
    }
    if (bundles > 0) {
        notes.push_back(
            fmt::format("SimAI keeps one link for each pair of nodes, so parallel cables are written as one "
                        "link at their summed rate ({}). Flows do not collide within such a link.",
                        counted(bundles, "bundle")));
    }
    for (const double configured : {25, 50, 100, 200, 400, 1600}) {
        rates.erase(configured);
    }
    if (rates.empty()) {
        return;
    }
    std::string note =
        "SimAI's default configuration has no ECN thresholds for some of these rates. Add these lines to "
        "SimAI.conf, which repeat its thresholds for 400G:";
    for (const auto& [key, value] : {std::pair("KMAX_MAP", "3200"), {"KMIN_MAP", "800"}, {"PMAX_MAP", "0.2"}}) {
        note += fmt::format("\n{} {}", key, rates.size());
        for (const double gbps : rates) {
            note += fmt::format(" {:.0f} {}", gbps * 1e9, value);
        }
    }
    notes.push_back(note);
}

/// SimAI routes through switches, and never through a GPU.
void noteRoutes(const Fabric& fabric, const SimAiGraph& graph, std::vector<std::string>& notes) {
    boost::disjoint_sets_with_storage<> joined(graph.nodes);
    for (const SimAiGraph::Line& line : graph.lines) {
        if (std::min(line.a, line.z) >= graph.gpus) {
            joined.union_set(line.a, line.z);
        }
    }
    // An island is a set of joined switches, or a cable between two GPUs. GPUs have a route if they share one.
    std::vector<std::set<std::size_t>> islands(graph.gpus);
    std::size_t unusedNumber = graph.nodes;
    for (const SimAiGraph::Line& line : graph.lines) {
        const auto [low, high] = std::minmax(line.a, line.z);
        if (high < graph.gpus) {
            islands[low].insert(unusedNumber);
            islands[high].insert(unusedNumber++);
        } else if (low < graph.gpus) {
            islands[low].insert(joined.find_set(high));
        }
    }
    std::map<std::set<std::size_t>, std::vector<int>> alike;
    for (int gpu = 0; gpu < graph.gpus; ++gpu) {
        alike[islands[gpu]].push_back(gpu);
    }
    if (const auto unlinked = alike.extract(std::set<std::size_t>()); unlinked && graph.servers.size() > 1) {
        notes.push_back(fmt::format("SimAI never routes through a GPU, so a GPU that has no link of its own reaches no "
                                    "other server there: {} of {}, such as {}.",
                                    formatNumber(unlinked.mapped().size()), counted(graph.gpus, "GPU"),
                                    graph.nameOfGpu(fabric, unlinked.mapped().front())));
    }
    for (const auto& [near, from] : alike) {
        for (const auto& [far, to] : alike) {
            if (from.front() / graph.each != to.back() / graph.each &&
                std::ranges::find_first_of(near, far) == near.end()) {
                notes.push_back(fmt::format("SimAI never routes through a GPU, so it has no route between GPUs that no "
                                            "switches join, such as {} and {}.",
                                            graph.nameOfGpu(fabric, from.front()), graph.nameOfGpu(fabric, to.back())));
                return;
            }
        }
    }
}

} // namespace

void writeSimAi(std::ostream& out, const Fabric& fabric) {
    const SimAiGraph graph(fabric);
    std::vector<int> switches(graph.nodes - graph.gpus);
    std::iota(switches.begin(), switches.end(), graph.gpus);
    out << fmt::format("{} {} {} {} {} {}\n{}\n", graph.nodes, graph.each, graph.servers.size(),
                       fabric.gpuNetwork().switches.size(), graph.gpus + graph.lines.size(), gpuTypeOf(graph.spec.gpu),
                       fmt::join(switches, " "));
    for (int gpu = 0; gpu < graph.gpus; ++gpu) {
        const ServerSpec& spec = fabric.nodes[graph.servers[gpu / graph.each]].part->server();
        out << fmt::format("{} {} {:.0f}Gbps 0.000025ms 0\n", gpu, graph.gpus + gpu / graph.each,
                           std::max(1.0, spec.nvlink.gbps() * spec.nvlinkEfficiency));
    }
    for (const SimAiGraph::Line& line : graph.lines) {
        out << fmt::format("{} {} {}Gbps 0.0005ms 0\n", line.a, line.z, line.gbps);
    }
}

std::vector<std::string> notesOnSimAi(const Fabric& fabric, const WriterOptions& /*options*/) {
    const SimAiGraph graph(fabric);
    std::vector<std::string> notes;
    const std::string type = gpuTypeOf(graph.spec.gpu);
    for (const NodeIndex server : graph.servers) {
        if (const std::string& name = fabric.nodes[server].part->server().gpu.name;
            name.find(type) == std::string::npos) {
            notes.push_back(fmt::format(
                "SimAI takes one type of GPU, of the four that it knows, so the {} is written as {}.", name, type));
            break;
        }
    }
    noteRates(graph, notes);
    noteRoutes(fabric, graph, notes);
    return notes;
}

} // namespace railyard
