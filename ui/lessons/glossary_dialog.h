// Every term of the glossary, with a field to search them.
#pragma once

#include <QDialog>

namespace railyard {

class GlossaryDialog : public QDialog {
    Q_OBJECT

public:
    explicit GlossaryDialog(QWidget* parent);
};

} // namespace railyard
