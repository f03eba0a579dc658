#include "ui/canvas/scene.h"

namespace railyard {

Scene::Scene(Document& document, Playback& playback) : document_(&document), playback_(&playback) {
    // A small fabric compiles before this runs out. A large one is drawn meanwhile as the last fabric plus the edits.
    patience_.setSingleShot(true);
    patience_.setInterval(60);
    connect(&patience_, &QTimer::timeout, this, &Scene::redraw);
    connect(&document, &Document::designChanged, this, [this] {
        if (!document_->isCompiling()) {
            redraw();
        } else if (!document_->fabric()->nodes.empty()) {
            patience_.start();
        }
    });
    connect(&document, &Document::replaced, this, [this] {
        patience_.stop();
        drawing_.cancel();
        annotating_.cancel();
        show(std::make_shared<const Diagram>(), {});
    });
    connect(&document, &Document::fabricChanged, this, &Scene::redraw);
    connect(&document, &Document::networkChanged, this, &Scene::redraw);
    connect(&document, &Document::analysisChanged, this, &Scene::reannotate);
    connect(&playback, &Playback::replayChanged, this, [this] {
        resetParticles();
        Q_EMIT changed();
    });
}

QRectF Scene::bounds() const {
    return showsQueues() ? particles_->stage() : diagram_->bounds;
}

void Scene::redraw() {
    patience_.stop();
    annotating_.cancel();
    drawing_.start(
        [design = document_->design(), fabric = document_->fabric(), network = document_->network(),
         checked = document_->checked()](const std::stop_token& stop) {
            auto diagram = std::make_shared<const Diagram>(buildDiagram(design, *fabric, network, stop));
            return std::pair(diagram, annotate(*diagram, *checked->fabric, checked->analysis));
        },
        [this, used = document_->checked()](std::pair<std::shared_ptr<const Diagram>, Annotations> drawn) {
            show(std::move(drawn.first), std::move(drawn.second));
            if (used != document_->checked()) {
                reannotate();
            }
        });
}

void Scene::reannotate() {
    if (drawing_.isRunning()) {
        return;
    }
    annotating_.start([diagram = diagram_, checked = document_->checked()](
                          const std::stop_token&) { return annotate(*diagram, *checked->fabric, checked->analysis); },
                      [this](Annotations annotations) {
                          annotations_ = std::move(annotations);
                          Q_EMIT changed();
                      });
}

void Scene::show(std::shared_ptr<const Diagram> diagram, Annotations annotations) {
    diagram_ = std::move(diagram);
    annotations_ = std::move(annotations);
    resetParticles();
    Q_EMIT changed();
}

void Scene::resetParticles() {
    particles_.reset();
    if (playback_->replay()) {
        particles_.emplace(*playback_->replay(), *diagram_);
    }
}

} // namespace railyard
