#include "core/model/device_edits.h"

#include "core/base/error.h"
#include "core/model/link_edits.h"
#include "core/model/ports.h"

namespace railyard {
namespace {

std::vector<LinkId> copyOfLinks(const Design& design, DeviceId id) {
    return {design.linksOf(id).begin(), design.linksOf(id).end()};
}

/// Puts each link of a switch on a port of its new type.
void moveLinksToNewPorts(Draft& draft, DeviceId id) {
    const Part& part = draft.design().partOf(id);
    const std::vector<LinkId> links = copyOfLinks(draft.design(), id);
    SwitchPorts ports(part.ports());
    for (const LinkId linkId : links) {
        Link link = draft.design().link(linkId);
        link.speed = std::min(link.speed, part.ports().fastestPort());
        for (Endpoint* end : {&link.a, &link.z}) {
            if (end->device != id) {
                continue;
            }
            const std::optional<std::string> port = ports.take(link.speed);
            if (!port) {
                fail("{} has {}, and a {} has only {} at {}", draft.design().device(id).name,
                     counted(links.size(), "link"), part.name, counted(part.ports().portsAt(link.speed), "port"),
                     formatSpeed(link.speed));
            }
            end->port = *port;
        }
        draft.replace(link);
    }
}

/// Keeps each link of a server at the same place among the slots of its network.
void moveLinksToNewSlots(Draft& draft, const Device& before, const ServerSpec& from) {
    Device device = draft.design().device(before.id);
    const Part& part = draft.design().partOf(before.id);
    const ServerSpec& to = part.server();
    std::vector<Link> moved;
    std::vector<Fitting> fittings = fittingsOf(draft.design(), before.id);
    for (const LinkId linkId : copyOfLinks(draft.design(), before.id)) {
        Link& link = moved.emplace_back(draft.design().link(linkId));
        for (Endpoint* end : {&link.a, &link.z}) {
            if (end->device != before.id) {
                continue;
            }
            const int old = slotOfPort(from, before, end->port);
            const bool onGpuNetwork = old < from.gpuSlots();
            const int slot = onGpuNetwork ? old : old - from.gpuSlots() + to.gpuSlots();
            if (slot >= (onGpuNetwork ? to.gpuSlots() : std::ssize(to.slots))) {
                fail("a {} has no slot for the link on {} {}", part.name, before.name, end->port);
            }
            const Fitting fitted =
                before.fittings.empty() ? Fitting{from.slots[old].port, from.slots[old].nic} : before.fittings[old];
            end->port = to.slots[slot].port + end->port.substr(fitted.port.size());
            if (fittings[slot].nic.empty()) {
                // The NIC moves over with its link.
                fittings[slot].nic = fitted.nic;
                device.fittings = fittings;
            }
        }
    }
    draft.replace(device);
    for (Link& link : moved) {
        link.speed = std::min(link.speed, portSpeed(draft.design(), link.endAt(before.id)));
        draft.replace(link);
    }
}

} // namespace

NameSource::NameSource(const Design& design) {
    for (const Device& device : design.devices()) {
        taken_.insert(lowercased(device.name));
    }
}

std::string NameSource::next(const std::string& stem, int expected) {
    const std::size_t digits = std::max<std::size_t>(2, std::to_string(expected).size());
    while (true) {
        const int number = ++counters_[stem];
        // "gpu007" stands in the way of "gpu07" too.
        bool free = true;
        for (int width = 1; width <= 7 && free; ++width) {
            free = !taken_.contains(fmt::format("{}{:0{}}", stem, number, width));
        }
        if (free) {
            return fmt::format("{}{:0{}}", stem, number, digits);
        }
    }
}

std::vector<DeviceId> addDevices(Draft& draft, const Part& part, int count, const std::string& stem) {
    if (part.kind == PartKind::Nic) {
        fail("a NIC goes into a server");
    }
    const std::string kindStem = part.kind == PartKind::Server ? "gpu" : partKinds.of(part.kind);
    const std::string partId = draft.use(part).id;
    NameSource names(draft.design());
    std::vector<DeviceId> added;
    added.reserve(count);
    for (int i = 0; i < count; ++i) {
        added.push_back(draft.add(Device{.name = names.next(stem.empty() ? kindStem : stem, count), .part = partId}));
    }
    return added;
}

void renameDevice(Draft& draft, DeviceId id, std::string_view name) {
    checkName(name);
    if (const Device* other = draft.design().findDevice(name); other != nullptr && other->id != id) {
        fail("another device is named '{}'", other->name);
    }
    Device device = draft.design().device(id);
    device.name = trimmed(name);
    draft.replace(device);
}

void placeDevice(Draft& draft, DeviceId id, std::optional<Position> position) {
    Device device = draft.design().device(id);
    device.position = position;
    draft.replace(device);
}

void forgetPositions(Draft& draft) {
    const Design before = draft.design();
    for (const Device& device : before.devices()) {
        if (device.position) {
            placeDevice(draft, device.id, std::nullopt);
        }
    }
}

void setHealth(Draft& draft, DeviceId id, double health) {
    Device device = draft.design().device(id);
    device.health = health;
    draft.replace(device);
}

void fitNic(Draft& draft, DeviceId server, const Part& nic, std::optional<int> slot) {
    Device device = draft.design().device(server);
    const Part& part = draft.design().partOf(server);
    if (part.kind != PartKind::Server) {
        fail("a NIC goes into a server, and {} is a {}", device.name, partKinds.of(part.kind));
    }
    std::vector<Fitting> fittings = fittingsOf(draft.design(), server);
    if (!slot) {
        const auto empty = std::ranges::find(fittings, std::string(), &Fitting::nic);
        if (empty == fittings.end()) {
            fail("every slot of {} is full; point at the NIC to replace", device.name);
        }
        slot = static_cast<int>(empty - fittings.begin());
    }
    if (*slot >= std::ssize(fittings)) {
        fail("{} has no slot {}", device.name, *slot);
    }
    if (fittings[*slot].nic == nic.id) {
        return;
    }
    fittings[*slot].nic = draft.use(nic).id;
    const bool asShipped =
        std::ranges::equal(fittings, part.server().slots, [](const Fitting& fitting, const NicSlot& shipped) {
            return fitting.port == shipped.port && fitting.nic == shipped.nic;
        });
    device.fittings = asShipped ? std::vector<Fitting>() : fittings;
    draft.replace(device);
    for (const LinkId id : copyOfLinks(draft.design(), server)) {
        const Link& link = draft.design().link(id);
        if (slotOfPort(part.server(), device, link.endAt(server).port) == *slot) {
            setLinkSpeed(draft, id, std::min(portSpeed(draft.design(), link.a), portSpeed(draft.design(), link.z)));
        }
    }
}

void swapPart(Draft& draft, DeviceId id, const Part& part) {
    const Device before = draft.design().device(id);
    const Part& old = draft.design().partOf(id);
    if (old.kind != part.kind) {
        fail("{} is a {}, and a {} is not", before.name, partKinds.of(old.kind), part.name);
    }
    if (old.id == part.id) {
        return;
    }
    Device device = before;
    device.part = draft.use(part).id;
    device.fittings.clear();
    draft.replace(device);
    if (part.kind == PartKind::Server) {
        moveLinksToNewSlots(draft, before, old.server());
    } else {
        moveLinksToNewPorts(draft, id);
    }
}

} // namespace railyard
