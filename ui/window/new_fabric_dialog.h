// "New fabric…": the generator's options, with the counts that they give.
#pragma once

#include "core/generate/topologies.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace railyard {

class NewFabricDialog : public QDialog {
    Q_OBJECT

public:
    explicit NewFabricDialog(QWidget* parent);

    /// Valid once the dialog has been accepted.
    FabricRequest request() const;

private:
    QWidget* makePreview();
    void preview();

    QComboBox* server_;
    QSpinBox* servers_;
    QComboBox* switch_;
    QLineEdit* ratio_;
    QSpinBox* serversPerLeaf_;
    QSpinBox* spines_;
    QCheckBox* gateway_;
    QLabel* gpus_;
    QLabel* counts_;
    QToolButton* smallerUnit_;
    QPushButton* create_ = nullptr;
};

} // namespace railyard
