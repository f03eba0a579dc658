#include "ui/scenario/option_form.h"

#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QGridLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScreen>
#include <QSpinBox>
#include <QToolButton>
#include <QVBoxLayout>

#include <algorithm>

namespace railyard {
namespace {

constexpr int popupColumns = 3;
constexpr int leastPopupRows = 7;
constexpr int rowOfReset = 50;
constexpr int popupFieldWidth = 132;

} // namespace

OptionForm::OptionForm(const QString& more) : button_(makeButton({}, "field")), popup_(new QFrame(this, Qt::Popup)) {
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins(0, 0, 0, 0);
    button_->setAccessibleName(more);
    popup_->setProperty("role", "popup");
    auto* grid = new QGridLayout(popup_);
    grid->setContentsMargins(16, 14, 16, 10);
    grid->setHorizontalSpacing(12);
    QToolButton* reset = makeButton(tr("Reset all"), "link");
    reset->setAccessibleName(reset->text());
    grid->addWidget(reset, rowOfReset, 0, Qt::AlignLeft);
    connect(reset, &QToolButton::clicked, this, [this] {
        OptionTexts usual;
        for (const Control& control : controls_) {
            if (control.applies()) {
                usual[control.key] = popup_->isAncestorOf(control.widget) ? control.usual : control.read();
            }
        }
        std::erase_if(usual, [](const auto& own) { return own.second.empty(); });
        load(usual);
    });
    connect(button_, &QToolButton::clicked, this, &OptionForm::showPopup);
    startRow();
}

void OptionForm::startRow() {
    qobject_cast<QVBoxLayout*>(layout())->addLayout(row_ = new QHBoxLayout);
    row_->setSpacing(4);
    row_->addStretch();
}

void OptionForm::startPopup() {
    auto* first = qobject_cast<QHBoxLayout*>(layout()->itemAt(0)->layout());
    first->insertWidget(first->count() - 1, button_);
    fillsPopup_ = true;
}

void OptionForm::addBesideButton(QWidget* widget) {
    row_->addWidget(widget);
}

QWidget* OptionForm::add(const OptionSpec& spec) {
    Control control{makeOptionField(spec, [this] { announce(); }), spec.id};
    auto* line = qobject_cast<QLineEdit*>(control.widget);
    if (line != nullptr) {
        line->setMinimumWidth(fillsPopup_ ? popupFieldWidth : 56);
        line->setMaximumWidth(fillsPopup_ ? QWIDGETSIZE_MAX : 76);
        line->setSizePolicy(fillsPopup_ ? QSizePolicy::Ignored : QSizePolicy::Maximum, QSizePolicy::Fixed);
    }
    if (auto* count = qobject_cast<QSpinBox*>(control.widget)) {
        count->setKeyboardTracking(false);
    }
    if (!fillsPopup_ && qobject_cast<QComboBox*>(control.widget) != nullptr) {
        // In a narrow window the lists give way, so that the row stays whole.
        control.widget->setMinimumWidth(std::min(84, control.widget->sizeHint().width()));
    }
    if (fillsPopup_ || line != nullptr) {
        // A check box shows its own title.
        control.label = makeLabel(spec.kind == OptionKind::Flag ? QString() : toQt(spec.title), "caption");
        control.label->setToolTip(control.widget->toolTip());
    }
    if (fillsPopup_) {
        control.label->setParent(popup_);
        control.widget->setParent(popup_);
    } else {
        for (QWidget* part : std::initializer_list<QWidget*>{control.label, control.widget}) {
            if (part != nullptr) {
                row_->insertWidget(row_->count() - 1, part);
            }
        }
    }
    return controls_.emplace_back(std::move(control)).widget;
}

void OptionForm::onlyWhen(std::function<bool()> applies) {
    controls_.back().applies = [earlier = controls_.back().applies, later = std::move(applies)] {
        return earlier() && later();
    };
}

void OptionForm::finish() {
    for (Control& control : controls_) {
        control.usual = control.read();
    }
    loading_ = false;
    announce();
}

std::string OptionForm::valueOf(const std::string& key) const {
    return std::ranges::find(controls_, key, &Control::key)->read();
}

OptionTexts OptionForm::values() const {
    OptionTexts all = loaded_;
    for (const Control& control : controls_) {
        all.erase(control.key);
    }
    for (const Control& control : controls_) {
        if (const std::string value = control.read(); control.applies() && !value.empty()) {
            all[control.key] =
                value == control.asLoaded && loaded_.contains(control.key) ? loaded_.at(control.key) : value;
        }
    }
    return all;
}

void OptionForm::load(const OptionTexts& values) {
    loaded_ = values;
    loading_ = true;
    // What is hidden keeps its value for when it applies again.
    for (Control& control : controls_) {
        if (control.applies()) {
            control.write(values.contains(control.key) ? values.at(control.key) : "");
        }
        control.asLoaded = control.applies() ? control.read() : std::string();
    }
    loading_ = false;
    announce();
}

void OptionForm::set(const std::string& key, const std::string& value) {
    std::ranges::find(controls_, key, &Control::key)->write(value);
    announce();
}

void OptionForm::lockAllBut(const std::optional<std::set<std::string>>& free) {
    for (QToolButton* link : findChildren<QToolButton*>()) {
        link->setEnabled(!free || link == button_);
    }
    for (const Control& control : controls_) {
        control.widget->setEnabled(!free || free->contains(control.key));
    }
}

void OptionForm::showPopup() {
    popup_->adjustSize();
    // It opens upwards, so that the result and the charts stay in view. At the top of a window it hangs from its
    // button.
    const QRect room = screen()->availableGeometry();
    const QPoint corner = mapTo(window(), QPoint()).y() < window()->height() / 4
                              ? button_->mapToGlobal(QPoint(0, button_->height() + 4))
                              : mapToGlobal(QPoint(width() - popup_->width(), -popup_->height() - 44));
    popup_->move(std::max(room.left(), std::min(corner.x(), room.right() - popup_->width())),
                 std::max(room.top(), corner.y()));
    popup_->show();
}

void OptionForm::announce() {
    if (loading_) {
        return;
    }
    QStringList unusual;
    auto* grid = qobject_cast<QGridLayout*>(popup_->layout());
    const auto shown = std::ranges::count_if(
        controls_, [&](const Control& control) { return control.applies() && popup_->isAncestorOf(control.widget); });
    const int popupRows = std::max(leastPopupRows, static_cast<int>(shown + popupColumns - 1) / popupColumns);
    int place = 0;
    for (const Control& control : controls_) {
        const bool applies = control.applies();
        if (applies && popup_->isAncestorOf(control.widget)) {
            grid->addWidget(control.label, place % popupRows, place / popupRows * 2);
            grid->addWidget(control.widget, place % popupRows, place / popupRows * 2 + 1);
            grid->setColumnMinimumWidth(place / popupRows * 2 + 1, popupFieldWidth);
            ++place;
            unusual += control.read() != control.usual ? QStringList{control.label->text()} : QStringList();
        }
        control.widget->setVisible(applies);
        if (control.label != nullptr) {
            control.label->setVisible(applies);
        }
    }
    button_->setText(button_->accessibleName() +
                     (unusual.isEmpty() ? QString() : QString(" (%1)").arg(unusual.size())) + "…");
    button_->setToolTip(unusual.isEmpty() ? tr("More options") : tr("Changed: %1").arg(unusual.join(", ")));
    Q_EMIT changed();
}

} // namespace railyard
