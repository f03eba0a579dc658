#include "ui/canvas/pointer_tool.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/model/device_edits.h"
#include "core/model/link_edits.h"
#include "ui/theme/text.h"

#include <QCoreApplication>

namespace railyard {
namespace {

constexpr double dragPixels = 5;
/// The strip at the foot of a unit's frame, in the diagram's coordinates.
constexpr double captionReach = 30;

QString tr(const char* text) {
    return QCoreApplication::translate("PointerTool", text);
}

} // namespace

void PointerTool::press(const Diagram& diagram, QPointF point, double pixel, bool extend) {
    start_ = point;
    pixel_ = pixel;
    extend_ = extend;
    const Node* node = diagram.nodeAt(point, pixel);
    gesture_ = node != nullptr ? Gesture::PressedDevice : Gesture::PressedGround;
    if (node == nullptr) {
        pressCaption(diagram);
        return;
    }
    pressed_ = node->id;
    Selection selection = document_->selection();
    if (extend && selection.devices.erase(pressed_) > 0) {
        gesture_ = Gesture::None;
    } else {
        if (!extend && !selection.devices.contains(pressed_)) {
            selection = {};
        }
        selection.devices.insert(pressed_);
        for (int gpu = 0; gpu < node->gpus && node->gpus > 1 && node->gpuRect(gpu).width() >= 5 * pixel; ++gpu) {
            if (node->gpuRect(gpu).contains(point)) {
                selection.gpus[pressed_] = gpu;
            }
        }
    }
    document_->select(selection);
}

void PointerTool::pressCaption(const Diagram& diagram) {
    const auto holds = [&](const Frame& frame) {
        return frame.rect.contains(start_) && start_.y() > frame.rect.bottom() - captionReach;
    };
    const auto frame = std::ranges::find_if(diagram.frames, holds);
    if (frame == diagram.frames.end()) {
        return;
    }
    Selection selection = extend_ ? document_->selection() : Selection();
    for (const Node& node : diagram.nodes) {
        if (node.unit == frame - diagram.frames.begin()) {
            selection.devices.insert(node.id);
        }
    }
    document_->select(selection);
    gesture_ = Gesture::PressedDevice;
    pressed_ = {};
}

const Node* PointerTool::linkTarget(const Diagram& diagram, QPointF point) const {
    // A unit that is dragged by its caption only moves.
    const Node* node = pressed_ ? diagram.nodeAt(point) : nullptr;
    const bool exists = node != nullptr && document_->design().devices().find(node->id) != nullptr;
    return exists && !document_->selection().devices.contains(node->id) ? node : nullptr;
}

Document::Editor PointerTool::linksTo(DeviceId target) const {
    return [target, sources = document_->selection().devices](Draft& draft) {
        Cabler cabler(draft);
        for (const DeviceId source : sources) {
            cabler.connect(source, target);
        }
    };
}

void PointerTool::showDrag(const Diagram& diagram, QPointF point) {
    const Node* target = linkTarget(diagram, point);
    const std::set<DeviceId>& selected = document_->selection().devices;
    for (const DeviceId id : selected) {
        const Node* node = diagram.find(id);
        if (node != nullptr && target != nullptr) {
            feedback_.lines.emplace_back(node->rect.center(), target->rect.center());
        } else if (node != nullptr) {
            feedback_.ghosts.push_back(node->rect.translated(point - start_));
        }
    }
    if (target == nullptr || selected.empty()) {
        return;
    }
    feedback_.targets = {target->rect};
    feedback_.hint = document_->refusalOf(linksTo(target->id));
    feedback_.refused = !feedback_.hint.isEmpty();
    if (!feedback_.refused) {
        const QString sources = toQt(selected.size() == 1 ? document_->design().device(*selected.begin()).name
                                                          : counted(selected.size(), "device"));
        feedback_.hint = tr("Link %1 to %2").arg(sources, target->name);
    }
}

void PointerTool::move(const Diagram& diagram, QPointF point) {
    if (QLineF(start_, point).length() > dragPixels * pixel_) {
        if (gesture_ == Gesture::PressedDevice) {
            gesture_ = Gesture::Dragging;
        }
        if (gesture_ == Gesture::PressedGround) {
            gesture_ = Gesture::Marquee;
        }
    }
    feedback_ = {.pointer = point};
    if (gesture_ == Gesture::Dragging) {
        showDrag(diagram, point);
    }
    if (gesture_ == Gesture::Marquee) {
        feedback_.marquee = QRectF(start_, point).normalized().adjusted(0, 0, pixel_, pixel_);
    }
}

void PointerTool::clickGround(const Diagram& diagram) {
    Selection selection = extend_ ? document_->selection() : Selection();
    if (const Wire* wire = diagram.wireAt(start_, 4 * pixel_); wire != nullptr && wire->shape != Wire::Bus) {
        selection.links.insert(wire->links.begin(), wire->links.end());
    } else if (wire != nullptr) {
        // A rail is its leaves and their links, in every unit.
        for (const Wire& other : diagram.wires) {
            if (other.shape == Wire::Bus &&
                (other.leaf == wire->leaf || (wire->rail >= 0 && other.rail == wire->rail))) {
                selection.devices.insert(other.leaf);
                selection.links.insert(other.links.begin(), other.links.end());
            }
        }
    }
    document_->select(selection);
}

void PointerTool::release(const Diagram& diagram, QPointF point) {
    move(diagram, point);
    const Gesture gesture = gesture_;
    const QRectF marquee = feedback_.marquee;
    cancel();
    if (gesture == Gesture::PressedGround) {
        clickGround(diagram);
    } else if (gesture == Gesture::PressedDevice && pressed_ && !extend_) {
        document_->select({.devices = {pressed_}, .gpus = document_->selection().gpus});
    } else if (gesture == Gesture::Marquee) {
        Selection selection = extend_ ? document_->selection() : Selection();
        for (const Node& node : diagram.nodes) {
            if (marquee.intersects(node.rect)) {
                selection.devices.insert(node.id);
            }
        }
        document_->select(selection);
    } else if (gesture == Gesture::Dragging) {
        if (const Node* target = linkTarget(diagram, point)) {
            document_->edit(tr("Link"), linksTo(target->id));
        } else {
            moveSelection(diagram, point - start_);
        }
    }
}

void PointerTool::cancel() {
    gesture_ = Gesture::None;
    feedback_ = {};
}

void PointerTool::moveSelection(const Diagram& diagram, QPointF distance) {
    document_->edit(tr("Move"), [&](Draft& draft) {
        for (const DeviceId id : document_->selection().devices) {
            const Node* node = diagram.find(id);
            if (node == nullptr) {
                continue;
            }
            if (diagram.network != NetworkRole::Gpu && !draft.design().linksOf(id).empty()) {
                fail("the picture of the {} network lays itself out; move devices in that of the GPU network",
                     roleTitle(diagram.network));
            }
            // The diagram may not show the last nudge yet.
            const Position from = draft.design().device(id).position.value_or(Position{node->rect.x(), node->rect.y()});
            const auto moved = [](double start, double by) {
                return std::clamp(start + std::round(by), -limits::coordinate, limits::coordinate);
            };
            placeDevice(draft, id, Position{moved(from.x, distance.x()), moved(from.y, distance.y())});
        }
    });
}

} // namespace railyard
