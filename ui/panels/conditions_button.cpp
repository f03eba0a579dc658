#include "ui/panels/conditions_button.h"

#include "core/base/limits.h"
#include "core/catalog/catalog.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QFrame>
#include <QLabel>
#include <QScreen>
#include <QSpinBox>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

namespace railyard {
namespace {

QStringList transportNames() {
    const std::map<std::string, QString> titles = {{"ib", "InfiniBand"}, {"roce", "RoCE"}, {"slingshot", "Slingshot"}};
    QStringList names = {ConditionsButton::tr("As the NICs")};
    for (const Transport& transport : builtInCatalog().calibration.transports) {
        names.append(titles.contains(transport.id) ? titles.at(transport.id) : toQt(transport.id).toUpper());
    }
    return names;
}

} // namespace

ConditionsButton::ConditionsButton() : popup_(new QFrame(this, Qt::Popup)) {
    setAccessibleName(tr("Conditions"));
    setProperty("role", "field");
    popup_->setProperty("role", "popup");
    auto* layout = new QGridLayout(popup_);
    layout->setContentsMargins(16, 14, 16, 10);
    layout->setHorizontalSpacing(24);
    for (const int side : {0, 1}) {
        layout->addLayout(columns_[side] = new QFormLayout, 0, side);
        columns_[side]->setHorizontalSpacing(10);
        columns_[side]->setVerticalSpacing(6);
    }
    routing_ = addChoice(tr("Routing"), {tr("Adaptive"), "ECMP"},
                         tr("Adaptive routing spreads a flow over all shortest paths. ECMP hashes it onto one."));
    queuePairs_ =
        addCount(tr("Queue pairs"), makeCount(1, 128, 1), tr("Under ECMP, each is hashed onto a path of its own."));
    detours_ = addChoice(tr("Detours"), {tr("Where they help"), tr("Never")},
                         tr("On a dragonfly, adaptive routing may go by way of other groups."));
    transport_ =
        addChoice(tr("Transport"), transportNames(), tr("It sets the latency, and the share that headers take."));
    mtu_ = addCount(tr("MTU"), makeCount(0, limits::largestMtu, 0, tr("As the devices")), tr("In bytes."));
    mtu_->setSingleStep(512);
    gpuDirect_ = addChoice(tr("GPUDirect"), {"RDMA", tr("Off: through the host")},
                           tr("Without it, data also crosses the PCIe uplink and host memory."));
    pxn_ = addChoice("PXN", {tr("On"), tr("Off")}, tr("A GPU may send by another's NIC, over NVLink."));
    ideal_ = addChoice(tr("Overheads"), {tr("With overheads"), tr("Ideal links")},
                       tr("Ideal links have their nominal rates, and no latency."));
    faultsAt_ = addCount(tr("Faults come"), makeCount(0, 99, 0, tr("At the start")),
                         tr("When the parts that you have failed or slowed become so."));
    faultsAt_->setSuffix(tr("% of the way in"));
    faultsAt_->setSingleStep(10);
    seed_ = addCount(tr("Seed"), makeCount(1, 9999, 1), tr("For ECMP's hashing, and whatever else is random."));

    QToolButton* reset = makeButton(tr("Reset all"), "link");
    reset->setAccessibleName(reset->text());
    layout->addWidget(reset, 1, 1, Qt::AlignRight);
    connect(reset, &QToolButton::clicked, this, [this] {
        for (const Control& control : controls_) {
            control.widget->setProperty(control.property, control.usual);
        }
    });
    connect(this, &QToolButton::clicked, this, &ConditionsButton::showPopup);
    announce();
}

QComboBox* ConditionsButton::addChoice(const QString& name, const QStringList& items, const QString& help) {
    QComboBox* combo = makeCombo(name, items);
    controls_.push_back({name, combo, "currentIndex", 0});
    addRow(name, combo, help);
    connect(combo, &QComboBox::currentIndexChanged, this, &ConditionsButton::announce);
    return combo;
}

QSpinBox* ConditionsButton::addCount(const QString& name, QSpinBox* count, const QString& help) {
    count->setKeyboardTracking(false);
    controls_.push_back({name, count, "value", count->value()});
    addRow(name, count, help);
    connect(count, &QSpinBox::valueChanged, this, &ConditionsButton::announce);
    return count;
}

void ConditionsButton::addRow(const QString& name, QWidget* control, const QString& help) {
    constexpr std::size_t firstColumn = 7;
    control->setAccessibleName(name);
    control->setToolTip(help);
    QLabel* label = makeLabel(name, "caption");
    label->setMinimumHeight(28);
    label->setToolTip(help);
    columns_[controls_.size() <= firstColumn ? 0 : 1]->addRow(label, control);
}

void ConditionsButton::showPopup() {
    popup_->adjustSize();
    // Upwards, so that the result and the charts stay in view while they change.
    const QRect room = screen()->availableGeometry();
    const QPoint corner = mapToGlobal(QPoint(width() - popup_->width(), -popup_->height() - 48));
    popup_->move(std::max(room.left(), corner.x()), std::max(room.top(), corner.y()));
    popup_->show();
}

void ConditionsButton::announce() {
    QStringList unusual;
    for (const Control& control : controls_) {
        if (control.widget->property(control.property) != control.usual) {
            unusual.append(control.name);
        }
    }
    setText(unusual.isEmpty() ? tr("Conditions…") : tr("Conditions (%1)…").arg(unusual.size()));
    setToolTip(unusual.isEmpty() ? tr("Routing, transport, GPUDirect and more")
                                 : tr("Changed: %1").arg(unusual.join(", ")));
    queuePairs_->setEnabled(options().routing == Routing::Ecmp);
    detours_->setEnabled(options().routing == Routing::Adaptive);
    Q_EMIT changed();
}

RunOptions ConditionsButton::options() const {
    const int transport = transport_->currentIndex();
    return {.ideal = ideal_->currentIndex() == 1,
            .seed = static_cast<std::uint64_t>(seed_->value()),
            .record = true,
            .routing = static_cast<Routing>(routing_->currentIndex()),
            .queuePairs = queuePairs_->value(),
            .detours = detours_->currentIndex() == 0,
            .gpuDirect = gpuDirect_->currentIndex() == 0,
            .pxn = pxn_->currentIndex() == 0,
            .transport = transport == 0 ? "" : builtInCatalog().calibration.transports[transport - 1].id,
            .mtu = mtu_->value(),
            .faultsAt = faultsAt_->value() / 100.0};
}

} // namespace railyard
