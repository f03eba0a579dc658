#include "ui/window/presenter.h"

#include "core/analysis/explanation.h"
#include "ui/stages/steps_view.h"
#include "ui/theme/text.h"
#include "ui/widgets/banner.h"

#include <QMainWindow>
#include <QMenuBar>
#include <QShortcut>

namespace railyard {

Presenter::Presenter(Panels& panels)
    : panels_(&panels), action_(new QAction(tr("Pr&esent"), &panels.window)), blackout_(new QWidget(&panels.window)) {
    action_->setShortcuts({Qt::Key_F5, Qt::SHIFT | Qt::Key_F5});
    action_->setCheckable(true);
    connect(action_, &QAction::triggered, this, &Presenter::setPresenting);
    const auto addKeys = [this](std::initializer_list<Qt::Key> keys, auto act) {
        for (const Qt::Key key : keys) {
            keys_.emplace_back(new QShortcut(key, &panels_->window, this, act))->setEnabled(false);
        }
    };
    addKeys({Qt::Key_PageDown, Qt::Key_Right, Qt::Key_Down, Qt::Key_Space}, [this] { click(1); });
    addKeys({Qt::Key_PageUp, Qt::Key_Left, Qt::Key_Up}, [this] { click(-1); });
    addKeys({Qt::Key_B, Qt::Key_Period}, [this] {
        blackout_->setGeometry(panels_->window.rect());
        blackout_->setVisible(blackout_->isHidden());
        blackout_->raise();
    });
    addKeys({Qt::Key_Escape}, [this] { setPresenting(false); });
    connect(&panels.workspace.document, &Document::analysisChanged, this, &Presenter::showFigures);
    connect(&panels.workspace.document, &Document::networkChanged, this, &Presenter::showFigures);
    connect(panels.stages, &Stages::shown, this, &Presenter::showFigures);
    blackout_->setStyleSheet("background: black");
    blackout_->hide();
}

void Presenter::setPresenting(bool presenting) {
    constexpr double enlargement = 1.6;
    if (panels_->mode().isPresenting == presenting) {
        return;
    }
    QMainWindow& window = panels_->window;
    action_->setChecked(presenting);
    // A hidden menu bar would take its shortcuts with it.
    window.menuBar()->setMaximumHeight(presenting ? 0 : QWIDGETSIZE_MAX);
    for (QShortcut* key : keys_) {
        key->setEnabled(presenting);
    }
    blackout_->hide();
    Q_EMIT toggled(presenting);
    panels_->workspace.preferences.setEnlargement(presenting ? enlargement : 1);
    window.setWindowState(window.windowState().setFlag(Qt::WindowFullScreen, presenting));
    panels_->changeMode([presenting](WindowMode& mode) { mode.isPresenting = presenting; });
    for (QWidget* part : std::initializer_list<QWidget*>{panels_->scenario, panels_->stages}) {
        part->setStyleSheet(presenting ? "* { font-size: 16px; }" : "");
    }
    showFigures();
    panels_->showEditor(true);
    if (presenting) {
        panels_->banner->showBriefly(tr("Page Down and Page Up go on and back. B blanks the screen, and Esc leaves."));
    }
}

void Presenter::showFigures() {
    const Document& document = panels_->workspace.document;
    if (!panels_->mode().isPresenting || panels_->mode().lessonAids || !panels_->stages->stage().isAboutOpenDesign) {
        panels_->scenario->showFigures({});
        return;
    }
    const auto& [fabric, analysis] = *document.checked();
    const std::vector<Figure> figures = explainNetwork(*fabric, analysis, fabric->indexOf(document.network()));
    panels_->scenario->showFigures(tr("%1 · oversubscription %2 · bisection %3")
                                       .arg(toQt(figures[SizeFigure].value), toQt(figures[RatioFigure].value),
                                            toQt(figures[BisectionFigure].value)));
}

void Presenter::click(int way) {
    auto* steps = qobject_cast<StepsView*>(panels_->stages->currentWidget());
    if (!blackout_->isHidden()) {
        blackout_->hide();
    } else if (steps == nullptr || !steps->stepBy(way)) {
        Q_EMIT pageTurned(way);
    }
}

} // namespace railyard
