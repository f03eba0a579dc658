#include "core/catalog/server_outline.h"

#include <fmt/format.h>

#include <algorithm>

namespace railyard {

ServerOutline outlineOf(const ServerSpec& spec) {
    ServerOutline outline{.gpus = spec.gpus(), .gpuNics = spec.gpuSlots()};
    if (spec.gpus() > 0) {
        outline.gpusPerPcieSwitch =
            static_cast<int>(std::ranges::count(spec.gpuPcieSwitches, spec.gpuPcieSwitches.front()));
    }
    if (outline.gpuNics > 0) {
        outline.gpuNic = spec.slots.front().nic;
        outline.nicsBesideGpus = spec.slots.front().pcieSwitch >= 0;
    }
    for (const NicSlot& slot : spec.slots) {
        if (slot.network == NetworkRole::Storage && outline.hostNics++ == 0) {
            outline.hostNic = slot.nic;
        }
    }
    return outline;
}

void applyOutline(ServerSpec& spec, const ServerOutline& outline) {
    if (outline == outlineOf(spec)) {
        return;
    }
    spec.gpuPcieSwitches.clear();
    spec.pcieSwitchCpus.clear();
    for (int gpu = 0; gpu < outline.gpus; ++gpu) {
        spec.gpuPcieSwitches.push_back(gpu / outline.gpusPerPcieSwitch);
    }
    const int pcieSwitches = outline.gpus > 0 ? spec.gpuPcieSwitches.back() + 1 : 0;
    std::vector<NicSlot> slots;
    slots.reserve(outline.gpuNics + outline.hostNics + 1);
    for (int i = 0; i < outline.gpuNics; ++i) {
        slots.push_back({fmt::format("nic{}", i), outline.gpuNic, NetworkRole::Gpu,
                         outline.nicsBesideGpus ? i * pcieSwitches / outline.gpuNics : -1});
    }
    for (int i = 0; i < outline.hostNics; ++i) {
        slots.push_back({fmt::format("host{}", i), outline.hostNic, NetworkRole::Storage, -1});
    }
    std::ranges::copy_if(spec.slots, std::back_inserter(slots),
                         [](const NicSlot& slot) { return slot.network == NetworkRole::Management; });
    spec.slots = std::move(slots);
}

} // namespace railyard
