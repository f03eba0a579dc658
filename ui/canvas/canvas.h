// The canvas: one widget that paints three layers (cached structure, traffic, interaction) and routes input to tools.
#pragma once

#include "ui/canvas/drop_plan.h"
#include "ui/canvas/pointer_tool.h"
#include "ui/canvas/scene.h"
#include "ui/diagram/painter.h"

#include <QWidget>

namespace railyard {

class Canvas : public QWidget {
    Q_OBJECT

public:
    Canvas(Document& document, Playback& playback, QWidget* parent = nullptr);

    const Scene& scene() const { return scene_; }
    const View& view() const { return view_; }
    const Appearance& appearance() const { return appearance_; }

    void setColourBy(ColourBy colourBy);
    /// Brings these links out; none for the usual picture.
    void setPath(std::set<LinkId> links);
    void zoomBy(double factor);
    /// From then on the view also follows the design as it grows, until the user pans or zooms.
    void fitAll();
    /// Waits for the picture, if another network's has just been asked for.
    void fitSelection();
    /// As if the item had been dragged onto the selection, or else to the middle.
    void place(const PaletteItem& item);

Q_SIGNALS:
    void cutLabelClicked();
    /// What was under the pointer has been selected.
    void menuRequested(QPoint onScreen);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // canvas.cpp: the view and its painting.
    void sceneChanged();
    void playbackMoved();
    void invalidate();
    void paintStructure();
    void fit(const QRectF& bounds, double largestScale);
    void zoomAt(QPointF pixel, double factor);
    void panBy(QPointF pixels);
    // canvas_input.cpp: the pointer, keys and drops.
    void holdSpace(bool held);
    DropSite siteOf(const QDropEvent& event, bool dropped) const;
    void carryOut(const DropPlan& plan);
    QString describe(QPointF pixel) const;

    Document* document_;
    Playback* playback_;
    Scene scene_;
    PointerTool pointer_;
    View view_;
    Appearance appearance_;
    QPixmap structure_;
    bool structureIsStale_ = true;
    bool following_ = true;
    QRectF fitted_;
    bool selectionAwaitsFit_ = false;
    NetworkRole networkShown_ = NetworkRole::Gpu;
    std::size_t devicesShown_ = 0;
    int loadBucket_ = -1;
    QElapsedTimer sinceLoads_;
    qint64 loadsCostMs_ = 0;
    std::optional<QPointF> panningFrom_;
    bool spaceHeld_ = false;
    Feedback dropFeedback_;
};

} // namespace railyard
