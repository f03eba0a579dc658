// The moving layer of the canvas: particles, and the batch and queue of each replica.
#pragma once

#include "ui/canvas/particles.h"
#include "ui/diagram/view.h"

class QPainter;

namespace railyard {

/// Belongs in the cached layer: it does not move.
void paintStandInGateway(QPainter& painter, const QRectF& gateway, const std::vector<QPolygonF>& links,
                         const View& view);
void paintParticles(QPainter& painter, const std::vector<Particle>& particles, const View& view);
/// With a legend at the bottom left.
void paintReplicas(QPainter& painter, const Replay& replay, const Diagram& diagram, double seconds, const View& view);

} // namespace railyard
