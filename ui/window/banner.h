// Errors, notes and progress, shown in place over the top of the canvas rather than in a modal box.
#pragma once

#include <QFrame>
#include <QTimer>

class QLabel;

namespace railyard {

class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(QWidget& over);

    /// These two stay until they are closed or replaced.
    void showError(const QString& text);
    void showNotice(const QString& text);
    void showBriefly(const QString& text);
    QString text() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void present(const QString& text, const char* role);
    void place();

    QLabel* label_;
    QTimer fading_;
};

} // namespace railyard
