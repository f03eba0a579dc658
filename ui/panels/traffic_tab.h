// The controls and charts of a traffic pattern, or of a matrix from a file.
#pragma once

#include "ui/panels/workload_tab.h"

class QComboBox;
class QLineEdit;

namespace railyard {

class ConditionsButton;

class TrafficTab : public WorkloadTab {
    Q_OBJECT

public:
    TrafficTab();

    QString title() const override { return tr("Traffic"); }
    Run prepare() const override;
    void useMatrix(const QString& path);

private:
    void chooseSource(int index);

    QComboBox* source_;
    QLineEdit* size_;
    ConditionsButton* conditions_;
    QString matrixPath_;
    int chosen_ = 0;
};

} // namespace railyard
