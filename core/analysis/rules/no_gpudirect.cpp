// GPUs with no NIC of the GPU network behind their PCIe switch. Their traffic goes through a CPU, or another GPU.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/model/device_edits.h"

#include <fmt/format.h>

namespace railyard {

namespace {

std::vector<Problem> findTurnedOff(const RuleInput& input) {
    Problem problem{.consequence =
                        "Their traffic goes through host memory, and holds back every job that they are part of."};
    std::vector<DeviceId> ids;
    for (const NodeIndex server : input.network.servers) {
        const FabricNode& node = input.fabric.nodes[server];
        if (node.gpus() > 0 && !input.fabric.design->device(node.id).gpuDirect) {
            problem.devices.push_back(server);
            ids.push_back(node.id);
        }
    }
    if (ids.empty()) {
        return {};
    }
    problem.title = "GPUDirect RDMA is off on " + counted(ids.size(), "server");
    problem.fixes = {{"Turn it on", [ids](Draft& draft) {
                          for (const DeviceId id : ids) {
                              setGpuDirect(draft, id, true);
                          }
                      }}};
    return {problem};
}

std::vector<Problem> findGpusFarFromNics(const RuleInput& input) {
    const auto& [fabric, network, ratios] = input;
    struct Refit {
        DeviceId server;
        int slot;
        std::string nic;
    };
    std::vector<Refit> refits;
    Problem problem;
    std::size_t gpus = 0;
    for (const NodeIndex server : network.servers) {
        const ServerSpec& spec = fabric.nodes[server].part->server();
        std::set<int> served;
        const Part* usual = nullptr;
        for (int slot = 0; slot < spec.gpuSlots(); ++slot) {
            if (const Part* nic = nicIn(fabric, server, slot)) {
                served.insert(spec.slots[slot].pcieSwitch);
                usual = nic;
            }
        }
        const std::size_t before = gpus;
        for (int gpu = 0; gpu < spec.gpus(); ++gpu) {
            const int pcieSwitch = spec.gpuPcieSwitches[gpu];
            if (pcieSwitch >= 0 && served.contains(pcieSwitch)) {
                continue;
            }
            if (gpus++ == 0) {
                problem.consequence = fmt::format("No NIC shares a PCIe switch with GPU {} of {}, so its traffic must "
                                                  "cross a CPU or another GPU, which is slower.",
                                                  gpu, fabric.nameOf(server));
            }
            const auto empty = std::ranges::find(spec.slots, pcieSwitch, &NicSlot::pcieSwitch);
            if (pcieSwitch >= 0 && usual != nullptr && empty - spec.slots.begin() < spec.gpuSlots()) {
                refits.push_back({fabric.nodes[server].id, static_cast<int>(empty - spec.slots.begin()), usual->id});
            }
        }
        if (gpus > before) {
            problem.devices.push_back(server);
        }
    }
    if (gpus == 0) {
        return {};
    }
    problem.title = fmt::format("{} no GPUDirect path to a NIC", counted(gpus, "GPU has", "GPUs have"));
    if (refits.size() == gpus) {
        problem.fixes = {{"Fill the empty slots", [refits](Draft& draft) {
                              for (const Refit& refit : refits) {
                                  fitNic(draft, refit.server, draft.design().parts().at(refit.nic), refit.slot);
                              }
                          }}};
    }
    return {problem};
}

} // namespace

std::vector<Problem> findGpusWithoutGpuDirect(const RuleInput& input) {
    std::vector<Problem> problems = findGpusFarFromNics(input);
    std::ranges::move(findTurnedOff(input), std::back_inserter(problems));
    return problems;
}

} // namespace railyard
