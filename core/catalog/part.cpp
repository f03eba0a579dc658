#include "core/catalog/part.h"

#include <algorithm>

namespace railyard {

std::string roleTitle(NetworkRole role) {
    static constexpr std::array titles = {"GPU", "front-end", "management"};
    return titles.at(static_cast<std::size_t>(role));
}

std::string protocolTitle(Protocol protocol) {
    return protocol == Protocol::InfiniBand ? "InfiniBand" : "Ethernet";
}

int ServerSpec::gpuSlots() const {
    return static_cast<int>(std::ranges::count(slots, NetworkRole::Gpu, &NicSlot::network));
}

int ServerSpec::gpuNear(int slot) const {
    const int pcieSwitch = slots[slot].pcieSwitch;
    const auto sharers = std::ranges::count(gpuPcieSwitches, pcieSwitch);
    if (sharers == 0) {
        return slot % gpus();
    }
    // Slots behind one PCIe switch take its GPUs in turn.
    auto turn = std::ranges::count(slots.begin(), slots.begin() + slot, pcieSwitch, &NicSlot::pcieSwitch) % sharers;
    int index = 0;
    while (gpuPcieSwitches[index] != pcieSwitch || turn-- > 0) {
        ++index;
    }
    return index;
}

int SwitchSpec::breakoutFor(Bandwidth speed) const {
    int finest = breakouts.front();
    for (const int breakout : breakouts) {
        if (cageSpeed / breakout >= speed) {
            finest = breakout;
        }
    }
    return finest;
}

} // namespace railyard
