// The inspector follows the selection and edits all of it at once. There is no Apply: each change is an undo step.
#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace railyard {

class Inspector : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(Document& document, QWidget* parent = nullptr);

    void startRenaming();

private:
    void rebuild();
    void addDesignRows();
    void addDeviceRows(const std::vector<DeviceId>& devices);
    void addTypeRow(const std::vector<DeviceId>& devices);
    void addServerRows(const std::vector<DeviceId>& servers);
    void addDomainRow(const std::vector<DeviceId>& servers);
    void addMtuRow(const std::vector<DeviceId>& devices);
    void addServerFacts(const ServerSpec& spec);
    void addSwitchRows(DeviceId id);
    void addLinkRows(const std::vector<LinkId>& links);
    template <class Ids>
    void addStateRow(const Ids& ids, const std::set<double>& healths);

    void addRow(const QString& name, QWidget* field);
    void addFact(const QString& name, const std::string& text);
    void addField(const QString& name, const std::string& text,
                  const std::function<void(Draft&, const std::string&)>& change);
    /// With a `current` of -1, `other` stands in the box.
    void addChoice(const QString& name, const QStringList& choices, int current, const QString& other,
                   const std::function<void(Draft&, int)>& change);
    void apply(const QString& name, const Document::Editor& editor);

    Document* document_;
    QLabel* heading_;
    QGridLayout* rows_;
    int rowCount_ = 0;
    bool rebuilding_ = false;
};

} // namespace railyard
