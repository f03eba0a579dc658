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
    /// How much larger words and lines are drawn. Unlike the rest, it is this window's alone and is not kept.
    double enlargement() const { return enlargement_; }
    void setEnlargement(double factor);

Q_SIGNALS:
    void changed(railyard::Preference preference);
    void enlarged();

private:
    void dress() const;

    std::set<Preference> chosen_;
    double enlargement_ = 1;
};

} // namespace railyard
