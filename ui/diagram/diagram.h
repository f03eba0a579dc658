// The display list: what there is to draw, in the canvas's coordinates. It knows the design only by id.
#pragma once

#include "core/fabric/fabric.h"

#include <QPolygonF>
#include <QStringList>

#include <set>

namespace railyard {

struct Selection {
    std::set<DeviceId> devices;
    std::set<LinkId> links;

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
    int tier = -1;      ///< In the GPU network.
    int rail = -1;
    int unit = -1;
    int gpus = 0;
    std::vector<SlotState> nics; ///< The slots of the GPU network.
    double health = 1;

    QRectF nicRect(int slot) const;
    /// Where a server's GPUs are drawn.
    QRectF gpuArea() const { return rect.adjusted(7, 17, -7, -35); }
};

/// A line that stands for one link or for a bundle of them.
struct Wire {
    enum Shape { Curve, Stub, Bus };

    Shape shape = Curve;
    QPolygonF points;
    QPolygonF onward; ///< Of a stub: the rest of the way to the leaf, along the bus.
    QRectF bounds;
    int rail = -1;
    DeviceId leaf;                ///< Of a bus.
    std::array<DeviceId, 2> ends; ///< Those of its first link.
    bool endsInJunction = false;
    bool failed = false;
    std::vector<LinkId> links;
};

struct Frame {
    QRectF rect;
    QStringList captions; ///< Ever shorter forms.
};

struct Diagram {
    struct Place {
        int wire = 0;
        DeviceId start; ///< The link's end at the wire's first point.
    };

    std::vector<Node> nodes; ///< In the order of their ids.
    std::vector<Wire> wires;
    std::vector<Frame> frames; ///< By unit; one with no servers or leaves left is null.
    IdTable<LinkId, Place> places;
    QRectF bounds;
    int curves = 0;
    int rails = 0;

    const Node* find(DeviceId id) const;
    const Node* nodeAt(QPointF point, double margin = 0) const;
    const Wire* wireAt(QPointF point, double reach) const;
    /// The line that traffic follows along a link, from the given end.
    QPolygonF pathOf(LinkId link, DeviceId from) const;
};

/// `fabric` gives the structure, and may be older than `design`: what it does not know is drawn loose.
Diagram buildDiagram(const Design& design, const Fabric& fabric, const std::stop_token& stop = {});

/// An S-shaped line that leaves and arrives vertically.
QPolygonF curveBetween(QPointF from, QPointF to);

} // namespace railyard
