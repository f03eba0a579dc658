#include "ui/diagram/layout.h"

#include "ui/theme/text.h"

#include <QCoreApplication>

#include <cmath>

namespace railyard {
namespace {

constexpr double unitGap = 28;
/// The width at which a diagram fills the canvas at full size, and the canvas's shape.
constexpr double naturalWidth = 1100;
constexpr double canvasAspect = 1.9;

double tierGap(double width) {
    return std::clamp(width * 0.12, 110.0, 2400.0);
}

/// The servers a row that let the whole fabric be drawn largest.
int chooseColumns(const Structure& structure) {
    int largest = 1;
    for (const Unit& unit : structure.units) {
        largest = std::max(largest, static_cast<int>(unit.servers.size()));
    }
    if (largest <= 8) {
        return largest;
    }
    std::pair<double, int> best = {HUGE_VAL, largest};
    for (int columns = 4; columns <= std::min(largest, 256); ++columns) {
        QSizeF all(0, 0);
        for (const Unit& unit : structure.units) {
            const QSizeF size =
                unitSize(static_cast<int>(unit.servers.size()), static_cast<int>(unit.leaves.size()), columns);
            all = {all.width() + size.width() + unitGap, std::max(all.height(), size.height())};
        }
        const double height = all.height() + std::max(0, structure.tiers - 1) * tierGap(all.width()) * 1.3;
        const double raggedness = largest % columns == 0 ? 1 : 1.08;
        best = std::min(best, {std::max(all.width() / canvasAspect, height) * raggedness, columns});
    }
    return best.second;
}

class Layout {
public:
    Layout(Diagram& diagram, const Design& design, const Fabric& fabric)
        : diagram_(diagram), design_(design), fabric_(fabric), nodes_(fabric.nodes.size()) {
        for (Node& node : diagram.nodes) {
            if (const NodeIndex index = fabric.indexOf(node.id); index >= 0) {
                nodes_[index] = &node;
            }
            if (const std::optional<Position>& position = design.device(node.id).position) {
                const QSizeF switchSize = node.tier == 1 ? metrics::leaf : metrics::looseSwitch;
                node.rect = {QPointF(position->x, position->y),
                             node.kind == PartKind::Server ? metrics::server : switchSize};
            }
        }
    }

    std::vector<UnitLayout> placeUnits() {
        const Structure& structure = fabric_.gpuNetwork().structure;
        const int columns = chooseColumns(structure);
        std::vector<UnitLayout> layouts;
        double left = 0;
        for (const Unit& unit : structure.units) {
            const std::vector<Node*> servers = present(unit.servers);
            const std::vector<Node*> leaves = present(unit.leaves);
            layouts.push_back(servers.empty() && leaves.empty() ? UnitLayout()
                                                                : layOutUnit(servers, leaves, columns, {left, 0}));
            diagram_.frames.push_back(
                {layouts.back().frame, captionsOf(static_cast<int>(layouts.size()), servers, !leaves.empty())});
            left +=
                unitSize(static_cast<int>(servers.size()), static_cast<int>(leaves.size()), columns).width() + unitGap;
            units_ |= layouts.back().frame;
        }
        return layouts;
    }

    /// Spines sit over their own pod, and higher tiers over everything.
    void placeUpperTiers() {
        const Network& network = fabric_.gpuNetwork();
        const Structure& structure = network.structure;
        std::map<int, QRectF> podSpans;
        for (std::size_t unit = 0; unit < structure.units.size(); ++unit) {
            podSpans[structure.units[unit].pod] |= diagram_.frames[unit].rect;
        }
        std::map<std::pair<int, int>, std::vector<NodeIndex>> rows;
        for (const NodeIndex node : network.switches) {
            const int tier = structure.tier[node];
            const auto neighbours = network.neighbours(node);
            const auto leaf = std::ranges::find_if(
                neighbours, [&](const Neighbour& other) { return structure.tier[other.node] == 1; });
            if (tier >= 2) {
                rows[{tier,
                      tier == 2 && leaf != neighbours.end() ? structure.units[structure.unit[leaf->node]].pod : -1}]
                    .push_back(node);
            }
        }
        for (const auto& [key, row] : rows) {
            const auto [tier, pod] = key;
            const double rise = tierGap(units_.width()) + switchSize().height();
            spread(present(row), pod < 0 ? units_ : podSpans[pod], units_.top() - (tier - 1) * rise);
        }
    }

    /// Servers that are not on the GPU network, and switches that are on none, wait at the right.
    void placeLoose() {
        std::vector<Node*> servers;
        std::vector<Node*> others;
        for (Node& node : diagram_.nodes) {
            if (!node.rect.isNull()) {
                continue;
            }
            if (node.kind == PartKind::Server) {
                servers.push_back(&node);
            } else if (!isWired(node)) {
                others.push_back(&node);
            }
        }
        const QPointF corner = units_.isNull() ? QPointF() : units_.topRight() + QPointF(90, 0);
        const double perRow = std::max(4.0, std::ceil(std::sqrt(others.size())));
        double top = 0;
        for (int i = 0; i < std::ssize(others); ++i) {
            const QPointF offset(std::fmod(i, perRow) * (metrics::looseSwitch.width() + 12),
                                 std::floor(i / perRow) * 48);
            others[i]->rect = {corner + offset, metrics::looseSwitch};
            top = offset.y() + 64;
        }
        const std::vector<QPointF> offsets = batchOffsets(static_cast<int>(servers.size()), 0);
        if (!units_.isNull()) {
            top = std::max(top, unitSize(1, 8, 1).height() - 118);
        }
        for (std::size_t i = 0; i < servers.size(); ++i) {
            servers[i]->rect = {corner + offsets[i] + QPointF(0, top), metrics::server};
        }
    }

    void placeOtherNetworks() {
        QRectF servers = units_;
        for (const Node& node : diagram_.nodes) {
            if (node.kind == PartKind::Server && isWired(node)) {
                servers |= node.rect;
            }
        }
        double top = servers.bottom() + tierGap(servers.width()) * 0.75;
        const auto addRow = [&](const std::vector<NodeIndex>& row) {
            std::vector<Node*> unplaced = present(row);
            std::erase_if(unplaced, [](const Node* node) { return !node->rect.isNull(); });
            spread(unplaced, servers, top);
            top += unplaced.empty() ? 0 : switchSize().height() + tierGap(servers.width()) * 0.35;
        };
        for (const Network& network : fabric_.networks) {
            std::map<int, std::vector<NodeIndex>> byTier;
            for (const NodeIndex node : network.switches) {
                byTier[network.structure.tier[node]].push_back(node);
            }
            for (const auto& tier : byTier) {
                addRow(tier.second);
            }
            addRow(network.gateways);
        }
    }

private:
    static QString tr(const char* text) { return QCoreApplication::translate("Layout", text); }

    static QStringList captionsOf(int number, const std::vector<Node*>& servers, bool hasLeaves) {
        int gpus = 0;
        for (const Node* server : servers) {
            gpus += server->gpus;
        }
        const QString title = hasLeaves ? tr("Unit %1").arg(number) : tr("No leaf");
        const QString withServers = title + " · " + toQt(counted(servers.size(), "server"));
        return {withServers + " · " + toQt(counted(gpus, "GPU")), withServers, title};
    }

    std::vector<Node*> present(const std::vector<NodeIndex>& indices) const {
        std::vector<Node*> found;
        for (const NodeIndex index : indices) {
            if (nodes_[index] != nullptr) {
                found.push_back(nodes_[index]);
            }
        }
        return found;
    }

    /// On any network. A switch or gateway that is, and has no place yet, will get one in a row below the servers.
    bool isWired(const Node& node) const {
        const NodeIndex index = fabric_.indexOf(node.id);
        return index >= 0 && std::ranges::any_of(fabric_.networks, [&](const Network& network) {
                   return !network.neighbours(index).empty();
               });
    }

    /// The few switches over a wide fabric are drawn larger, so that their names can be read when all of it is in view.
    QSizeF switchSize() const { return metrics::looseSwitch * std::clamp(units_.width() / naturalWidth, 1.0, 24.0); }

    void spread(const std::vector<Node*>& row, const QRectF& span, double top) const {
        const auto count = static_cast<double>(row.size());
        const double pitch = std::max(metrics::column, span.width() / std::max(1.0, count));
        const QSizeF size(std::min(switchSize().width(), pitch * 0.92), std::min(switchSize().height(), pitch * 0.9));
        for (int i = 0; i < std::ssize(row); ++i) {
            const QPointF automatic(span.center().x() + (i - (count - 1) / 2) * pitch - size.width() / 2, top);
            row[i]->rect = {design_.device(row[i]->id).position ? row[i]->rect.topLeft() : automatic, size};
        }
    }

    Diagram& diagram_;
    const Design& design_;
    const Fabric& fabric_;
    std::vector<Node*> nodes_; ///< By the fabric's index; null for a device that has since been deleted.
    QRectF units_;
};

} // namespace

std::vector<UnitLayout> layOut(Diagram& diagram, const Design& design, const Fabric& fabric) {
    Layout layout(diagram, design, fabric);
    std::vector<UnitLayout> units = layout.placeUnits();
    layout.placeUpperTiers();
    layout.placeLoose();
    layout.placeOtherNetworks();
    return units;
}

} // namespace railyard
