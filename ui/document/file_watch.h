// Notices when a file is changed, replaced or deleted.
#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>

namespace railyard {

class FileWatch : public QObject {
    Q_OBJECT

public:
    FileWatch();

    /// An empty path watches nothing.
    void watch(const QString& path);
    /// Differs once the file has been written again; empty if there is no file.
    static QString stampOf(const QString& path);

Q_SIGNALS:
    /// Whoever wrote it, this program included.
    void touched();

private:
    void check();

    QString path_;
    QString seen_;
    QFileSystemWatcher watcher_;
    QTimer settling_;
};

} // namespace railyard
