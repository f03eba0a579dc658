#include "core/generate/clos.h"

#include <cmath>

namespace railyard {

int uplinksFor(double downlinks, double ratio) {
    return static_cast<int>(std::clamp(std::ceil(downlinks / ratio - 1e-9), 1.0, 1e9));
}

int upperSwitchCount(int lowerSwitches, int uplinks, int portsPerSwitch, int least) {
    for (int count = least; count <= uplinks; ++count) {
        if (uplinks % count == 0 && 1LL * lowerSwitches * (uplinks / count) <= portsPerSwitch) {
            return count;
        }
    }
    return 0;
}

void wireLayer(Cabler& cabler, std::span<const DeviceId> lower, std::span<const DeviceId> upper,
               const Uplinks& uplinks) {
    const int parallel = uplinks.perSwitch / static_cast<int>(upper.size());
    for (const DeviceId below : lower) {
        for (const DeviceId above : upper) {
            for (int i = 0; i < parallel; ++i) {
                cabler.connectSwitches(below, above, uplinks.speed, uplinks.network);
            }
        }
    }
}

} // namespace railyard
