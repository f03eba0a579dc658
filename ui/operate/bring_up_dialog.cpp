#include "ui/operate/bring_up_dialog.h"

#include "ui/theme/text.h"
#include "ui/widgets/button_row.h"
#include "ui/widgets/widgets.h"

#include <QFileDialog>
#include <QFontDatabase>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace railyard {

BringUpDialog::BringUpDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(&document), form_(new OptionForm(tr("Other pools and names"))),
      subject_(makeLabel({}, "strong")), files_(makeCombo(tr("File"))), text_(new QPlainTextEdit),
      message_(makeWrappingLabel({}, "caption")) {
    setWindowTitle(tr("Addresses and configurations"));
    for (const OptionSpec& spec : siteOptions().specs()) {
        if (spec.id == "rail-parts") {
            form_->startPopup();
        }
        if (QWidget* field = form_->add(spec); spec.id == "rails") {
            field->setFixedWidth(150);
        }
    }
    form_->finish();
    text_->setAccessibleName(tr("Configuration"));
    text_->setReadOnly(true);
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->setStyleSheet(
        QString("font-family: '%1'").arg(QFontDatabase::systemFont(QFontDatabase::FixedFont).family()));
    files_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    message_->setAccessibleName(tr("Message"));
    auto* heading = new QHBoxLayout;
    heading->addWidget(subject_, 1);
    heading->addWidget(files_);
    auto* buttons = new ButtonRow;
    buttons->add(tr("Your templates…"), [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("Choose a folder of your own templates"));
        templates_ = folder.isEmpty() ? std::nullopt : std::optional(toPath(folder));
        showSelection();
    });
    buttons->addStretch();
    buttons->add(tr("Store the addresses"), [this] { store(); });
    buttons->add(tr("Export all…"), [this] {
        if (const QString folder =
                QFileDialog::getExistingDirectory(this, tr("Choose a folder for the configurations"));
            !folder.isEmpty()) {
            exportTo(folder);
        }
    });
    buttons->add(tr("Close"), [this] { reject(); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 14, 16, 14);
    layout->addWidget(form_);
    layout->addLayout(heading);
    layout->addWidget(text_, 1);
    layout->addWidget(message_);
    layout->addLayout(buttons);
    resize(QSize(520, 560).boundedTo(parent->size() - QSize(0, 60)));
    connect(form_, &OptionForm::changed, this, &BringUpDialog::changeSite);
    connect(files_, &QComboBox::currentIndexChanged, this,
            [this] { text_->setPlainText(files_->currentData().toString()); });
    connect(&document, &Document::fabricChanged, this, &BringUpDialog::rebuild);
    connect(&document, &Document::selectionChanged, this, &BringUpDialog::showSelection);
    connect(&document, &Document::refused, this, [this](const QString& reason) { say(reason, "error"); });
    for (const BackgroundTask* task : {&modelling_, &rendering_, &exporting_}) {
        connect(task, &BackgroundTask::failed, this,
                [this](const QString& reason) { say(asSentence(reason), "error"); });
    }
    rebuild();
}

void BringUpDialog::say(const QString& words, const char* tone) {
    message_->setText(words);
    setTone(*message_, tone);
}

bool BringUpDialog::store() {
    std::vector<std::string> notes;
    const bool isStored = document_->edit(tr("Store the addresses"), [&](Draft& draft) {
        const AddressPlan plan = storeAddresses(draft);
        notes = notesOn(plan, compileFabric(draft.design()), true);
    });
    if (isStored) {
        say((QStringList(tr("The design has stored its addresses.")) + toQt(notes)).join(' '),
            notes.empty() ? "" : "warning");
    }
    return isStored;
}

void BringUpDialog::changeSite() {
    if (const OptionTexts site = form_->values(); site != document_->design().settings.site) {
        message_->clear();
        document_->edit(tr("Change the pools"), [&](Draft& draft) {
            draft.set(&Settings::site, site);
            planAddresses(compileFabric(draft.design()));
        });
    }
}

void BringUpDialog::rebuild() {
    const QSignalBlocker quiet(form_);
    form_->load(document_->design().settings.site);
    model_.reset();
    modelling_.start(
        [fabric = document_->fabric()](const Context&) {
            return std::shared_ptr<const SiteModel>(new SiteModel(*fabric),
                                                    [fabric](const SiteModel* own) { delete own; });
        },
        [this](std::shared_ptr<const SiteModel> model) {
            model_ = std::move(model);
            showSelection();
        });
}

void BringUpDialog::showSelection() {
    if (!model_) {
        return;
    }
    const std::set<DeviceId>& selected = document_->selection().devices;
    const NodeIndex node = selected.size() == 1 ? model_->fabric().indexOf(*selected.begin()) : -1;
    rendering_.start(
        [model = model_, node, folder = templates_](const Context& context) {
            return configureDevice(*model, loadTemplates(folder), node, context);
        },
        [this, name = node < 0 ? tr("Whole cluster (select a device for its files)")
                               : toQt(model_->fabric().nameOf(node))](const Configurations& own) {
            const QString shown = files_->currentText();
            subject_->setText(name);
            files_->clear();
            for (const FolderFile& file : own.files) {
                files_->addItem(toQt(file.path), toQt(file.text));
            }
            files_->setCurrentIndex(std::max(0, files_->findText(shown)));
            files_->setVisible(!own.files.empty());
            text_->setPlaceholderText(
                tr("It needs no configuration. Only servers, and Ethernet switches that route, have one."));
            if (!own.notes.empty()) {
                say(toQt(own.notes).join(' '), "warning");
            }
        });
}

void BringUpDialog::exportTo(const QString& folder) {
    if (!store()) {
        return;
    }
    exporting_.start(
        [design = document_->design(), path = toPath(folder), templates = templates_](const Context& context) {
            Configurations all =
                configure(compileFabric(design, context), loadTemplates(templates), "configs", context);
            writeFolder(path, all.files, true, context);
            return std::pair(all.files.size(), std::move(all.notes));
        },
        [this, stored = message_->text()](const std::pair<std::size_t, std::vector<std::string>>& done) {
            say((QStringList{tr("Wrote %1.").arg(toQt(counted(done.first, "file"))), stored} + toQt(done.second))
                    .join(' '),
                done.second.empty() ? "good" : "warning");
        });
}

} // namespace railyard
