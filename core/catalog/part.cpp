#include "core/catalog/part.h"

#include "core/base/limits.h"

#include <algorithm>
#include <set>

namespace railyard {

std::string roleTitle(NetworkRole role) {
    static constexpr std::array titles = {"GPU", "front-end", "management"};
    return titles.at(static_cast<std::size_t>(role));
}

std::string protocolTitle(Protocol protocol) {
    static constexpr std::array titles = {"InfiniBand", "Ethernet", "Slingshot", "ICI"};
    return titles.at(static_cast<std::size_t>(protocol));
}

bool interoperate(Protocol a, Protocol z) {
    const auto speaksEthernet = [](Protocol one) { return one == Protocol::Ethernet || one == Protocol::Slingshot; };
    return a == z || (speaksEthernet(a) && speaksEthernet(z));
}

bool NicSpec::canJoin(Protocol protocol) const {
    return std::ranges::any_of(protocols, [&](Protocol own) { return interoperate(own, protocol); });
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

std::vector<int> ServerSpec::pcieSwitches() const {
    std::set<int> all(gpuPcieSwitches.begin(), gpuPcieSwitches.end());
    for (const NicSlot& slot : slots) {
        all.insert(slot.pcieSwitch);
    }
    all.erase(-1);
    return {all.begin(), all.end()};
}

int ServerSpec::cpuOf(int pcieSwitch) const {
    const std::vector<int> all = pcieSwitches();
    return static_cast<int>((std::ranges::find(all, pcieSwitch) - all.begin()) * cpus / std::ssize(all));
}

std::vector<int> ServerSpec::slotsOfGpu(int index) const {
    std::vector<int> own;
    std::vector<int> shared;
    std::vector<int> all;
    for (int slot = 0; slot < gpuSlots(); ++slot) {
        all.push_back(slot);
        if (gpuNear(slot) == index) {
            own.push_back(slot);
        } else if (slots[slot].pcieSwitch == gpuPcieSwitches[index]) {
            shared.push_back(slot);
        }
    }
    if (!own.empty()) {
        return own;
    }
    return shared.empty() ? all : shared;
}

Bandwidth ServerSpec::betweenTwoGpus() const {
    constexpr int torusNeighbours = 4;
    if (scaleUp == ScaleUp::Switched) {
        return nvlink;
    }
    return nvlink / std::clamp(gpus() - 1, 1, scaleUp == ScaleUp::Torus ? torusNeighbours : limits::portsPerDevice);
}

std::string Part::sourceOf(const std::string& figure) const {
    for (const std::string& wanted : {figure, figure.substr(0, figure.find('.')), std::string("all")}) {
        if (const auto own = sources.find(wanted); own != sources.end()) {
            return own->second;
        }
        // A key may list several figures.
        for (const auto& [figures, source] : sources) {
            if ((", " + figures + ",").find(", " + wanted + ",") != std::string::npos) {
                return source;
            }
        }
    }
    return {};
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
