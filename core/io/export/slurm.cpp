// Slurm's topology.conf: a hierarchy for the scheduler, in which the leaves of a unit are one switch.
#include "core/base/error.h"
#include "core/io/export/host_names.h"
#include "core/io/export/writers.h"

#include <fmt/ranges.h>

namespace railyard {
namespace {

struct Numbered {
    std::string stem;
    std::string digits;
};

Numbered split(const std::string& name) {
    const std::size_t first = name.find_last_not_of("0123456789") + 1;
    return name.size() - first > 9 ? Numbered{name} : Numbered{name.substr(0, first), name.substr(first)};
}

bool follows(const Numbered& next, const Numbered& last) {
    return next.stem == last.stem && !last.digits.empty() &&
           next.digits == fmt::format("{:0{}}", std::stoi(last.digits) + 1, last.digits.size());
}

/// "gpu[01-08],login".
std::string hostListOf(std::vector<std::string> names) {
    std::ranges::sort(names, naturalLess);
    std::vector<std::string> runs;
    for (std::size_t first = 0, last = 0; first < names.size(); first = ++last) {
        while (last + 1 < names.size() && follows(split(names[last + 1]), split(names[last]))) {
            ++last;
        }
        const Numbered from = split(names[first]);
        runs.push_back(first == last ? names[first]
                                     : fmt::format("{}[{}-{}]", from.stem, from.digits, split(names[last]).digits));
    }
    return fmt::format("{}", fmt::join(runs, ","));
}

void writeHeading(std::ostream& out, const Fabric& fabric, const std::vector<std::string>& names, const char* plugin) {
    out << "# For TopologyPlugin=topology/" << plugin << "\n";
    for (NodeIndex node = 0; node < std::ssize(names); ++node) {
        if (fabric.nodes[node].gpus() > 0 && names[node] != fabric.nameOf(node)) {
            out << fmt::format("# {} is '{}' in the design\n", names[node], fabric.nameOf(node));
        }
    }
}

/// The blocks of a design whose NVLink domains span servers; of any other, none.
struct SlurmBlocks {
    std::vector<std::pair<std::string, std::vector<std::string>>> hosts; ///< Each block's name, and its servers.
    std::size_t size = 0;                                                ///< The servers of the largest domain.
    std::vector<std::string> notes;
};

SlurmBlocks blocksOf(const Fabric& fabric, const std::vector<std::string>& names) {
    std::map<int, std::vector<std::string>> byDomain;
    for (NodeIndex node = 0; node < std::ssize(names); ++node) {
        if (fabric.nodes[node].gpus() > 0) {
            byDomain[fabric.design->device(fabric.nodes[node].id).domain].push_back(names[node]);
        }
    }
    const auto lone = byDomain.extract(0);
    SlurmBlocks blocks;
    for (const auto& [domain, hosts] : byDomain) {
        blocks.hosts.emplace_back(fmt::format("block{}", domain), hosts);
        blocks.size = std::max(blocks.size, hosts.size());
    }
    if (!lone.empty() && !byDomain.empty()) {
        blocks.hosts.emplace_back("others", lone.mapped());
        blocks.notes.push_back(
            fmt::format("The block 'others' holds the {} in no NVLink domain, since Slurm runs no job "
                        "on a server outside every block.",
                        counted(lone.mapped().size(), "server")));
    }
    std::vector<std::string> shorter;
    for (const auto& [name, hosts] : blocks.hosts) {
        if (hosts.size() < blocks.size) {
            shorter.push_back(fmt::format("{} has {}", name, hosts.size()));
        }
    }
    if (!shorter.empty()) {
        blocks.notes.push_back(
            fmt::format("A full block has {}, but {}. Slurm 25.05 and later accept a short block; 24.11 "
                        "stops with a fatal error, so give it the format slurm-tree.",
                        counted(blocks.size, "server"), listed(shorter)));
    }
    return blocks;
}

} // namespace

void writeSlurmTree(std::ostream& out, const Fabric& fabric) {
    const std::vector<Unit>& units = fabric.gpuNetwork().structure.units;
    const std::vector<std::string> names = hostNamesOf(fabric);
    const std::vector<int>& planes = fabric.gpuNetwork().structure.plane;
    writeHeading(out, fabric, names, "tree");
    std::map<int, std::map<int, std::vector<std::string>>> byPlaneAndPod;
    for (int index = 0; index < std::ssize(units); ++index) {
        const Unit& unit = units[index];
        std::vector<std::string> hosts;
        for (const NodeIndex server : unit.servers) {
            if (fabric.nodes[server].gpus() > 0) {
                hosts.push_back(names[server]);
            }
        }
        if (!hosts.empty() && unit.leaves.empty()) {
            out << "# On no switch: " << hostListOf(hosts) << "\n";
        } else if (!hosts.empty()) {
            out << fmt::format("SwitchName=unit{} Nodes={}\n", index + 1, hostListOf(hosts));
            const NodeIndex leaf = std::ranges::min(unit.leaves, {}, [&](NodeIndex own) { return planes[own]; });
            byPlaneAndPod[planes[leaf]][unit.pod].push_back(fmt::format("unit{}", index + 1));
        }
    }
    if (byPlaneAndPod.empty()) {
        fail("Slurm's tree needs GPU servers under switches, and the design has none");
    }
    // A level with one child tells the scheduler nothing.
    const auto join = [&](const std::vector<std::string>& children, const char* level, int& count) {
        if (children.size() == 1) {
            return children.front();
        }
        std::string name = fmt::format("{}{}", level, ++count);
        out << fmt::format("SwitchName={} Switches={}\n", name, hostListOf(children));
        return name;
    };
    int pods = 0;
    int cores = 0;
    for (const auto& [plane, byPod] : byPlaneAndPod) {
        std::vector<std::string> children;
        for (const auto& [pod, own] : byPod) {
            children.push_back(join(own, "pod", pods));
        }
        join(children, "core", cores);
    }
}

void writeSlurm(std::ostream& out, const Fabric& fabric) {
    const std::vector<std::string> names = hostNamesOf(fabric);
    const SlurmBlocks blocks = blocksOf(fabric, names);
    if (blocks.hosts.empty()) {
        writeSlurmTree(out, fabric);
        return;
    }
    writeHeading(out, fabric, names, "block");
    for (const std::string& note : blocks.notes) {
        out << "# " << note << "\n";
    }
    for (const auto& [name, hosts] : blocks.hosts) {
        out << fmt::format("BlockName={} Nodes={}\n", name, hostListOf(hosts));
    }
    out << fmt::format("BlockSizes={}\n", blocks.size);
}

std::vector<std::string> notesOnSlurm(const Fabric& fabric, const WriterOptions& options) {
    const SlurmBlocks blocks = blocksOf(fabric, hostNamesOf(fabric));
    return blocks.hosts.empty() ? notesOnSlurmTree(fabric, options) : blocks.notes;
}

std::vector<std::string> notesOnSlurmTree(const Fabric& fabric, const WriterOptions& /*options*/) {
    std::vector<NodeIndex> absent;
    for (const Unit& unit : fabric.gpuNetwork().structure.units) {
        std::ranges::copy_if(unit.servers, std::back_inserter(absent),
                             [&](NodeIndex server) { return unit.leaves.empty() && fabric.nodes[server].gpus() > 0; });
    }
    if (absent.empty()) {
        return {};
    }
    return {fmt::format("The tree leaves out the {} on no switch: {}.", counted(absent.size(), "server"),
                        listed(fabric.namesOf(absent)))};
}

} // namespace railyard
