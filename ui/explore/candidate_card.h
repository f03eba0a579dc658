// One design of an exploration: its picture, its figures, and why it won or lost.
#pragma once

#include "core/explore/explorer.h"
#include "ui/jobs/background_task.h"

#include <QFrame>

class QGridLayout;
class QLabel;
class QToolButton;

namespace railyard {

class CandidateCard : public QFrame {
    Q_OBJECT

public:
    CandidateCard();

    /// The picture and the slower figures follow from the background. `own` is the user's fabric.
    void present(const std::shared_ptr<const Brief>& brief, const Exploration& found, const Candidate& candidate,
                 const std::shared_ptr<const Fabric>& own);
    /// It names the design that waits for a second, or is empty.
    void showPicked(const QString& title);

Q_SIGNALS:
    void openRequested();
    void pickRequested();

private:
    void showFacts(const std::vector<std::pair<std::string, std::string>>& facts);

    std::vector<std::pair<std::string, std::string>> shownFacts_;
    QLabel* title_;
    QLabel* picture_;
    QGridLayout* facts_;
    QLabel* verdict_;
    QToolButton* open_;
    QToolButton* pick_;
    std::optional<Candidate> examined_; ///< The design in the picture.
    BackgroundTask previewing_{this};
};

} // namespace railyard
