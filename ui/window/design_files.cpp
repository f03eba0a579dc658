#include "ui/window/design_files.h"

#include "core/base/error.h"
#include "core/generate/samples.h"
#include "core/io/design_file.h"
#include "core/io/import/import.h"
#include "ui/theme/text.h"
#include "ui/window/banner.h"
#include "ui/window/new_fabric_dialog.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

namespace railyard {
namespace {

constexpr const char* recentKey = "recentDesigns";

bool isDesignFile(const QString& path) {
    QFile file(path);
    return path.endsWith(".railyard", Qt::CaseInsensitive) ||
           (file.open(QIODevice::ReadOnly) && file.read(64).trimmed().startsWith('{'));
}

} // namespace

DesignFiles::DesignFiles(Document& document, Banner& banner)
    : document_(&document), banner_(&banner), title_(tr("Untitled")) {
    connect(&reading_, &Job::failed, this, [this](const QString& message) {
        banner_->showError(asSentence(message) + "\n" + tr("The open design is unchanged."));
    });
    connect(&exporting_, &Job::failed, this,
            [this](const QString& message) { banner_->showError(asSentence(message)); });
}

QWidget* DesignFiles::window() const {
    return banner_->window();
}

QStringList DesignFiles::recentPaths() {
    QStringList paths = QSettings().value(recentKey).toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

void DesignFiles::setFile(const QString& path, const QString& title) {
    constexpr int mostRecent = 8;
    path_ = path;
    title_ = title;
    if (!path.isEmpty()) {
        QStringList paths = QStringList{path} + recentPaths();
        paths.removeDuplicates();
        QSettings().setValue(recentKey, paths.mid(0, mostRecent));
    }
}

void DesignFiles::adopt(Arrival arrival) {
    banner_->hide();
    if (!mayDiscard()) {
        return;
    }
    setFile(arrival.path, arrival.title);
    document_->replace(std::move(arrival.design), !arrival.worthSaving);
    Q_EMIT arrived(arrival.notes);
    Q_EMIT titleChanged();
}

void DesignFiles::bringIn(const QString& activity, std::function<Arrival()> read) {
    Q_EMIT arriving();
    banner_->showNotice(activity);
    reading_.start([read = std::move(read)](const std::stop_token&) { return read(); },
                   [this](Arrival arrival) { adopt(std::move(arrival)); });
}

void DesignFiles::newBlank() {
    reading_.cancel();
    Q_EMIT arriving();
    adopt({.title = tr("Untitled")});
}

void DesignFiles::generate(const Topology& topology, const FabricRequest& request) {
    bringIn(tr("Building the fabric…"), [&topology, request, catalog = document_->catalog()] {
        return Arrival{.design = topology.build(request, *catalog), .title = tr("Untitled"), .worthSaving = true};
    });
}

void DesignFiles::openSample(const QString& name) {
    bringIn(tr("Opening %1…").arg(name),
            [name] { return Arrival{.design = sample(name.toStdString()).build(), .title = name}; });
}

void DesignFiles::open(const QString& path) {
    const QFileInfo file(path);
    folder_ = file.absolutePath();
    bringIn(tr("Opening %1…").arg(file.fileName()),
            [path = file.absoluteFilePath(), title = file.completeBaseName(), catalog = document_->catalog()] {
                if (isDesignFile(path)) {
                    return Arrival{.design = loadDesign(toPath(path)), .title = title, .path = path};
                }
                Imported imported = importFile(toPath(path), {}, *catalog);
                Arrival arrival{.design = std::move(imported.design), .title = title, .worthSaving = true};
                for (const std::string& note : imported.notes) {
                    arrival.notes.append(toQt(note));
                }
                return arrival;
            });
}

bool DesignFiles::saveTo(const QString& path) {
    try {
        saveDesign(toPath(path), document_->design());
    } catch (const Error& error) {
        banner_->showError(asSentence(error.what()) + "\n" + tr("Your changes are still open here; try Save as."));
        return false;
    }
    const QFileInfo file(path);
    setFile(file.absoluteFilePath(), file.completeBaseName());
    document_->undoStack().setClean();
    banner_->showBriefly(tr("Saved %1").arg(file.fileName()));
    Q_EMIT titleChanged();
    return true;
}

void DesignFiles::exportTo(const ExportFormat& format, const QString& path) {
    const QString name = QFileInfo(path).fileName();
    banner_->showNotice(tr("Exporting %1…").arg(name));
    exporting_.start(
        [design = document_->design(), &format, path](const std::stop_token&) {
            exportFabric(compileFabric(design), format, toPath(path));
            return true;
        },
        [this, name](bool) { banner_->showBriefly(tr("Exported %1").arg(name)); });
}

void DesignFiles::askToGenerate() {
    auto* dialog = new NewFabricDialog(document_->catalog(), window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { generate(dialog->chosen(), dialog->request()); });
    dialog->open();
}

void DesignFiles::askToOpen() {
    const QString chosen = QFileDialog::getOpenFileName(window(), tr("Open a design"), folder_,
                                                        tr("Railyard designs (*.railyard);;All files (*)"));
    if (!chosen.isEmpty()) {
        open(chosen);
    }
}

void DesignFiles::askToImport() {
    const QString chosen =
        QFileDialog::getOpenFileName(window(), tr("Import ibnetdiscover output or a cable list"), folder_);
    if (!chosen.isEmpty()) {
        open(chosen);
    }
}

QString DesignFiles::askForTarget(const QString& caption, const QString& filter, const QString& suffix) {
    QFileDialog dialog(window(), caption, folder_, QString("%1 (*.%2)").arg(filter, suffix));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(title_ + "." + suffix);
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    folder_ = QFileInfo(dialog.selectedFiles().front()).absolutePath();
    return dialog.selectedFiles().front();
}

bool DesignFiles::save() {
    return path_.isEmpty() ? askToSave() : saveTo(path_);
}

bool DesignFiles::askToSave() {
    const QString chosen = askForTarget(tr("Save the design"), tr("Railyard designs"), "railyard");
    return !chosen.isEmpty() && saveTo(chosen);
}

void DesignFiles::askToExport(const ExportFormat& format) {
    const QString chosen =
        askForTarget(tr("Export"), QCoreApplication::translate("Export", format.title), toQt(format.suffix));
    if (!chosen.isEmpty()) {
        exportTo(format, chosen);
    }
}

bool DesignFiles::mayDiscard() {
    if (document_->undoStack().isClean()) {
        return true;
    }
    QMessageBox box(QMessageBox::NoIcon, tr("Unsaved changes"), tr("Save the changes to %1?").arg(title_),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window());
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

} // namespace railyard
