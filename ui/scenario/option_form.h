// A workload's controls, each of which stands for one option of a scenario. A few are in rows, and the rest in a pop-up
// whose button says how many of them are not as usual.
#pragma once

#include "ui/widgets/option_field.h"

#include <QWidget>

#include <set>

class QFrame;
class QHBoxLayout;
class QLabel;
class QToolButton;

namespace railyard {

class OptionForm : public QWidget {
    Q_OBJECT

public:
    /// `more` names the pop-up.
    explicit OptionForm(const QString& more = tr("Conditions"));

    void startRow();
    /// Ends the rows. Later controls go into the pop-up.
    void startPopup();
    void addBesideButton(QWidget* widget);

    /// The control that it returns stands for the option.
    QWidget* add(const OptionSpec& spec);
    /// The last control is hidden, and its option left out, unless this holds too.
    void onlyWhen(std::function<bool()> applies);

    /// Once all are there. What they hold now counts as usual.
    void finish();

    std::string valueOf(const std::string& key) const;
    /// With whatever was loaded that no control can show.
    OptionTexts values() const;
    void load(const OptionTexts& values);
    void lockAllBut(const std::optional<std::set<std::string>>& free);
    void set(const std::string& key, const std::string& value);

Q_SIGNALS:
    void changed();

private:
    struct Control : OptionField {
        std::string key;
        QLabel* label = nullptr;
        std::function<bool()> applies = [] { return true; };
        std::string usual;
        std::string asLoaded;
    };

    void showPopup();
    void announce();

    QHBoxLayout* row_ = nullptr;
    QToolButton* button_;
    QFrame* popup_;
    bool fillsPopup_ = false;
    std::vector<Control> controls_;
    OptionTexts loaded_;
    bool loading_ = true;
};

} // namespace railyard
