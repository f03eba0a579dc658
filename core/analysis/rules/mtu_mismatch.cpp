// Servers whose MTU differs from that of most, and other devices that cannot pass such packets. More is harmless there.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/model/device_edits.h"
#include "core/model/ports.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findMtuMismatches(const RuleInput& input) {
    const Fabric& fabric = input.fabric;
    const Network& network = input.network;
    const auto mtuAt = [&](NodeIndex node) {
        return mtuOf(fabric.design->device(fabric.nodes[node].id), fabric.links[network.links.front()].protocol);
    };
    // Management traffic is small, whatever the MTU.
    if (network.servers.empty() || network.role == NetworkRole::Management) {
        return {};
    }
    std::map<int, int> votes;
    for (const NodeIndex server : network.servers) {
        ++votes[mtuAt(server)];
    }
    const int usual = commonest(votes);
    std::vector<NodeIndex> odd;
    for (const auto* nodes : {&network.servers, &network.switches, &network.gateways, &network.outside}) {
        std::ranges::copy_if(*nodes, std::back_inserter(odd), [&](NodeIndex node) {
            return fabric.nodes[node].isServer() ? mtuAt(node) != usual : mtuAt(node) < usual;
        });
    }
    if (odd.empty()) {
        return {};
    }
    return {{.title = fmt::format("{} another MTU", counted(odd.size(), "device has", "devices have")),
             .consequence =
                 fmt::format("{} takes packets of {}, and most servers send {}. The larger ones are dropped, so small "
                             "tests pass and large transfers stall.",
                             fabric.nameOf(odd.front()), counted(mtuAt(odd.front()), "byte"), formatNumber(usual)),
             .devices = odd,
             .fixes = {{fmt::format("Set the MTU to {}", usual),
                        [ids = idsOf(fabric, odd), usual,
                         isUsual = usual == mtuOf({}, fabric.links[network.links.front()].protocol)](Draft& draft) {
                            for (const DeviceId id : ids) {
                                setMtu(draft, id, isUsual ? 0 : usual);
                            }
                        }}}}};
}

} // namespace railyard
