// Where the open design comes from and goes to: new, open, import, save and export. Reading happens in the background,
// and the open design is replaced only by one that has been read whole.
#pragma once

#include "core/generate/topologies.h"
#include "ui/document/document.h"
#include "ui/export/exports.h"

namespace railyard {

class Banner;

class DesignFiles : public QObject {
    Q_OBJECT

public:
    DesignFiles(Document& document, Banner& banner);

    void newBlank();
    void generate(const Topology& topology, const FabricRequest& request);
    void openSample(const QString& name);
    /// A design; or anything that can be imported, which then has no file of its own yet.
    void open(const QString& path);
    bool saveTo(const QString& path);
    void exportTo(const ExportFormat& format, const QString& path);

    // These ask the user for what they need.
    void askToGenerate();
    void askToOpen();
    void askToImport();
    bool save();
    bool askToSave();
    void askToExport(const ExportFormat& format);
    /// Offers to save unsaved changes. False if the user would rather stay.
    bool mayDiscard();

    /// Empty for a design that has no file.
    QString path() const { return path_; }
    QString title() const { return title_; }
    bool isBusy() const { return reading_.isRunning() || exporting_.isRunning(); }

    /// The designs last opened or saved that still exist, the latest first.
    static QStringList recentPaths();

Q_SIGNALS:
    void titleChanged();
    /// Another design is on its way.
    void arriving();
    /// Another design is open. The notes say what an import assumed.
    void arrived(const QStringList& notes);

private:
    struct Arrival {
        Design design;
        QString title;
        QString path;
        bool worthSaving = false;
        QStringList notes;
    };

    void bringIn(const QString& activity, std::function<Arrival()> read);
    void adopt(Arrival arrival);
    void setFile(const QString& path, const QString& title);
    QString askForTarget(const QString& caption, const QString& filter, const QString& suffix);
    QWidget* window() const;

    Document* document_;
    Banner* banner_;
    QString path_;
    QString title_;
    QString folder_;
    Job reading_;
    Job exporting_;
};

} // namespace railyard
