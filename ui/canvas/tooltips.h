// What the canvas says of the thing under the pointer.
#pragma once

#include "ui/canvas/scene.h"
#include "ui/diagram/view.h"

namespace railyard {

/// Plain text; empty for nothing.
QString tooltipAt(const Scene& scene, const View& view, QPointF pixel);
/// Both ports, the speed, and during playback the load each way.
QString describeLink(const Design& design, const LoadMeter& loads, LinkId id, DeviceId from);

} // namespace railyard
