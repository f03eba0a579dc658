// The diagram of the open document, rebuilt in the background after each change, with its annotations and particles.
#pragma once

#include "ui/canvas/particles.h"
#include "ui/diagram/annotations.h"
#include "ui/document/document.h"

namespace railyard {

class Scene : public QObject {
    Q_OBJECT

public:
    Scene(Document& document, Playback& playback);

    const Diagram& diagram() const { return *diagram_; }
    const Annotations& annotations() const { return annotations_; }
    /// Null unless a replay is showing.
    const ParticleField* particles() const { return playback_->isShowing() ? &*particles_ : nullptr; }
    bool showsQueues() const { return playback_->isShowing() && playback_->replay()->replicas; }
    /// What is worth looking at: the whole diagram, or during inference the replicas and the way to them.
    QRectF bounds() const;
    /// Whether it shows the design as it is now, with its analysis.
    bool isCurrent() const { return !document_->isChecking() && !drawing_.isRunning() && !annotating_.isRunning(); }

Q_SIGNALS:
    void changed();

private:
    void redraw();
    void reannotate();
    void show(std::shared_ptr<const Diagram> diagram, Annotations annotations);
    void resetParticles();

    Document* document_;
    Playback* playback_;
    std::shared_ptr<const Diagram> diagram_ = std::make_shared<const Diagram>();
    Annotations annotations_;
    std::optional<ParticleField> particles_;
    QTimer patience_;
    Job drawing_;
    Job annotating_;
};

} // namespace railyard
