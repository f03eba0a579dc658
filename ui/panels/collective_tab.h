// The controls and charts of a collective.
#pragma once

#include "ui/panels/workload_tab.h"

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace railyard {

class CollectiveTab : public WorkloadTab {
    Q_OBJECT

public:
    CollectiveTab();

    QString title() const override { return tr("Collective"); }
    Run prepare() const override;

private:
    QComboBox* collective_;
    QLineEdit* size_;
    QComboBox* placement_;
    QSpinBox* seed_;
    QComboBox* realism_;
};

} // namespace railyard
