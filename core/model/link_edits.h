// Edits to links. The model decides here whether a link is legal, and an Error says why not.
#pragma once

#include "core/model/edit.h"
#include "core/model/ports.h"

namespace railyard {

/// Makes links on free ports. It remembers the ports of the switches it has met, so it must see every change to them.
class Cabler {
public:
    explicit Cabler(Draft& draft) : draft_(&draft) {}

    /// Chooses the network, the ports and the speed.
    LinkId connect(DeviceId a, DeviceId z);
    /// From one NIC of a server to a switch, as fast as both allow.
    LinkId connectSlot(DeviceId server, int slot, DeviceId to, NetworkRole network);
    LinkId connectSwitches(DeviceId a, DeviceId z, Bandwidth speed, NetworkRole network);
    SwitchPorts& portsOf(DeviceId device);

private:
    Endpoint takePort(DeviceId device, Bandwidth speed);
    int chooseSlot(DeviceId server, DeviceId peer, NetworkRole network) const;

    Draft* draft_;
    std::map<DeviceId, SwitchPorts> ports_;
};

/// The network that a switch's links belong to; none for a switch without links, or another kind of device.
std::optional<NetworkRole> networkOf(const Design& design, DeviceId device);

/// Moves the link to other ports of its switches where the new speed needs another breakout.
void setLinkSpeed(Draft& draft, LinkId id, Bandwidth speed);
void setHealth(Draft& draft, LinkId id, double health);

} // namespace railyard
