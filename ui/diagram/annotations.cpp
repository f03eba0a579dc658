#include "ui/diagram/annotations.h"

#include "core/analysis/explanation.h"
#include "core/fabric/structure.h"
#include "ui/theme/text.h"

namespace railyard {
namespace {

std::vector<Annotations::Tier> labelTiers(const Diagram& diagram, const Oversubscription& ratios) {
    std::map<int, QRectF> rows;
    for (const Node& node : diagram.nodes) {
        if (node.tier >= 1 && diagram.arrangement != Diagram::Circle) {
            const QRectF& own = node.bank >= 0 ? diagram.blocks[node.bank].rect : node.rect;
            const QRectF& rect = node.unit >= 0 && node.tile < 0 ? diagram.frames[node.unit].rect : own;
            QRectF& leftmost = rows[node.tier];
            leftmost = leftmost.isNull() || rect.left() < leftmost.left() ? rect : leftmost;
        }
    }
    std::vector<Annotations::Tier> tiers;
    for (const auto& [tier, row] : rows) {
        const double left = std::min(row.left(), rows.begin()->second.left());
        Annotations::Tier label{{left, row.top()}, toQt(tierName(tier)).remove(" switch").toUpper()};
        if (const auto ratio = std::ranges::find(ratios.tiers, tier, &TierRatio::tier); ratio != ratios.tiers.end()) {
            const auto cutOff = std::ranges::count(ratio->switches, Bandwidth(), &SwitchRatio::up);
            label.label += cutOff > 0 ? Words::tr(" · %1 without uplinks").arg(cutOff)
                                      : " " + toQt(formatRatio(ratio->worst().ratio()));
            label.oversubscribed = ratio->worst().up < ratio->worst().down;
        }
        tiers.push_back(label);
    }
    return tiers;
}

/// Notes may stand lower still.
double footOf(const Diagram& diagram) {
    if (diagram.notes.empty()) {
        return diagram.bounds.bottom();
    }
    QRectF extent;
    for (const Node& node : diagram.nodes) {
        extent |= node.unit >= 0 && node.unit < std::ssize(diagram.frames) ? node.rect | diagram.frames[node.unit].rect
                                                                           : node.rect;
    }
    for (const Block& block : diagram.blocks) {
        extent |= block.rect;
    }
    return extent.bottom();
}

/// Whether all members of each block are on the side.
std::vector<bool> wholeBlocks(const Diagram& diagram, const std::set<DeviceId>& side) {
    std::vector<bool> whole(diagram.blocks.size(), true);
    for (const Node& node : diagram.nodes) {
        for (const int block : {node.pod, node.bank}) {
            if (block >= 0 && !side.contains(node.id)) {
                whole[block] = false;
            }
        }
    }
    return whole;
}

/// As few rectangles as enclose one side and nothing of the other: one if possible, else whole blocks and units, and
/// runs in a row. Whole groups of a dragonfly are left to the caller.
std::vector<QRectF> outline(const Diagram& diagram, const std::set<DeviceId>& side) {
    const std::vector<bool> wholeBlock = wholeBlocks(diagram, side);
    const bool round = diagram.arrangement == Diagram::Circle;
    std::vector<bool> wholeUnit(diagram.frames.size(), true);
    std::vector<const Node*> members;
    for (const Node& node : diagram.nodes) {
        const bool inWholeGroup = round && node.pod >= 0 && wholeBlock[node.pod];
        if (node.tier >= 0 && !inWholeGroup) {
            members.push_back(&node);
        }
        if (node.unit >= 0 && (!side.contains(node.id) || diagram.frames[node.unit].rect.isNull())) {
            wholeUnit[node.unit] = false;
        }
    }
    // The units of a pod may all be on the side, and its spines not.
    std::map<int, std::optional<QRectF>> unitsOfPod;
    for (const Node& node : diagram.nodes) {
        if (node.pod >= 0 && node.unit >= 0) {
            std::optional<QRectF>& extent = unitsOfPod.try_emplace(node.pod, QRectF()).first->second;
            extent =
                extent && wholeUnit[node.unit] ? std::optional(*extent | diagram.frames[node.unit].rect) : std::nullopt;
        }
    }
    const auto extentOf = [&](const Node* node) {
        for (const int block : {node->pod, node->bank}) {
            if (block >= 0 && wholeBlock[block]) {
                return diagram.blocks[block].rect;
            }
        }
        if (node->pod >= 0 && node->unit >= 0 && unitsOfPod.at(node->pod)) {
            return *unitsOfPod.at(node->pod);
        }
        return node->unit >= 0 && wholeUnit[node->unit] ? diagram.frames[node->unit].rect : node->rect;
    };
    QRectF all;
    for (const Node* node : members) {
        all |= side.contains(node->id) ? extentOf(node) : QRectF();
    }
    if (all.isNull()) {
        return {};
    }
    if (!round && std::ranges::none_of(members, [&](const Node* node) {
            return !side.contains(node->id) && node->rect.intersects(all);
        })) {
        return {all};
    }

    std::ranges::sort(members, {},
                      [&](const Node* node) { return std::pair(extentOf(node).top(), extentOf(node).left()); });
    std::vector<QRectF> runs;
    const Node* previous = nullptr;
    for (const Node* node : members) {
        const QRectF extent = extentOf(node);
        const bool continues =
            previous != nullptr && extentOf(previous).top() == extent.top() && !round &&
            (previous->unit == node->unit ||
             extent.left() - runs.back().right() < (diagram.arrangement == Diagram::Banks ? extent.width() : 40));
        previous = side.contains(node->id) ? node : nullptr;
        if (previous != nullptr && continues) {
            runs.back() |= extent;
        } else if (previous != nullptr) {
            runs.push_back(extent);
        }
    }
    return runs;
}

} // namespace

Annotations annotate(const Diagram& diagram, const Fabric& fabric, const Analysis& analysis) {
    if (diagram.arrangement == Diagram::Neighbours) {
        return {};
    }
    const NetworkAnalysis& network = analysis.networks[fabric.indexOf(diagram.network)];
    if (network.role != diagram.network) {
        return {};
    }
    Annotations annotations{.tiers = labelTiers(diagram, network.oversubscription),
                            .wireIsCut = std::vector<bool>(diagram.wires.size())};
    if (!network.bisection) {
        return annotations;
    }
    const Bisection& cut = *network.bisection;
    std::set<DeviceId> side;
    for (const NodeIndex node : cut.side) {
        side.insert(fabric.nodes[node].id);
    }
    annotations.cutOutlines = outline(diagram, side);
    const std::vector<bool> whole = wholeBlocks(diagram, side);
    for (std::size_t block = 0; block < whole.size() && diagram.arrangement == Diagram::Circle; ++block) {
        if (whole[block]) {
            annotations.cutGroups.push_back(diagram.blocks[block].outline);
        }
    }
    if (annotations.cutOutlines.empty() && annotations.cutGroups.empty()) {
        return annotations;
    }
    for (const LinkIndex link : cut.crossing) {
        if (const Diagram::Place* place = diagram.places.find(fabric.links[link].id);
            place != nullptr && place->wire >= 0) {
            annotations.wireIsCut[place->wire] = true;
        }
    }
    annotations.cutLabel = (cut.exact() ? Words::tr("narrowest cut: %1") : Words::tr("narrowest cut found: %1"))
                               .arg(toQt(describeLinks(fabric, cut.crossing)));
    const bool single = annotations.cutOutlines.size() == 1 && annotations.cutGroups.empty();
    annotations.cutFoot = {single ? annotations.cutOutlines.front().center().x() : diagram.bounds.center().x(),
                           footOf(diagram)};
    return annotations;
}

} // namespace railyard
