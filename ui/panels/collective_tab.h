// The controls and charts of a collective.
#pragma once

#include "core/io/import/nccl_log.h"
#include "ui/document/document.h"
#include "ui/panels/workload_tab.h"

#include <memory>
#include <vector>

class QComboBox;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace railyard {

class ConditionsButton;
struct NcclLog;

class CollectiveTab : public WorkloadTab {
    Q_OBJECT

public:
    explicit CollectiveTab(Document& document);

    QString title() const override { return tr("Collective"); }
    Run prepare() const override;
    Run prepareForAnyDesign() const override { return runOn({}); }
    /// Lays the output of nccl-tests over the prediction; with an empty path, takes it away.
    void useLog(const QString& path);

private:
    Run runOn(const std::vector<DeviceId>& servers) const;
    void chooseServers(int index);
    void chooseLog();

    Document* document_;
    QComboBox* collective_;
    QComboBox* algorithm_;
    QLineEdit* size_;
    QComboBox* scope_;
    ConditionsButton* conditions_;
    QComboBox* placement_;
    QSpinBox* jobs_;
    QSpinBox* seeds_;
    QToolButton* logButton_;
    std::vector<DeviceId> servers_; ///< As they were selected, so that other things can be selected and failed.
    std::shared_ptr<const NcclLog> log_;
};

} // namespace railyard
