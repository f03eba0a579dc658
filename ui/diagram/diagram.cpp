#include "ui/diagram/diagram.h"

#include "core/base/error.h"
#include "core/model/ports.h"
#include "ui/diagram/labels.h"
#include "ui/diagram/layout.h"
#include "ui/diagram/wiring.h"
#include "ui/theme/text.h"

#include <QLineF>

namespace railyard {
namespace {

double distanceToSegment(QPointF point, QPointF from, QPointF to) {
    const QPointF along = to - from;
    const double squaredLength = QPointF::dotProduct(along, along);
    const double share =
        squaredLength > 0 ? std::clamp(QPointF::dotProduct(point - from, along) / squaredLength, 0.0, 1.0) : 0;
    return QLineF(point, from + along * share).length();
}

Node describe(const Design& design, const Fabric& fabric, const Device& device) {
    const Part& part = design.partOf(device.id);
    Node node{.id = device.id, .kind = part.kind, .name = toQt(device.name), .health = device.health};
    const Network& network = fabric.gpuNetwork();
    if (const NodeIndex index = fabric.indexOf(device.id); index >= 0 && !network.neighbours(index).empty()) {
        node.tier = network.structure.tier[index];
        node.rail = network.structure.rail[index];
        node.unit = network.structure.unit[index];
    }
    if (part.kind == PartKind::Server) {
        node.gpus = part.server().gpus();
        const std::vector<Fitting> fittings = fittingsOf(design, device.id);
        const std::vector<LinkId> links = linksBySlot(design, device.id);
        for (int slot = 0; slot < part.server().gpuSlots(); ++slot) {
            const SlotState unlinked = fittings[slot].nic.empty() ? SlotState::Empty : SlotState::Free;
            node.nics.push_back(links[slot] ? SlotState::Linked : unlinked);
        }
    } else if (part.kind == PartKind::Switch) {
        const PortCount ports = countPorts(design, device.id);
        node.ports = QString("%1/%2").arg(ports.used).arg(ports.total);
    }
    return node;
}

} // namespace

QRectF Node::nicRect(int slot) const {
    const double pitch = std::min(9.0, (rect.width() - 8) / static_cast<double>(std::max<std::size_t>(1, nics.size())));
    const double centre = rect.center().x() + (slot - static_cast<double>(nics.size() - 1) / 2) * pitch;
    return {centre - pitch * 0.36, rect.top() - 3, pitch * 0.72, 9};
}

const Node* Diagram::find(DeviceId id) const {
    const auto found = std::ranges::lower_bound(nodes, id, {}, &Node::id);
    return found != nodes.end() && found->id == id ? &*found : nullptr;
}

const Node* Diagram::nodeAt(QPointF point, double margin) const {
    const Node* nearest = nullptr;
    double least = margin;
    for (const Node& node : nodes) {
        const double across = std::max({node.rect.left() - point.x(), point.x() - node.rect.right(), 0.0});
        const double down = std::max({node.rect.top() - point.y(), point.y() - node.rect.bottom(), 0.0});
        if (std::max(across, down) <= least) {
            least = std::max(across, down);
            nearest = &node;
        }
    }
    return nearest;
}

const Wire* Diagram::wireAt(QPointF point, double reach) const {
    const Wire* nearest = nullptr;
    double least = reach;
    for (const Wire& wire : wires) {
        if (!wire.bounds.adjusted(-reach, -reach, reach, reach).contains(point)) {
            continue;
        }
        for (qsizetype i = 1; i < wire.points.size(); ++i) {
            // A bus is drawn wider, and over the stubs that cross it.
            const double distance =
                distanceToSegment(point, wire.points[i - 1], wire.points[i]) - (wire.shape == Wire::Bus ? 1.5 : 0);
            if (distance < least) {
                least = distance;
                nearest = &wire;
            }
        }
    }
    return nearest;
}

QPolygonF Diagram::pathOf(LinkId link, DeviceId from) const {
    const Place* place = places.find(link);
    if (place == nullptr) {
        return {};
    }
    QPolygonF path = wires[place->wire].points + wires[place->wire].onward;
    if (place->start != from) {
        std::ranges::reverse(path);
    }
    return path;
}

Diagram buildDiagram(const Design& design, const Fabric& fabric, const std::stop_token& stop) {
    Diagram diagram;
    diagram.nodes.reserve(design.devices().size());
    for (const Device& device : design.devices()) {
        throwIfStopped(stop);
        diagram.nodes.push_back(describe(design, fabric, device));
    }
    addLabels(diagram);
    diagram.rails = fabric.gpuNetwork().structure.rails;
    const std::vector<UnitLayout> units = layOut(diagram, design, fabric);
    throwIfStopped(stop);
    addWires(diagram, design, units);
    for (const Node& node : diagram.nodes) {
        diagram.bounds |= node.rect;
    }
    for (const Frame& frame : diagram.frames) {
        diagram.bounds |= frame.rect;
    }
    for (const Wire& wire : diagram.wires) {
        diagram.bounds |= wire.bounds;
    }
    return diagram;
}

QPolygonF curveBetween(QPointF from, QPointF to) {
    constexpr int segments = 20;
    QPolygonF points;
    points.reserve(segments + 1);
    for (int i = 0; i <= segments; ++i) {
        // A cubic Bézier curve whose two control points are at half height.
        const double t = 1.0 * i / segments;
        const double across = t * t * (3 - 2 * t);
        const double down = t * (1.5 - 1.5 * t + t * t);
        points.append({from.x() + (to.x() - from.x()) * across, from.y() + (to.y() - from.y()) * down});
    }
    return points;
}

} // namespace railyard
