#include "ui/operate/tenants_dialog.h"

#include "core/analysis/isolation.h"
#include "core/model/tenants.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTableWidget>

namespace railyard {

TenantsDialog::TenantsDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(&document), rows_(new QGridLayout), refusal_(makeWrappingLabel()),
      isolation_(makeTable(tr("What tenants share"))) {
    setWindowTitle(tr("Tenants"));
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(rows_);
    column->addStretch();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* add = buttons->addButton(tr("Add a tenant"), QDialogButtonBox::ResetRole);
    add->setAccessibleName(add->text());
    add->setToolTip(tr("It gets the servers that are selected"));
    for (QPushButton* button : {add, buttons->button(QDialogButtonBox::Close)}) {
        button->setAutoDefault(false);
    }
    setTone(*refusal_, "error");
    isolation_->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 16, 20, 16);
    layout->addWidget(makeWrappingLabel(tr("A tenant has servers of its own, or a quota of the rest. To give it "
                                           "servers, select them and choose it in the inspector."),
                                        "caption"));
    layout->addWidget(makeScrolling(page), 1);
    layout->addWidget(refusal_);
    layout->addWidget(isolation_, 1);
    layout->addWidget(buttons);
    resize(860, 480);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(add, &QPushButton::clicked, this, [this] {
        std::vector<DeviceId> servers;
        std::ranges::copy_if(document_->selection().devices, std::back_inserter(servers),
                             [this](DeviceId id) { return document_->design().partOf(id).kind == PartKind::Server; });
        document_->select({});
        int number = 1;
        while (findTenant(document_->design(), "team" + std::to_string(number)) != nullptr) {
            ++number;
        }
        change([&](Draft& draft) { giveServers(draft, "team" + std::to_string(number), servers); });
    });
    connect(&document, &Document::refused, refusal_, &QLabel::setText);
    connect(&document, &Document::designChanged, this, &TenantsDialog::rebuild);
    connect(&document, &Document::fabricChanged, this, &TenantsDialog::measure);
    rebuild();
    measure();
}

void TenantsDialog::change(const Document::Editor& editor) {
    if (!isRebuilding_) {
        refusal_->clear();
        if (!document_->edit(tr("Change tenants"), editor)) {
            rebuild();
        }
    }
}

void TenantsDialog::addRow(const Tenant& tenant, int row) {
    const auto addField = [&](int column, const QString& name, const QString& text,
                              const std::function<void(Draft&, const std::string&)>& apply) {
        auto* field = new QLineEdit(text);
        field->setAccessibleName(name);
        rows_->addWidget(field, row, column);
        connect(field, &QLineEdit::editingFinished, this, [this, field, apply] {
            if (field->isModified()) {
                field->setModified(false);
                change([&](Draft& draft) { apply(draft, field->text().trimmed().toStdString()); });
            }
        });
        return field;
    };
    const std::string name = tenant.name;
    addField(0, tr("Tenant"), toQt(name), [name](Draft& draft, const std::string& text) {
        changeTenant(draft, name, [&](Tenant& own) { own.name = text; });
    });
    QComboBox* colour = makeCombo(tr("Colour"));
    for (int index = 0; index < tenantColours; ++index) {
        QPixmap patch(14, 14);
        patch.fill(theme().rail(index));
        colour->addItem(patch, QString::number(index + 1));
    }
    colour->setCurrentIndex(tenant.colour);
    rows_->addWidget(colour, row, 1);
    connect(colour, &QComboBox::activated, this, [this, name](int index) {
        change([&](Draft& draft) { changeTenant(draft, name, [&](Tenant& own) { own.colour = index; }); });
    });
    rows_->addWidget(makeLabel(toQt(formatNumber(tenant.servers.size()))), row, 2);
    addField(3, tr("Quota"),
             tenant.quota + tenant.borrow == 0 ? QString() : QString("%1+%2").arg(tenant.quota).arg(tenant.borrow),
             [name](Draft& draft, const std::string& text) { setQuota(draft, name, text.empty() ? "0" : text); })
        ->setPlaceholderText(tr("none; such as 16+8"));
    QToolButton* remove = makeButton(tr("Remove"), "link");
    rows_->addWidget(remove, row, 4);
    connect(remove, &QToolButton::clicked, this,
            [this, name] { change([&](Draft& draft) { removeTenant(draft, name); }); });
}

void TenantsDialog::rebuild() {
    isRebuilding_ = true;
    clearLayout(*rows_);
    int place = 0;
    for (const QString& title : {tr("Tenant"), tr("Colour"), tr("Own servers"), tr("Quota + servers to borrow")}) {
        rows_->addWidget(makeLabel(title, "caption"), 0, place++);
    }
    place = 0;
    for (const Tenant& tenant : document_->design().settings.tenants) {
        addRow(tenant, ++place);
    }
    isRebuilding_ = false;
}

void TenantsDialog::measure() {
    measuring_.start(
        [fabric = document_->fabric()](const Context& context) {
            return tabulateIsolation(*fabric, isolationOf(*fabric, true, context));
        },
        [this](const std::vector<std::vector<std::string>>& rows) {
            fillTable(*isolation_, rows, {2, 3, 4});
            isolation_->setVisible(rows.size() > 1);
        });
}

} // namespace railyard
