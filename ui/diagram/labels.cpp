#include "ui/diagram/labels.h"

#include <QRegularExpression>

namespace railyard {
namespace {

/// The whole name, then ever shorter ends of it: the end is what usually tells devices of one kind apart.
QStringList endsOf(const QString& name) {
    QStringList forms = {name};
    for (qsizetype i = 1; i < name.size(); ++i) {
        if (name[i].isLetterOrNumber() && !name[i - 1].isLetterOrNumber() && !name[i - 1].isSurrogate()) {
            forms.append(name.mid(i));
        }
    }
    static const QRegularExpression wordAndNumber("^\\D+(\\d{1,6})$");
    if (const QRegularExpressionMatch match = wordAndNumber.match(forms.back()); match.hasMatch()) {
        forms.append(match.captured(1));
    } else if (forms.back().size() > 6) {
        // A serial number differs at its end, and a maker's name at its start.
        const bool isSerial = std::ranges::any_of(forms.back(), [](QChar letter) { return letter.isDigit(); });
        for (const int letters : {5, 2}) {
            forms.append(isSerial ? "…" + name.right(letters) : name.left(letters) + "…");
        }
    }
    return forms;
}

/// Where a unit's leaves are named like "leaf-RAIL-UNIT", the end that they share tells nothing and is left out.
void dropSharedEnd(const std::vector<Node*>& leaves) {
    qsizetype shared = 0;
    for (const QString& end : leaves.front()->labels.mid(1)) {
        const auto hasIt = [&](const Node* leaf) {
            return leaf->labels.mid(1).contains(end) && leaf->name.endsWith(end);
        };
        if (std::ranges::all_of(leaves, hasIt)) {
            shared = std::max(shared, end.size());
        }
    }
    if (shared == 0) {
        return;
    }
    for (Node* leaf : leaves) {
        leaf->labels.removeIf([&](const QString& form) { return form.size() <= shared; });
        QString start = leaf->name.chopped(shared);
        if (!start.back().isLetterOrNumber()) {
            start.chop(1);
        }
        leaf->labels += endsOf(start);
    }
}

} // namespace

void addLabels(Diagram& diagram) {
    std::map<int, std::vector<Node*>> leavesByUnit;
    for (Node& node : diagram.nodes) {
        node.labels = endsOf(node.name);
        if (node.tier == 1) {
            leavesByUnit[node.unit].push_back(&node);
        }
    }
    for (const auto& [unit, leaves] : leavesByUnit) {
        if (leaves.size() > 1) {
            dropSharedEnd(leaves);
        }
    }
}

} // namespace railyard
