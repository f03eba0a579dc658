// The canvas's input: the pointer, the keys, and drops from the palette.
#include "core/analysis/explanation.h"
#include "ui/canvas/canvas.h"
#include "ui/theme/text.h"

#include <QContextMenuEvent>
#include <QDragEnterEvent>
#include <QMenu>
#include <QMimeData>
#include <QToolTip>

namespace railyard {
namespace {

constexpr double nudge = 8;

} // namespace

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString text = describe(help->pos());
        QToolTip::showText(help->globalPos(),
                           text.isEmpty() ? text : "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>", this);
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        if (const auto* pinch = static_cast<QNativeGestureEvent*>(event);
            pinch->gestureType() == Qt::ZoomNativeGesture) {
            zoomAt(pinch->position(), 1 + pinch->value());
            return true;
        }
    }
    return QWidget::event(event);
}

QString Canvas::describe(QPointF pixel) const {
    const Design& design = document_->design();
    if (appearance_.showsCut() && cutLabelRect(scene_.annotations(), view_).contains(pixel)) {
        return tr("The dashed line encloses half of the servers.\nClick to see the links that cross it.");
    }
    if (const Node* node = scene_.diagram().nodeAt(view_.toDiagram(pixel));
        node != nullptr && design.devices().find(node->id) != nullptr) {
        return node->name + "\n" + toQt(design.partOf(node->id).name) +
               (node->ports.isEmpty() ? "" : tr(" · %1 ports").arg(node->ports));
    }
    const Wire* wire = scene_.diagram().wireAt(view_.toDiagram(pixel), 4 / view_.scale);
    if (wire == nullptr || !scene_.isCurrent()) {
        return {};
    }
    std::vector<LinkIndex> links;
    links.reserve(wire->links.size());
    for (const LinkId id : wire->links) {
        links.push_back(document_->fabric()->indexOf(id));
    }
    const QString leaf = wire->leaf ? toQt(design.device(wire->leaf).name) : QString();
    QString text = toQt(describeLinks(*document_->fabric(), links)) + "\n";
    const QString ends = toQt(design.device(wire->ends[0]).name + " – " + design.device(wire->ends[1]).name);
    const bool oneTrunk = std::ranges::all_of(wire->links, [&](LinkId id) {
        return std::array{design.link(id).a.device, design.link(id).z.device} == wire->ends;
    });
    text += wire->leaf ? tr("to %1").arg(leaf) : (oneTrunk ? ends : tr("such as %1").arg(ends));
    if (!appearance_.wireLoads.empty()) {
        text +=
            tr("\nload about %1").arg(toQt(formatPercent(appearance_.wireLoads[wire - scene_.diagram().wires.data()])));
    }
    return text;
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::MiddleButton || (event->button() == Qt::LeftButton && spaceHeld_)) {
        panningFrom_ = event->position();
        setCursor(Qt::ClosedHandCursor);
    } else if (event->button() == Qt::LeftButton && appearance_.showsCut() &&
               cutLabelRect(scene_.annotations(), view_).contains(event->position())) {
        Q_EMIT cutLabelClicked();
    } else if (event->button() == Qt::LeftButton) {
        const bool extend = event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
        pointer_.press(scene_.diagram(), view_.toDiagram(event->position()), 1 / view_.scale, extend);
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (panningFrom_) {
        panBy(event->position() - *std::exchange(panningFrom_, event->position()));
    } else if (pointer_.isActive()) {
        pointer_.move(scene_.diagram(), view_.toDiagram(event->position()));
        update();
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(panningFrom_, std::nullopt)) {
        holdSpace(spaceHeld_);
    } else if (event->button() == Qt::LeftButton && pointer_.isActive()) {
        pointer_.release(scene_.diagram(), view_.toDiagram(event->position()));
        update();
    }
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    pointer_.cancel();
    if (event->reason() == QContextMenuEvent::Mouse) {
        const QPointF point = view_.toDiagram(event->pos());
        const Node* node = scene_.diagram().nodeAt(point, 1 / view_.scale);
        const Wire* wire = node != nullptr ? nullptr : scene_.diagram().wireAt(point, 4 / view_.scale);
        const Selection& selection = document_->selection();
        if (node != nullptr && !selection.devices.contains(node->id)) {
            document_->select({.devices = {node->id}});
        } else if (wire != nullptr && !selection.links.contains(wire->links.front())) {
            document_->select({.links = {wire->links.begin(), wire->links.end()}});
        } else if (node == nullptr && wire == nullptr) {
            document_->select({});
        }
    }
    Q_EMIT menuRequested(event->globalPos());
}

void Canvas::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoomAt(event->position(), std::pow(1.2, event->angleDelta().y() / 120.0));
        return;
    }
    const QPointF pixels =
        event->pixelDelta().isNull() ? QPointF(event->angleDelta()) / 2 : QPointF(event->pixelDelta());
    panBy(event->modifiers().testFlag(Qt::ShiftModifier) && pixels.x() == 0 ? pixels.transposed() : pixels);
}

void Canvas::holdSpace(bool held) {
    spaceHeld_ = held;
    setCursor(held ? Qt::OpenHandCursor : Qt::ArrowCursor);
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    static const std::map<int, QPointF> arrows = {
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    if (const auto arrow = arrows.find(event->key()); arrow != arrows.end()) {
        if (document_->selection().devices.empty()) {
            panBy(arrow->second * -48);
        } else {
            pointer_.moveSelection(scene_.diagram(), arrow->second * nudge);
        }
    } else if (event->key() == Qt::Key_Escape) {
        if (!pointer_.isActive()) {
            document_->select({});
        }
        pointer_.cancel();
        update();
    } else if (event->key() == Qt::Key_Space) {
        if (!event->isAutoRepeat()) {
            holdSpace(true);
        }
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && !event->isAutoRepeat()) {
        holdSpace(false);
    }
}

void Canvas::focusOutEvent(QFocusEvent* /*event*/) {
    holdSpace(false);
}

DropSite Canvas::siteOf(const QDropEvent& event, bool dropped) const {
    return {*document_,
            scene_.diagram(),
            view_.toDiagram(event.position()),
            3 / view_.scale,
            event.modifiers().testFlag(Qt::ShiftModifier),
            dropped};
}

void Canvas::dragEnterEvent(QDragEnterEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(PaletteItem::from(*event->mimeData()).has_value());
}

void Canvas::dragMoveEvent(QDragMoveEvent* event) {
    if (const std::optional<PaletteItem> item = PaletteItem::from(*event->mimeData())) {
        dropFeedback_ = planDrop(*item, siteOf(*event, false)).feedback;
        // Even a refused drop is taken, so that its reason can stay on show.
        event->setDropAction(Qt::CopyAction);
        event->accept();
        update();
    }
}

void Canvas::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
    dropFeedback_ = {};
    update();
}

void Canvas::dropEvent(QDropEvent* event) {
    dragLeaveEvent(nullptr);
    if (const std::optional<PaletteItem> item = PaletteItem::from(*event->mimeData())) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
        setFocus();
        carryOut(planDrop(*item, siteOf(*event, true)));
    }
}

void Canvas::place(const PaletteItem& item) {
    const std::set<DeviceId>& selected = document_->selection().devices;
    const Node* node = selected.empty() ? nullptr : scene_.diagram().find(*selected.begin());
    if (node == nullptr && (item.kind == PaletteItem::Rail || item.kind == PaletteItem::AllRails)) {
        const std::vector<Node>& nodes = scene_.diagram().nodes;
        const auto unwired = std::ranges::find_if(nodes, [](const Node& server) {
            return server.gpus > 0 && std::ranges::count(server.nics, SlotState::Free) > 0;
        });
        node = unwired == nodes.end() ? nullptr : &*unwired;
    }
    const QPointF point = node != nullptr ? node->rect.center() : view_.toDiagram(view_.viewport.center());
    // A negative reach meets no device, so a part is added and never swapped in by chance.
    carryOut(planDrop(item, {.document = *document_,
                             .diagram = scene_.diagram(),
                             .point = point,
                             .reach = node != nullptr ? 0.0 : -1.0,
                             .dropped = true}));
}

void Canvas::carryOut(const DropPlan& plan) {
    if (plan.choices.empty()) {
        Q_EMIT document_->refused(plan.feedback.hint);
    } else if (plan.choices.size() == 1 && plan.choices.front().possible) {
        document_->edit(plan.undoLabel, plan.choices.front().editor);
    } else {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const DropChoice& choice : plan.choices) {
            const auto act = [this, label = plan.undoLabel, editor = choice.editor] { document_->edit(label, editor); };
            menu->addAction(QString(choice.label).replace("&", "&&"), this, act)->setEnabled(choice.possible);
        }
        // Its choices name devices as they were at the drop.
        connect(document_, &Document::designChanged, menu, &QMenu::close);
        // The drag still holds the pointer until its event returns.
        QTimer::singleShot(
            0, menu, [menu, at = mapToGlobal(view_.toPixels(plan.feedback.pointer).toPoint())] { menu->popup(at); });
    }
}

} // namespace railyard
