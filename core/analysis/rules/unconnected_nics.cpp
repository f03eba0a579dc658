// Servers on the GPU network that have a NIC with no link, or with fewer than the same NIC has in their like.
#include "core/analysis/rules/nic_gaps.h"
#include "core/model/ports.h"

#include <fmt/format.h>

namespace railyard {
namespace {

/// A chip of a torus or mesh needs a link to each neighbour, and no more.
std::vector<Problem> findGapsInGrid(const Network& network, const Grid& grid) {
    std::vector<NodeIndex> chips = network.servers;
    std::erase_if(
        chips, [&](NodeIndex chip) { return std::ssize(network.neighbours(chip)) >= grid.linksAt(grid.place[chip]); });
    if (chips.empty()) {
        return {};
    }
    return {{.title = fmt::format("{} a link to a neighbour", counted(chips.size(), "chip lacks", "chips lack")),
             .consequence = fmt::format("Traffic along that side of the {} must go round.", grid.title()),
             .devices = chips}};
}

std::vector<Fix> connectGaps(const Fabric& fabric, const Network& network, const std::vector<NicGap>& gaps) {
    struct NewLink {
        DeviceId server;
        int slot;
        int ports;
        DeviceId leaf;
    };
    std::vector<NewLink> links;
    for (const NicGap& gap : gaps) {
        std::vector<NodeIndex> taken;
        const std::vector<std::vector<Arc>> arcs = arcsBySlot(fabric, network, gap.server);
        for (const Arc arc : arcs[gap.slot]) {
            taken.push_back(fabric.to(arc));
        }
        while (std::ssize(taken) < gap.ports) {
            if (taken.emplace_back(leafOnRail(network, gap.server, gap.slot, taken)) < 0) {
                return {};
            }
            links.push_back({fabric.nodes[gap.server].id, gap.slot, gap.ports, fabric.nodes[taken.back()].id});
        }
    }
    return {{links.size() == 1 ? "Add the link" : "Add " + counted(links.size(), "link"), [links](Draft& draft) {
                 Cabler cabler(draft);
                 for (const NewLink& link : links) {
                     connectFreePort(draft, cabler, {link.server, link.slot, link.ports}, link.leaf);
                 }
             }}};
}

} // namespace

std::vector<Problem> findUnconnectedNics(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    if (network.structure.grid()) {
        return findGapsInGrid(network, *network.structure.grid());
    }
    std::vector<NicGap> gaps = findNicGaps(fabric, network);
    std::set<std::pair<int, int>> explained;
    for (const MissingLeaf& leaf : findLeavesThatAreMissing(fabric, network, gaps)) {
        for (const int slot : leaf.slots) {
            explained.emplace(leaf.unit, slot);
        }
    }
    std::erase_if(gaps, [&](const NicGap& gap) {
        return explained.contains({input.network.structure.unit[gap.server], gap.slot});
    });
    std::set<NodeIndex> servers;
    for (const NicGap& gap : gaps) {
        servers.insert(gap.server);
    }
    if (gaps.empty()) {
        return {};
    }
    const NicGap& first = gaps.front();
    return {{.title = fmt::format("{} a link", counted(gaps.size(), "NIC lacks", "NICs lack")),
             .consequence = fmt::format("{} {} is not {}connected, so its GPU must borrow another NIC. A ring runs at "
                                        "the pace of its weakest server.",
                                        fabric.nameOf(first.server),
                                        fittingsOf(*fabric.design, fabric.nodes[first.server].id)[first.slot].port,
                                        first.ports > 1 ? "fully " : ""),
             .devices = {servers.begin(), servers.end()},
             .fixes = connectGaps(fabric, network, gaps)}};
}

} // namespace railyard
