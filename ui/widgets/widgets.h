// The small pieces that panels are made of. A role picks a rule of resources/style.qss.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

#include <set>
#include <string>
#include <vector>

class QScrollArea;
class QMenu;
class QLayout;
class QFrame;
class QTableWidget;

namespace railyard {

/// Shows its text as it is, never as markup.
QLabel* makeLabel(const QString& text = {}, const char* role = "");
QLabel* makeWrappingLabel(const QString& text = {}, const char* role = "");
QToolButton* makeButton(const QString& text, const char* role);
QFrame* makeCard();
QToolButton* makeMenuButton(QMenu* menu);
/// Up and down only.
QScrollArea* makeScrolling(QWidget* content);
/// `name` is for screen readers and the tooltip.
QComboBox* makeCombo(const QString& name, const QStringList& items = {});
/// `wordsForLeast` stands in the box for the least value.
QSpinBox* makeCount(int least, int most, int value, const QString& wordsForLeast = {});
/// Read-only, with whole rows selected.
QTableWidget* makeTable(const QString& name);
/// The first row is the header. Columns of numbers are aligned right.
void fillTable(QTableWidget& table, const std::vector<std::vector<std::string>>& rows,
               const std::set<int>& numberColumns = {});
/// Colours its text by a token of the theme: "muted", "good", "warning" or "error"; with "", as its role has it.
void setTone(QLabel& label, const char* tone);
/// Hides a layout's widgets at once, and deletes them once any signal that they are sending has returned.
void clearLayout(QLayout& layout);

/// Puts them on the clipboard as CSV.
void copyRows(const std::vector<std::vector<std::string>>& rows);

} // namespace railyard
