// The left button on the canvas: click to select, drag over nothing for a marquee, drag a device to move it, and drag
// it onto another to link them. It takes input, and changes the design only through the document.
#pragma once

#include "ui/canvas/feedback.h"
#include "ui/document/document.h"

namespace railyard {

class PointerTool {
public:
    explicit PointerTool(Document& document) : document_(&document) {}

    /// Points are in the diagram's coordinates, and `pixel` is the size of one there.
    void press(const Diagram& diagram, QPointF point, double pixel, bool extend);
    void move(const Diagram& diagram, QPointF point);
    void release(const Diagram& diagram, QPointF point);
    void cancel();
    /// Moves the selected devices, as one undo step.
    void moveSelection(const Diagram& diagram, QPointF distance);

    bool isActive() const { return gesture_ != Gesture::None; }
    const Feedback& feedback() const { return feedback_; }

private:
    enum class Gesture { None, PressedDevice, PressedGround, Dragging, Marquee };

    const Node* linkTarget(const Diagram& diagram, QPointF point) const;
    Document::Editor linksTo(DeviceId target) const;
    void pressCaption(const Diagram& diagram);
    void showDrag(const Diagram& diagram, QPointF point);
    void clickGround(const Diagram& diagram);

    Document* document_;
    Gesture gesture_ = Gesture::None;
    QPointF start_;
    double pixel_ = 1;
    bool extend_ = false;
    DeviceId pressed_; ///< None for a unit's caption.
    Feedback feedback_;
};

} // namespace railyard
