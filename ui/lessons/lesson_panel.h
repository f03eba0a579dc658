// Leads through a lesson: it shows each step's words, asks for its design and scenario, and checks the task after every
// change.
#pragma once

#include "core/lessons/hand_in.h"
#include "ui/document/document.h"

#include <QFrame>

class QVBoxLayout;
class QScrollArea;
class QPushButton;
class QProgressBar;
class QLabel;
class QGridLayout;

namespace railyard {

class GlossaryLabel;

class LessonPanel : public QFrame {
    Q_OBJECT

public:
    /// What the window is to show.
    struct Staging {
        LessonStep step;
        std::optional<Design> design;     ///< None to keep the one that is open.
        std::optional<Scenario> scenario; ///< None while it would give an answer away.
        Highlight highlight;
    };

    /// `scenario` gives what the window's controls are set to.
    LessonPanel(Document& document, std::function<Scenario()> scenario);

    /// From where the user left off.
    void start(const Lesson& lesson);
    const Lesson& lesson() const { return *lesson_; }
    int step() const { return step_; }
    bool isBusy() const { return staging_.isRunning() || wording_.isRunning(); }
    /// Works the figures out again.
    void refresh();
    /// For a clicker: reveals an answer or a solution that is still due, and otherwise turns the page.
    void advance();
    void goBy(int steps);
    void setLarge(bool large);
    /// Writes the file that the teacher marks. A failure is shown in the panel.
    void handIn(const QString& student, const QString& path);

Q_SIGNALS:
    void staged(const railyard::LessonPanel::Staging& staging);
    void listRequested();
    void presentingToggled();

private:
    const LessonStep& current() const { return lesson_->steps[step_]; }
    bool isAsking() const { return current().question && !answer_ && !lesson_->isAssignment; }
    void stage(bool isAtItsEnd, bool keepsDesign);
    void answer(int choice);
    void present();
    void presentWatch();
    void presentChoices();
    void showRecap();
    void presentRecap();
    void presentTally();
    void askToHandIn();
    void keepWork();
    void presentChallenge();

    Document* document_;
    std::function<Scenario()> scenario_;
    std::shared_ptr<const Lesson> lesson_;
    std::shared_ptr<FigureStore> store_;
    int step_ = 0;
    bool isAtRecap_ = false;
    std::uint64_t shuffle_ = 0; ///< The seed of the order of the choices.
    HandIn work_;
    std::optional<std::vector<int>> undone_; ///< The steps that are still to do, once the last page has checked them.
    std::optional<Scenario> running_;
    std::optional<int> answer_; ///< -1 if it was revealed without one.
    bool showsHint_ = false;
    StepWords words_;
    QLabel* place_;
    QProgressBar* progress_;
    QLabel* title_;
    GlossaryLabel* text_;
    QGridLayout* watch_;
    QVBoxLayout* challenge_;
    QScrollArea* area_ = nullptr;
    QPushButton* back_;
    QPushButton* present_;
    QPushButton* next_;
    BackgroundTask staging_{this};
    BackgroundTask wording_{this};
};

} // namespace railyard
