// The display list: what there is to draw, in the canvas's coordinates. It knows the design only by id.
#pragma once

#include "core/fabric/fabric.h"

#include <QLineF>
#include <QPolygonF>
#include <QStringList>

#include <map>
#include <set>

namespace railyard {

struct Selection {
    std::set<DeviceId> devices;
    std::set<LinkId> links;
    std::map<DeviceId, int> gpus; ///< Of a selected server, the GPU that was pointed at.

    bool empty() const { return devices.empty() && links.empty(); }
    bool operator==(const Selection&) const = default;
};

enum class SlotState : std::uint8_t { Empty, Free, Linked };

struct Node {
    DeviceId id;
    PartKind kind = PartKind::Server;
    QRectF rect;
    QString name;
    QStringList labels; ///< The name, and ever shorter forms of it.
    QString ports;      ///< Of a switch: "16/64".
    int tier = -1;      ///< In the network that is laid out.
    int rail = -1;
    int unit = -1;
    int pod = -1;  ///< The block of its pod, group or slice.
    int bank = -1; ///< The block that its links are bundled at.
    int gpus = 0;
    bool isStorage = false;
    std::vector<SlotState> nics; ///< The slots for the network that is laid out.
    int firstSlot = 0;           ///< The first of those, among all the server's slots.
    bool showsNics = true;
    double health = 1;

    QRectF nicRect(int slot) const;
    QRectF gpuRect(int gpu) const;
    /// Where a server's GPUs are drawn.
    QRectF gpuArea() const { return rect.adjusted(7, 17, -7, -35); }
};

/// A line that stands for one link or for a bundle of them.
struct Wire {
    /// A spoke is short and never bundled. A wrap is drawn as a mark at each end.
    enum Shape { Curve, Stub, Bus, Spoke, Wrap };

    Shape shape = Curve;
    QPolygonF points;
    QPolygonF onward; ///< Of a stub: the rest of the way to the leaf, along the bus. Of a wrap: its far mark.
    QRectF bounds;
    int rail = -1;
    DeviceId leaf;                ///< Of a bus.
    std::array<DeviceId, 2> ends; ///< Those of its first link.
    bool endsInJunction = false;
    bool failed = false;
    std::vector<LinkId> links;
    QString label; ///< Of a bundle: "256 × 400G".
    QPointF labelAt;
    double labelRoom = 0; ///< The height of the gap that the label stands in.
};

struct Frame {
    QRectF rect;
    QStringList captions; ///< Ever shorter forms.
    double roomBelow = 1e9;
};

/// A pod or slice, a bank of one tier's switches, or a dragonfly's group.
struct Block {
    enum Kind { Pod, Bank, Group };

    Kind kind = Pod;
    QRectF rect;
    QStringList captions; ///< Ever shorter forms.
    QPolygonF outline;    ///< Of a group.
    QLineF captionRay;    ///< Of a group: from its edge, outwards.
    QPolygonF lead;       ///< Of a bank: the way that its uplinks take out of a grid of pods.
};

struct Diagram {
    enum Arrangement { Rows, Banks, Circle, Grid };

    struct Place {
        int wire = 0;
        DeviceId start; ///< The link's end at the wire's first point.
    };

    std::vector<Node> nodes; ///< In the order of their ids.
    std::vector<Wire> wires;
    std::vector<Frame> frames; ///< By unit; one with no servers or leaves left is null.
    std::vector<Block> blocks;
    std::vector<QLineF> domains;                 ///< Under servers that share NVLink.
    std::vector<std::pair<int, QString>> legend; ///< What the rails' colours mean, where there are no rails.
    NetworkRole network = NetworkRole::Gpu;      ///< The one that is laid out.
    Arrangement arrangement = Rows;
    bool showsFrontEnd = false; ///< In rows under the GPU network.
    IdTable<LinkId, Place> places;
    QRectF bounds;
    int curves = 0;
    int rails = 0;

    bool shows(NetworkRole role) const { return role == network || (showsFrontEnd && role == NetworkRole::Storage); }
    const Node* find(DeviceId id) const;
    const Node* nodeAt(QPointF point, double margin = 0) const;
    const Wire* wireAt(QPointF point, double reach) const;
    /// The line that traffic follows along a link, from the given end.
    QPolygonF pathOf(LinkId link, DeviceId from) const;
};

/// `fabric` gives the structure, and may be older than `design`: what it does not know is drawn loose.
Diagram buildDiagram(const Design& design, const Fabric& fabric, NetworkRole network = NetworkRole::Gpu,
                     const std::stop_token& stop = {});

/// An S-shaped line that leaves and arrives vertically.
QPolygonF curveBetween(QPointF from, QPointF to);

} // namespace railyard
