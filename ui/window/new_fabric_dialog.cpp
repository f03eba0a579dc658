#include "ui/window/new_fabric_dialog.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/fabric/structure.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace railyard {
namespace {

QComboBox* makePartCombo(PartKind kind) {
    QComboBox* combo = makeCombo({});
    for (const Part& part : builtInCatalog().parts) {
        if (part.kind == kind) {
            combo->addItem(toQt(part.name + "  (" + summaryOf(part, builtInCatalog()) + ")"), toQt(part.id));
        }
    }
    return combo;
}

QSpinBox* makeCount(int least, int most, int value, const QString& wordsForLeast = {}) {
    auto* spin = new QSpinBox;
    spin->setRange(least, most);
    spin->setValue(value);
    spin->setSpecialValueText(wordsForLeast);
    return spin;
}

QString describe(const FabricPlan& plan) {
    QStringList lines = {NewFabricDialog::tr("%1 of up to %2, on %3")
                             .arg(toQt(counted(plan.units, "unit")), toQt(counted(plan.serversPerLeaf, "server")),
                                  toQt(counted(plan.rails, "rail")))};
    for (int tier = 1; tier <= std::ssize(plan.switchesByTier); ++tier) {
        lines.append(NewFabricDialog::tr("%1, with %2 down")
                         .arg(toQt(counted(plan.switchesByTier[tier - 1], tierName(tier), tierName(tier, true))),
                              toQt(counted(plan.linksByTier[tier - 1], "link"))));
    }
    lines.append(NewFabricDialog::tr("A full leaf: %1 × %3 down, %2 × %3 up (%4)")
                     .arg(QString::number(plan.serversPerLeaf), QString::number(plan.uplinksPerLeaf),
                          toQt(formatSpeed(plan.speed)), toQt(formatRatio(plan.oversubscription()))));
    return lines.join('\n');
}

} // namespace

NewFabricDialog::NewFabricDialog(QWidget* parent)
    : QDialog(parent), server_(makePartCombo(PartKind::Server)), servers_(makeCount(1, limits::devices / 2, 128)),
      switch_(makePartCombo(PartKind::Switch)), ratio_(new QLineEdit("1:1")),
      serversPerLeaf_(makeCount(0, limits::portsPerDevice, 0, tr("As many as fit"))),
      spines_(makeCount(1, limits::portsPerDevice, 1, tr("As few as will do"))),
      gateway_(new QCheckBox(tr("Inference gateway and front end"))), gpus_(makeLabel({}, "figure")),
      counts_(makeWrappingLabel()), smallerUnit_(makeButton({}, "link")) {
    setWindowTitle(tr("New fabric"));
    auto* form = new QFormLayout;
    form->setSpacing(8);
    form->addRow(makeLabel(tr("RAIL-OPTIMISED FABRIC"), "heading"));
    const std::initializer_list<std::pair<QString, QWidget*>> rows = {{tr("Server"), server_},
                                                                      {tr("Servers"), servers_},
                                                                      {tr("Switch"), switch_},
                                                                      {tr("Oversubscription"), ratio_},
                                                                      {tr("Servers per leaf"), serversPerLeaf_},
                                                                      {tr("Spines, at least"), spines_}};
    for (const auto& [name, field] : rows) {
        field->setAccessibleName(name);
        form->addRow(name, field);
    }
    form->addRow(QString(), gateway_);
    auto* buttons = new QDialogButtonBox;
    create_ = buttons->addButton(tr("Create"), QDialogButtonBox::AcceptRole);
    buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
    create_->setDefault(true);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(20, 20, 20, 16);
    layout->setSpacing(20);
    layout->addLayout(form, 0, 0);
    layout->addWidget(makePreview(), 0, 1);
    layout->addWidget(buttons, 1, 0, 1, 2);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    for (QComboBox* combo : {server_, switch_}) {
        connect(combo, &QComboBox::currentIndexChanged, this, &NewFabricDialog::preview);
    }
    for (QSpinBox* spin : {servers_, serversPerLeaf_, spines_}) {
        connect(spin, &QSpinBox::valueChanged, this, &NewFabricDialog::preview);
    }
    connect(ratio_, &QLineEdit::textChanged, this, &NewFabricDialog::preview);
    connect(smallerUnit_, &QToolButton::clicked, this, [this] { serversPerLeaf_->setValue(servers_->value()); });
    servers_->setFocus();
    servers_->selectAll();
    preview();
}

QWidget* NewFabricDialog::makePreview() {
    QFrame* card = makeCard();
    card->setFixedWidth(368);
    counts_->setAccessibleName(tr("Counts"));
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(16, 14, 16, 14);
    layout->setSpacing(8);
    layout->addWidget(makeLabel(tr("GPU NETWORK"), "heading"));
    layout->addWidget(gpus_);
    layout->addWidget(counts_);
    layout->addStretch();
    layout->addWidget(smallerUnit_, 0, Qt::AlignLeft);
    return card;
}

FabricRequest NewFabricDialog::request() const {
    return {.servers = servers_->value(),
            .server = server_->currentData().toString().toStdString(),
            .switchType = switch_->currentData().toString().toStdString(),
            .serversPerLeaf = serversPerLeaf_->value() > 0 ? std::optional(serversPerLeaf_->value()) : std::nullopt,
            .oversubscription = parseRatio(ratio_->text().toStdString()),
            .leastSpines = spines_->value(),
            .gateway = gateway_->isChecked()};
}

void NewFabricDialog::preview() {
    bool possible = true;
    bool unitIsRoomy = false;
    try {
        const FabricPlan plan = topology("rail-optimized").plan(request(), builtInCatalog());
        gpus_->setText(toQt(counted(plan.gpus, "GPU")));
        counts_->setText(describe(plan));
        unitIsRoomy = servers_->value() < plan.serversPerLeaf;
    } catch (const Error& error) {
        possible = false;
        gpus_->setText(tr("Cannot be built"));
        counts_->setText(asSentence(error.what()));
    }
    setTextColour(*gpus_, possible ? theme().text : theme().error);
    create_->setEnabled(possible);
    smallerUnit_->setText(
        tr("Size the unit for just %1, with fewer uplinks").arg(toQt(counted(servers_->value(), "server"))));
    smallerUnit_->setVisible(unitIsRoomy);
}

} // namespace railyard
