// A button whose pop-up holds the conditions that a workload runs under. Its text says how many are not the usual ones.
#pragma once

#include "core/workloads/conditions.h"

#include <QToolButton>

#include <array>
#include <vector>

class QComboBox;
class QFormLayout;
class QFrame;
class QSpinBox;

namespace railyard {

class ConditionsButton : public QToolButton {
    Q_OBJECT

public:
    ConditionsButton();

    /// Adds a control of the workload's own. What it holds now counts as usual.
    QComboBox* addChoice(const QString& name, const QStringList& items, const QString& help);
    QSpinBox* addCount(const QString& name, QSpinBox* count, const QString& help);

    RunOptions options() const;

Q_SIGNALS:
    void changed();

private:
    void addRow(const QString& name, QWidget* control, const QString& help);
    void showPopup();
    void announce();

    struct Control {
        QString name;
        QWidget* widget;
        const char* property;
        QVariant usual;
    };

    QFrame* popup_;
    std::array<QFormLayout*, 2> columns_{};
    std::vector<Control> controls_;
    QComboBox* routing_;
    QSpinBox* queuePairs_;
    QComboBox* detours_;
    QComboBox* transport_;
    QSpinBox* mtu_;
    QComboBox* gpuDirect_;
    QComboBox* pxn_;
    QComboBox* ideal_;
    QSpinBox* faultsAt_;
    QSpinBox* seed_;
};

} // namespace railyard
