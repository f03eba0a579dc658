// The figures of one network, each with its working, and the design's problems.
#pragma once

#include "core/analysis/explanation.h"
#include "ui/document/document.h"

#include <QFrame>
#include <QTimer>

class QBoxLayout;
class QLabel;
class QToolButton;

namespace railyard {

class FigureCard : public QFrame {
    Q_OBJECT

public:
    FigureCard();

    void present(const Figure& figure);
    /// Greys the figure until the next one is presented.
    void markOutdated();
    void showWorking(bool shown);

Q_SIGNALS:
    void workingToggled(bool shown);

private:
    QLabel* title_;
    QLabel* value_;
    QLabel* caption_;
    QToolButton* how_;
    QWidget* working_;
};

class HealthPanel : public QWidget {
    Q_OBJECT

public:
    explicit HealthPanel(Document& document, QWidget* parent = nullptr);

    void showCutWorking(bool shown);

Q_SIGNALS:
    /// The user has opened or closed the working of the GPU network's bisection.
    void cutWorkingToggled(bool shown);
    /// A problem's devices have been selected, and should be brought into view.
    void problemShown();

private:
    void refresh();
    void refreshNetworks();
    void refreshProblems();

    Document* document_;
    NetworkRole role_ = NetworkRole::Gpu;
    QLabel* heading_;
    QBoxLayout* chips_;
    std::array<FigureCard*, 3> cards_{};
    QLabel* problemsHeading_;
    QBoxLayout* problems_;
    QTimer outdated_;
};

} // namespace railyard
