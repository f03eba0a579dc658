// Labelled bars, one under the other, each with its figure at its end.
#pragma once

#include <QString>
#include <QWidget>

#include <vector>

namespace railyard {

struct Bar {
    QString name;
    double value = 0;
    QString text;
    int colour = 0; ///< That of a rail.
};

class BarView : public QWidget {
public:
    void present(std::vector<Bar> bars);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Bar> bars_;
};

} // namespace railyard
