#include "ui/canvas/canvas.h"

#include "ui/canvas/traffic_painter.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace railyard {
namespace {

/// Room for the legend and tier labels above, and for the cut's label below.
constexpr QMarginsF fitMargins(24, 48, 24, 58);
constexpr double chipsHeight = 18;
constexpr double largestFitScale = 1.2;

void paintBlankHint(QPainter& painter, const QRectF& area) {
    QRectF box(0, 0, 520, 190);
    box.moveCenter(area.center());
    painter.setPen(QPen(theme().border, 1.5, Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box, 12, 12);
    painter.setPen(theme().text);
    painter.setFont(interfaceFont(18, QFont::DemiBold));
    painter.drawText(box.adjusted(0, 30, 0, 0), Qt::AlignHCenter, Canvas::tr("Drag a GPU server here from the left"));
    painter.setPen(theme().muted);
    painter.setFont(interfaceFont(13));
    double top = 76;
    for (const QString& line : {Canvas::tr("Set the count above the servers, or hold Shift, to place many."),
                                Canvas::tr("Then drop All rails on the servers, and Spine layer on the leaves."),
                                Canvas::tr("Or choose New fabric… to generate a whole cluster.")}) {
        painter.drawText(box.adjusted(0, top, 0, 0), Qt::AlignHCenter, line);
        top += 28;
    }
}

} // namespace

Canvas::Canvas(Document& document, Playback& playback, QWidget* parent)
    : QWidget(parent), document_(&document), playback_(&playback), scene_(document, playback), pointer_(document) {
    setAcceptDrops(true);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setAccessibleName(tr("Fabric diagram"));
    setMinimumSize(320, 200);
    connect(&scene_, &Scene::changed, this, &Canvas::sceneChanged);
    connect(&playback, &Playback::moved, this, &Canvas::playbackMoved);
    connect(&document, &Document::selectionChanged, this, [this] {
        appearance_.selection = document_->selection();
        invalidate();
    });
    // What was being dragged may have changed, and finishing the drag after an undo would cost the redo.
    connect(&document, &Document::designChanged, this, [this] { pointer_.cancel(); });
    connect(&document, &Document::replaced, this, [this] {
        fitted_ = {};
        fitAll();
    });
}

void Canvas::invalidate() {
    structureIsStale_ = true;
    update();
}

void Canvas::setColourBy(ColourBy colourBy) {
    appearance_.colourBy = colourBy;
    invalidate();
}

void Canvas::setPath(std::set<LinkId> links) {
    appearance_.path = std::move(links);
    invalidate();
}

void Canvas::sceneChanged() {
    if (std::exchange(networkShown_, scene_.diagram().network) != scene_.diagram().network) {
        fitAll();
    }
    loadBucket_ = -1;
    appearance_.wireLoads.clear();
    // The view moves only when it must: for labels too if devices came or went, else only for the devices themselves.
    const bool countChanged =
        std::exchange(devicesShown_, scene_.diagram().nodes.size()) != scene_.diagram().nodes.size();
    const QRectF shown =
        view_.toPixels(scene_.bounds()).marginsAdded(countChanged ? QMarginsF(0, 24, 0, 46) : QMarginsF());
    const bool justOpened = fitted_.isNull() && document_->undoStack().count() == 0;
    if (following_ && !scene_.bounds().isNull() && (justOpened || !view_.viewport.contains(shown))) {
        // A design that is being drawn only ever shrinks to fit, which keeps room for the next drop.
        fit(scene_.bounds(), justOpened ? largestFitScale : view_.scale);
    }
    if (std::exchange(selectionAwaitsFit_, false)) {
        fitSelection();
    }
    playbackMoved();
    invalidate();
}

void Canvas::playbackMoved() {
    const ParticleField* field = scene_.particles();
    const bool hasQueues = scene_.showsQueues();
    if (std::exchange(appearance_.underServersIsTaken, hasQueues) != hasQueues) {
        if (following_) {
            fitAll();
        }
        invalidate();
    }
    const int bucket = field != nullptr ? ParticleField::bucketAt(playback_->progress()) : -1;
    // While playing, loads take at most a tenth of the time, however large the fabric.
    const bool due =
        !playback_->isPlaying() || loadBucket_ < 0 || sinceLoads_.elapsed() >= std::max<qint64>(100, 10 * loadsCostMs_);
    if (bucket != loadBucket_ && due) {
        sinceLoads_.start();
        loadBucket_ = bucket;
        std::vector<float> loads = field != nullptr ? field->wireLoads(bucket) : std::vector<float>();
        structureIsStale_ = structureIsStale_ || loads != appearance_.wireLoads;
        appearance_.wireLoads = std::move(loads);
        loadsCostMs_ = sinceLoads_.elapsed();
    }
    update();
}

void Canvas::fit(const QRectF& bounds, double largestScale) {
    const QRectF room = view_.viewport.marginsRemoved(
        fitMargins + QMarginsF(0, document_->fabric()->networks.size() > 1 ? chipsHeight : 0, 0, 0));
    view_.scale = bounds.isNull() || room.isEmpty()
                      ? 1
                      : std::min({largestScale, room.width() / bounds.width(), room.height() / bounds.height()});
    view_.offset = room.center() - bounds.center() * view_.scale;
    fitted_ = bounds;
    invalidate();
}

void Canvas::fitAll() {
    following_ = true;
    fit(scene_.bounds(), scene_.showsQueues() ? 2 * largestFitScale : largestFitScale);
}

void Canvas::fitSelection() {
    selectionAwaitsFit_ = scene_.diagram().network != document_->network();
    QRectF bounds;
    for (const DeviceId id : document_->selection().devices) {
        if (const Node* node = scene_.diagram().find(id)) {
            bounds |= node->rect;
        }
    }
    for (const LinkId id : document_->selection().links) {
        bounds |= scene_.diagram().pathOf(id, {}).boundingRect();
    }
    if (bounds.isNull()) {
        return;
    }
    following_ = false;
    fit(bounds, largestFitScale);
}

void Canvas::zoomBy(double factor) {
    zoomAt(view_.viewport.center(), factor);
}

void Canvas::zoomAt(QPointF pixel, double factor) {
    const QPointF fixed = view_.toDiagram(pixel);
    view_.scale = std::clamp(view_.scale * factor, std::min(view_.scale, 0.0005), 6.0);
    panBy(pixel - view_.toPixels(fixed));
}

void Canvas::panBy(QPointF pixels) {
    view_.offset += pixels;
    following_ = false;
    invalidate();
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
    view_.viewport = rect();
    if (following_) {
        fitAll();
    }
    invalidate();
}

void Canvas::paintStructure() {
    if (const QSize pixels = size() * devicePixelRatioF(); structure_.size() != pixels) {
        structure_ = QPixmap(pixels);
        structure_.setDevicePixelRatio(devicePixelRatioF());
    }
    structure_.fill(theme().canvas);
    QPainter painter(&structure_);
    paintDiagram(painter, scene_.diagram(), scene_.annotations(), appearance_, view_);
    if (const ParticleField* field = scene_.particles()) {
        paintStandInGateway(painter, *field, view_);
    }
    paintLegend(painter, scene_.diagram(), appearance_.colourBy, view_.viewport.topRight() + QPointF(-8, 8));
    structureIsStale_ = false;
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    if (structureIsStale_ || structure_.devicePixelRatio() != devicePixelRatioF()) {
        paintStructure();
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, structure_);
    painter.setRenderHint(QPainter::Antialiasing);
    if (const ParticleField* field = scene_.particles()) {
        paintParticles(painter, field->at(playback_->progress()), view_);
        if (scene_.showsQueues()) {
            paintReplicas(painter, *playback_->replay(), scene_.diagram(), playback_->simulatedSeconds(), view_);
        }
    }
    if (document_->design().devices().empty() && dropFeedback_.ghosts.empty()) {
        paintBlankHint(painter, view_.viewport);
    }
    paintFeedback(painter, pointer_.isActive() ? pointer_.feedback() : dropFeedback_, view_);
}

} // namespace railyard
