// Errors, notes and progress, shown in place rather than in a modal box.
#pragma once

#include <QFrame>
#include <QTimer>

class QLabel;

namespace railyard {

class Banner : public QFrame {
    Q_OBJECT

public:
    /// Floats over a widget; with none, it is for a layout to place.
    explicit Banner(QWidget* over = nullptr);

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

    QWidget* over_;
    QLabel* label_;
    QTimer fading_;
};

} // namespace railyard
