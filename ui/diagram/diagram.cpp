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

Diagram::Arrangement arrangementFor(const Network& network) {
    constexpr std::size_t mostUnitsInARow = 24;
    const Structure& structure = network.structure;
    if (structure.grid) {
        return Diagram::Grid;
    }
    if (structure.isDragonfly) {
        return Diagram::Circle;
    }
    std::size_t curves = 0;
    std::vector<int> spareColumns(structure.pods); // A pod is at least as wide as its leaves.
    for (const NodeIndex node : network.switches) {
        if (structure.pod[node] >= 0) {
            spareColumns[structure.pod[node]] += structure.tier[node] == 1 ? 1 : -1;
        }
        std::set<NodeIndex> above;
        for (const Neighbour& peer : network.neighbours(node)) {
            if (structure.tier[peer.node] > structure.tier[node]) {
                above.insert(peer.node);
            }
        }
        curves += above.size();
    }
    const bool podsOverflow = structure.pods > 1 && std::ranges::min(spareColumns) < 0;
    return podsOverflow || curves > mostCurves || structure.units.size() > mostUnitsInARow ? Diagram::Banks
                                                                                           : Diagram::Rows;
}

/// A device whose links are all on other networks is left out; but no GPU is, from the GPU network's picture.
bool isShown(const Diagram& diagram, const Design& design, DeviceId id) {
    const Part& part = design.partOf(id);
    return design.linksOf(id).empty() ||
           (diagram.network == NetworkRole::Gpu && part.kind == PartKind::Server && part.server().gpus() > 0) ||
           std::ranges::any_of(design.linksOf(id),
                               [&](LinkId link) { return diagram.shows(design.link(link).network); });
}

void underlineDomains(Diagram& diagram, const Design& design) {
    const Node* previous = nullptr;
    for (const Node& node : diagram.nodes) {
        const int domain = design.device(node.id).domain;
        if (domain == 0 || diagram.network != NetworkRole::Gpu) {
            continue;
        }
        const QLineF line = QLineF(node.rect.bottomLeft(), node.rect.bottomRight()).translated(0, 4);
        if (previous != nullptr && design.device(previous->id).domain == domain &&
            previous->rect.translated(metrics::column, 0) == node.rect) {
            diagram.domains.back().setP2(line.p2());
        } else {
            diagram.domains.push_back(line);
        }
        previous = &node;
    }
}

Node describe(const Design& design, const Fabric& fabric, const Network& network, const Device& device) {
    const Part& part = design.partOf(device.id);
    Node node{.id = device.id, .kind = part.kind, .name = toQt(device.name), .health = device.health};
    if (const NodeIndex index = fabric.indexOf(device.id); index >= 0 && !network.neighbours(index).empty()) {
        node.tier = network.structure.tier[index];
        node.rail = network.structure.rail[index];
        node.unit = network.structure.unit[index];
    }
    if (part.kind == PartKind::Server) {
        node.gpus = part.server().gpus();
        const std::vector<Fitting> fittings = fittingsOf(design, device.id);
        const std::vector<LinkId> links = linksBySlot(design, device.id);
        node.isStorage = part.isStorage();
        const NetworkRole role =
            network.role == NetworkRole::Gpu && node.gpus == 0 ? NetworkRole::Storage : network.role;
        const auto own = std::ranges::equal_range(part.server().slots, role, {}, &NicSlot::network);
        node.firstSlot = static_cast<int>(own.begin() - part.server().slots.begin());
        for (int slot = node.firstSlot; slot < node.firstSlot + std::ssize(own); ++slot) {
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

QRectF Node::gpuRect(int gpu) const {
    const QRectF area = gpuArea();
    const int rows = gpus > 4 ? 2 : 1;
    const int columns = (gpus + rows - 1) / rows;
    const QSizeF cell = gpus == 1 ? QSizeF(area.height() * 0.9, area.height())
                                  : QSizeF(area.width() / std::max(4, columns), area.height() / 2);
    const int row = gpu / columns;
    return {area.center() + QPointF((gpu % columns - columns / 2.0) * cell.width(), (row - rows / 2.0) * cell.height()),
            cell};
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
        if (wire.shape == Wire::Wrap && distanceToSegment(point, wire.onward.front(), wire.onward.back()) < least) {
            nearest = &wire;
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

Diagram buildDiagram(const Design& design, const Fabric& fabric, NetworkRole network, const std::stop_token& stop) {
    const Network& shown = fabric.networks[fabric.indexOf(network)];
    Diagram diagram{.network = shown.role, .arrangement = arrangementFor(shown)};
    // Requests must be seen to arrive. Otherwise a front end is drawn too only where it leaves the picture legible.
    diagram.showsFrontEnd =
        shown.role == NetworkRole::Gpu && (!fabric.networks[fabric.indexOf(NetworkRole::Storage)].gateways.empty() ||
                                           (diagram.arrangement == Diagram::Rows && shown.servers.size() <= 64));
    diagram.nodes.reserve(design.devices().size());
    for (const Device& device : design.devices()) {
        throwIfStopped(stop);
        if (isShown(diagram, design, device.id)) {
            diagram.nodes.push_back(describe(design, fabric, shown, device));
        }
    }
    addLabels(diagram);
    diagram.rails = shown.structure.rails;
    const std::vector<UnitLayout> units = layOut(diagram, design, fabric);
    underlineDomains(diagram, design);
    throwIfStopped(stop);
    addWires(diagram, design, units);
    for (const Node& node : diagram.nodes) {
        diagram.bounds |= node.rect;
    }
    for (const Frame& frame : diagram.frames) {
        diagram.bounds |= frame.rect;
    }
    for (const Block& block : diagram.blocks) {
        diagram.bounds |= block.rect;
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
