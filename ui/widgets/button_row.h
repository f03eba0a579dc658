// The row of buttons at the foot of a dialog.
#pragma once

#include <QHBoxLayout>
#include <QPushButton>

#include <functional>

namespace railyard {

class ButtonRow : public QHBoxLayout {
public:
    /// Enter does not press it, unless it is made the default.
    QPushButton* add(const QString& text, const std::function<void()>& act) {
        auto* button = new QPushButton(text);
        button->setAccessibleName(text);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, act);
        addWidget(button);
        return button;
    }
};

} // namespace railyard
