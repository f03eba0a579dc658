#include "ui/canvas/network_chips.h"

#include "ui/panels/widgets.h"

#include <QHBoxLayout>

#include <algorithm>
#include <vector>

namespace railyard {

QString NetworkChips::titleOf(NetworkRole role) {
    return QStringList{tr("GPU"), tr("Storage and front end"), tr("Management")}.at(static_cast<int>(role));
}

NetworkChips::NetworkChips(Document& document, QWidget* over) : QWidget(over) {
    setAttribute(Qt::WA_NoMousePropagation);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 8, 0, 0);
    layout->setSpacing(4);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(makeLabel(tr("Network"), "caption"));
    for (const NetworkRole role : {NetworkRole::Gpu, NetworkRole::Storage, NetworkRole::Management}) {
        QToolButton* chip = makeButton(titleOf(role), "chip");
        chip->setAccessibleName(chip->text());
        chip->setCheckable(true);
        chip->setAutoExclusive(true);
        layout->addWidget(chip);
        connect(chip, &QToolButton::clicked, &document, [&document, role] { document.showNetwork(role); });
        const auto follow = [this, &document, chip, role] {
            const std::vector<Network>& networks = document.fabric()->networks;
            chip->setChecked(document.network() == role);
            chip->setVisible(std::ranges::count(networks, role, &Network::role) > 0);
            setVisible(networks.size() > 1);
        };
        for (const auto signal : {&Document::fabricChanged, &Document::networkChanged, &Document::replaced}) {
            connect(&document, signal, this, follow);
        }
        follow();
    }
}

} // namespace railyard
