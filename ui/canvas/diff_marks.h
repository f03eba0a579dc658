// Draws the differences from another design over the canvas, each kind in its own colour and dashes.
#pragma once

#include "core/analysis/wiring_diff.h"
#include "ui/canvas/canvas.h"

#include <QWidget>

class QPainter;

namespace railyard {

class DiffMarks : public QWidget {
public:
    explicit DiffMarks(Canvas& canvas);
    void present(std::vector<Difference> differences);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void paintMark(QPainter& painter, const Difference& difference) const;

    const Canvas* canvas_;
    std::vector<Difference> differences_;
};

} // namespace railyard
