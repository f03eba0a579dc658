// The user's choices about the window, which outlast it.
#pragma once

#include <QObject>

#include <set>

namespace railyard {

enum class Preference { LightTheme, ReducedMotion, WheelZooms, Snap, Overview, Charts };

class Preferences : public QObject {
    Q_OBJECT

public:
    /// Also puts the chosen theme on the application.
    Preferences();

    bool has(Preference preference) const { return chosen_.contains(preference); }
    void set(Preference preference, bool chosen);

Q_SIGNALS:
    void changed(railyard::Preference preference);

private:
    void dress() const;

    std::set<Preference> chosen_;
};

} // namespace railyard
