// NICs of the GPU network whose switch has slower ports than they could use.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findUnderusedNics(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    Problem problem;
    int nics = 0;
    for (const NodeIndex server : network.servers) {
        const std::vector<std::vector<Arc>> arcs = arcsBySlot(fabric, network, server);
        const int before = nics;
        for (int slot = 0; slot < fabric.nodes[server].part->server().gpuSlots(); ++slot) {
            const Part* nic = nicIn(fabric, server, slot);
            if (arcs[slot].empty() || nic == nullptr || nic->plain ||
                !fabric.nodes[fabric.to(arcs[slot].front())].isSwitch()) {
                continue;
            }
            const Part& leaf = *fabric.nodes[fabric.to(arcs[slot].front())].part;
            const Bandwidth most = leaf.ports().fastestPort() * static_cast<double>(arcs[slot].size());
            if (most * (1 + 1e-9) < nic->nic().speed && nics++ == 0) {
                problem.consequence = fmt::format(
                    "A {} runs at {}, and gets {} from a {}. More planes, or a faster switch, would use the rest.",
                    nic->name, formatSpeed(nic->nic().speed), formatSpeed(most), leaf.name);
            }
        }
        if (nics > before) {
            problem.devices.push_back(server);
        }
    }
    problem.title =
        fmt::format("{} held back by {} switch", counted(nics, "NIC is", "NICs are"), nics == 1 ? "its" : "their");
    return nics == 0 ? std::vector<Problem>() : std::vector{problem};
}

} // namespace railyard
