// The small pieces that panels are made of. A role picks a rule of resources/style.qss.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QToolButton>

namespace railyard {

/// Shows its text as it is, never as markup.
QLabel* makeLabel(const QString& text = {}, const char* role = "");
QLabel* makeWrappingLabel(const QString& text = {}, const char* role = "");
QToolButton* makeButton(const QString& text, const char* role);
QFrame* makeCard();
/// `name` is for screen readers and the tooltip.
QComboBox* makeCombo(const QString& name, const QStringList& items = {});
void setTextColour(QLabel& label, const QColor& colour);
/// Hides a layout's widgets at once, and deletes them once any signal that they are sending has returned.
void clearLayout(QLayout& layout);

} // namespace railyard
