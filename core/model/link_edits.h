// Edits to links. The model decides here whether a link is legal, and an Error says why not.
#pragma once

#include "core/model/edit.h"
#include "core/model/ports.h"

namespace railyard {

/// Whether its links join the front-end network, unless their other end says otherwise.
bool isForFrontEnd(const Part& part);

/// Makes links on free ports. It remembers the ports of the switches it has met, so it must see every change to them.
class Cabler {
public:
    explicit Cabler(Draft& draft) : draft_(&draft) {}

    /// Chooses the network, the ports and the speed.
    LinkId connect(DeviceId a, DeviceId z);
    /// From one NIC of a server to a switch, as fast as both allow.
    LinkId connectSlot(DeviceId server, int slot, DeviceId to, NetworkRole network);
    /// From the port of a server, whatever else its NIC carries.
    LinkId connectPort(const Endpoint& from, DeviceId to, Bandwidth speed, NetworkRole network);
    LinkId connectSwitches(DeviceId a, DeviceId z, Bandwidth speed, NetworkRole network);
    /// The port of a server's free NIC that suits a link to `peer`.
    Endpoint takeSlot(DeviceId server, DeviceId peer, NetworkRole network) const;
    SwitchPorts& portsOf(DeviceId device);

    /// `farLane` is the speed of a lane at the other end of the link; see `laneSpeedAt`.
    Endpoint takePort(DeviceId device, Bandwidth speed, Bandwidth farLane = {});
    /// Keeps a port free for a link that has been pulled and will come back.
    void reserve(const Endpoint& end, Bandwidth speed, Bandwidth farLane = {});

private:
    int chooseSlot(DeviceId server, DeviceId peer, NetworkRole network) const;

    Draft* draft_;
    std::map<DeviceId, SwitchPorts> ports_;
};

struct LinkMove {
    LinkId link;
    DeviceId from;
    DeviceId to;
};

/// The network that a switch's links belong to; none for a switch without links, or another kind of device.
std::optional<NetworkRole> networkOf(const Design& design, DeviceId device);

/// Moves the link to other ports of its switches where the new speed needs another breakout.
void setLinkSpeed(Draft& draft, LinkId id, Bandwidth speed);
void setHealth(Draft& draft, LinkId id, double health);
/// Refuses a server's link where its NIC is not meant for the network.
void setNetwork(Draft& draft, LinkId id, NetworkRole network);
/// Plugs the links' ends that are at a switch into other switches. All are pulled first, so links can trade places.
void moveLinks(Draft& draft, const std::vector<LinkMove>& moves);

} // namespace railyard
