// Links whose ends speak different protocols, and which never come up. Swapping one switch's model makes them.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/model/device_edits.h"

#include <fmt/format.h>

namespace railyard {
namespace {

/// What keeps the device at the start of an arc from speaking to the switch at its end; empty if nothing does.
std::string objection(const Fabric& fabric, Arc arc) {
    const FabricNode& own = fabric.nodes[fabric.from(arc)];
    const FabricNode& peer = fabric.nodes[fabric.to(arc)];
    // A plain part's protocol may be only an importer's guess.
    if (peer.isServer() || peer.part->plain) {
        return {};
    }
    const Protocol wanted = peer.part->ports().protocol;
    if (!own.isServer()) {
        return own.part->plain || interoperate(own.part->ports().protocol, wanted)
                   ? ""
                   : "runs " + protocolTitle(own.part->ports().protocol);
    }
    const Part* nic = nicIn(fabric, fabric.from(arc), fabric.slotOf(arc));
    return nic == nullptr || nic->nic().canJoin(wanted)
               ? ""
               : fmt::format("has a {} that runs {}", nic->name, protocolTitle(nic->nic().protocols.front()));
}

/// Gives the odd switches the type that most have.
std::vector<Fix> followTheMajority(const Fabric& fabric, const Network& network) {
    std::map<std::string, int> votes;
    for (const NodeIndex node : network.switches) {
        ++votes[fabric.nodes[node].part->id];
    }
    if (network.switches.empty()) {
        return {};
    }
    const Part& usual = fabric.design->parts().at(commonest(votes));
    std::vector<NodeIndex> odd = network.switches;
    std::erase_if(odd, [&](NodeIndex node) {
        return interoperate(fabric.nodes[node].part->ports().protocol, usual.ports().protocol);
    });
    if (odd.empty()) {
        return {};
    }
    return {{"Change to " + usual.name, [usual, ids = idsOf(fabric, odd)](Draft& draft) {
                 for (const DeviceId id : ids) {
                     swapPart(draft, id, usual);
                 }
             }}};
}

} // namespace

std::vector<Problem> findProtocolMismatches(const RuleInput& input) {
    const Fabric& fabric = input.fabric;
    std::vector<Arc> broken;
    std::set<NodeIndex> devices;
    for (const LinkIndex link : input.network.links) {
        const Arc arc = fabric.nodes[fabric.to(2 * link)].isServer() ? 2 * link + 1 : 2 * link;
        if (!input.network.manages(fabric.from(arc)) && !input.network.manages(fabric.to(arc)) &&
            !objection(fabric, arc).empty()) {
            broken.push_back(arc);
            devices.insert({fabric.from(arc), fabric.to(arc)});
        }
    }
    if (broken.empty()) {
        return {};
    }
    const Arc first = broken.front();
    return {{.title = fmt::format("{} different protocols", counted(broken.size(), "link joins", "links join")),
             .consequence = fmt::format(
                 "{} {} and {} runs {}. Such a link cannot come up, though the figures count it.",
                 fabric.nameOf(fabric.from(first)), objection(fabric, first), fabric.nameOf(fabric.to(first)),
                 protocolTitle(fabric.nodes[fabric.to(first)].part->ports().protocol)),
             .devices = {devices.begin(), devices.end()},
             .fixes = followTheMajority(fabric, input.network)}};
}

} // namespace railyard
