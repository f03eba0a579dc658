// The controls and charts of inference.
#pragma once

#include "ui/panels/workload_tab.h"

class QComboBox;
class QDoubleSpinBox;
class QSpinBox;

namespace railyard {

class InferenceTab : public WorkloadTab {
    Q_OBJECT

public:
    InferenceTab();

    QString title() const override { return tr("Inference"); }
    Run prepare() const override;
    /// Takes the requests from a trace file.
    void useTrace(const QString& path);

private:
    void chooseSource(int index);
    void showSource();

    QComboBox* model_;
    QComboBox* precision_;
    QComboBox* tensorParallel_;
    QSpinBox* replicas_;
    QComboBox* policy_;
    QComboBox* source_;
    QDoubleSpinBox* rate_;
    QSpinBox* count_;
    QSpinBox* inputTokens_;
    QSpinBox* outputTokens_;
    QDoubleSpinBox* speedUp_;
    QString tracePath_;
};

} // namespace railyard
