// The figures of one network, each with its working, and what failures have done to them.
#pragma once

#include "core/analysis/explanation.h"
#include "ui/document/document.h"

#include <QFrame>
#include <QTimer>
#include <QWidget>

class QLabel;
class QToolButton;

namespace railyard {

class GlossaryLabel;

class FigureCard : public QFrame {
    Q_OBJECT

public:
    /// `valueRole` styles the figure.
    explicit FigureCard(const char* valueRole = "figure");
    void present(const Figure& figure);
    /// Greys the figure until the next one is presented.
    void markOutdated();
    void showWorking(bool shown);

Q_SIGNALS:
    void workingToggled(bool shown);

private:
    GlossaryLabel* title_;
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
    /// Cost, power and hops, for the window to place under the problems.
    QWidget* lesserFigures() const { return lesser_; }

Q_SIGNALS:
    /// The user has opened or closed the working of the bisection.
    void cutWorkingToggled(bool shown);
    void failuresRequested();

private:
    void refresh();

    Document* document_;
    QLabel* heading_;
    FigureCard* faults_;
    QWidget* lesser_;
    std::array<FigureCard*, HopsFigure + 1> cards_{};
    std::array<FigureCard*, 2> planCards_{};
    QTimer outdated_;
};

} // namespace railyard
