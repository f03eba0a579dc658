#include "ui/lessons/glossary_dialog.h"

#include "core/lessons/glossary.h"
#include "ui/theme/text.h"
#include "ui/widgets/glossary_label.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QVBoxLayout>

namespace railyard {

GlossaryDialog::GlossaryDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Glossary"));
    auto* search = new QLineEdit;
    search->setPlaceholderText(tr("Search the terms"));
    search->setAccessibleName(search->placeholderText());
    auto* list = new QWidget;
    auto* entries = new QVBoxLayout(list);
    entries->setContentsMargins(0, 0, 8, 0);
    entries->setSpacing(2);
    for (const Term& term : glossary()) {
        QLabel* name = makeLabel(toQt(term.id), "strong");
        auto* meaning = new GlossaryLabel;
        meaning->setWords(toQt(term.meaning));
        meaning->setContentsMargins(0, 0, 0, 10);
        entries->addWidget(name);
        entries->addWidget(meaning);
        connect(search, &QLineEdit::textChanged, this,
                [name, meaning, all = toQt(term.forms).join('\n') + '\n' + meaning->words()](const QString& typed) {
                    const bool matches = all.contains(typed.trimmed(), Qt::CaseInsensitive);
                    name->setVisible(matches);
                    meaning->setVisible(matches);
                });
    }

    entries->addStretch();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 20, 20, 16);
    layout->setSpacing(12);
    layout->addWidget(search);
    layout->addWidget(makeScrolling(list), 1);
    layout->addWidget(buttons);
    resize(620, 620);
}

} // namespace railyard
