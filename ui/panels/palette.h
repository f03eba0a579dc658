// The palette: parts and wiring gestures to drag to the canvas.
#pragma once

#include "ui/canvas/palette_item.h"

#include <QWidget>

namespace railyard {

class PaletteList;

class Palette : public QWidget {
    Q_OBJECT

public:
    explicit Palette(QWidget* parent = nullptr);

Q_SIGNALS:
    /// By double click or Enter, for those who cannot or would rather not drag.
    void chosen(const railyard::PaletteItem& item);

private:
    void filter(const QString& text);

    PaletteList* list_;
};

} // namespace railyard
