// Words in which each term of the glossary is a link that explains it on the spot.
#pragma once

#include <QLabel>

namespace railyard {

class GlossaryLabel : public QLabel {
    Q_OBJECT

public:
    explicit GlossaryLabel(const char* role = "");

    /// They are shown as they are, never as markup.
    void setWords(const QString& words);
    QString words() const { return words_; }

protected:
    void changeEvent(QEvent* event) override;

private:
    void explain(const QString& name);

    QString words_;
};

} // namespace railyard
