// Servers that have lost some of their bandwidth into the GPU network to a failed or slow part.
#include "core/analysis/rules/wiring_facts.h"
#include "core/model/device_edits.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findWeakServers(const RuleInput& input) {
    const Fabric& fabric = input.fabric;
    const auto sum = [&](NodeIndex server, Bandwidth FabricLink::*rate) {
        Bandwidth total;
        for (const Neighbour& neighbour : input.network.neighbours(server)) {
            total += fabric.links[linkOf(neighbour.arc)].*rate;
        }
        return total;
    };
    const auto shareOf = [&](NodeIndex server) {
        return sum(server, &FabricLink::capacity) / sum(server, &FabricLink::speed);
    };
    std::vector<NodeIndex> weak;
    // One with nothing left has failed, or is another rule's to report.
    std::ranges::copy_if(input.network.servers, std::back_inserter(weak),
                         [&](NodeIndex server) { return shareOf(server) > 0 && shareOf(server) < 1 - 1e-9; });
    if (weak.empty()) {
        return {};
    }
    const NodeIndex weakest = std::ranges::min(weak, {}, shareOf);
    return {{.title = fmt::format("{} a link that is down or slow", counted(weak.size(), "server has", "servers have")),
             .consequence = fmt::format("{} can send {} of its {}. A ring runs at the pace of its weakest server.",
                                        fabric.nameOf(weakest), formatBandwidth(sum(weakest, &FabricLink::capacity)),
                                        formatBandwidth(sum(weakest, &FabricLink::speed))),
             .devices = weak,
             .remedy = [servers = idsOf(fabric, weak)](Draft& draft) {
                 for (const DeviceId server : servers) {
                     const std::span<const LinkId> links = draft.design().linksOf(server);
                     for (const LinkId id : std::vector(links.begin(), links.end())) {
                         setHealth(draft, id, 1);
                         setHealth(draft, draft.design().link(id).endOpposite(server).device, 1);
                     }
                     setHealth(draft, server, 1);
                 }
             }}};
}

} // namespace railyard
