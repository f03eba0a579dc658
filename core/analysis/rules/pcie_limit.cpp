// Linked NICs that are faster than the PCIe slot that feeds them.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/model/device_edits.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findPcieLimits(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    struct Slot {
        DeviceId server;
        int index;
    };
    std::vector<Slot> slots;
    Problem problem;
    bool shippedOnesFit = true;
    for (const NodeIndex server : network.servers) {
        const ServerSpec& spec = fabric.nodes[server].part->server();
        const std::vector<std::vector<Arc>> arcs = arcsBySlot(fabric, network, server);
        const std::size_t before = slots.size();
        for (int slot = spec.nicsOnChip ? spec.gpuSlots() : 0; slot < std::ssize(arcs); ++slot) {
            const Part* nic = nicIn(fabric, server, slot);
            if (arcs[slot].empty() || nic == nullptr || nic->nic().speed <= spec.pcie) {
                continue;
            }
            if (slots.empty()) {
                problem.consequence =
                    fmt::format("The {} in {} runs at {}, and its slot carries {}, so {} of it is out of reach.",
                                nic->name, fabric.nameOf(server), formatBandwidth(nic->nic().speed),
                                formatBandwidth(spec.pcie), formatPercent(1 - spec.pcie / nic->nic().speed));
            }
            slots.push_back({fabric.nodes[server].id, slot});
            const std::string& shipped = spec.slots[slot].nic;
            shippedOnesFit = shippedOnesFit && fabric.design->parts().contains(shipped) &&
                             fabric.design->parts().at(shipped).nic().speed <= spec.pcie;
        }
        if (slots.size() > before) {
            problem.devices.push_back(server);
        }
    }
    if (slots.empty()) {
        return {};
    }
    problem.title = fmt::format("{} faster than {}", counted(slots.size(), "NIC is", "NICs are"),
                                slots.size() == 1 ? "its PCIe slot" : "their PCIe slots");
    if (shippedOnesFit) {
        problem.fixes = {{"Refit the usual NICs", [slots](Draft& draft) {
                              const Design& design = draft.design();
                              for (const Slot& slot : slots) {
                                  fitNic(draft, slot.server,
                                         design.parts().at(design.partOf(slot.server).server().slots[slot.index].nic),
                                         slot.index);
                              }
                          }}};
    }
    return {problem};
}

} // namespace railyard
