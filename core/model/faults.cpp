#include "core/model/faults.h"

namespace railyard {

void setHealthByName(Design& design, std::string_view place, double health) {
    if (const Device* found = design.findDevice(place)) {
        Device device = *found;
        device.health = health;
        design.put(device);
        return;
    }
    const std::size_t colon = place.rfind(':');
    const Device* device = design.findDevice(place.substr(0, colon));
    std::vector<std::string> known;
    if (device == nullptr) {
        for (const Device& candidate : design.devices()) {
            known.push_back(candidate.name);
        }
        failUnknown("device", place.substr(0, colon), known);
    }
    const std::string_view port = trimmed(place.substr(colon + 1));
    for (const LinkId id : design.linksOf(device->id)) {
        Link link = design.link(id);
        if (const Endpoint wanted{device->id, std::string(port)}; link.a == wanted || link.z == wanted) {
            link.health = health;
            design.put(link);
            return;
        }
        known.push_back(link.endAt(device->id).port);
    }
    failUnknown("linked port of " + device->name, port, known);
}

} // namespace railyard
