#include "ui/panels/inspector.h"

#include "core/model/device_edits.h"
#include "core/model/link_edits.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"

#include <QApplication>
#include <QGridLayout>
#include <QLineEdit>

#include <fmt/core.h>

namespace railyard {
namespace {

std::vector<const Part*> partsOfKind(const Catalog& catalog, PartKind kind, bool storage, QStringList& names) {
    std::vector<const Part*> parts;
    for (const Part& part : catalog.parts) {
        if (part.kind == kind && part.isStorage() == storage) {
            parts.push_back(&part);
            names.append(toQt(part.name));
        }
    }
    return parts;
}

/// The place among `parts` of the one id in `ids`, or -1.
int placeOf(const std::vector<const Part*>& parts, const std::set<std::string>& ids) {
    const auto found = std::ranges::find(parts, *ids.begin(), &Part::id);
    return ids.size() == 1 && found != parts.end() ? static_cast<int>(found - parts.begin()) : -1;
}

} // namespace

Inspector::Inspector(Document& document, QWidget* parent)
    : QWidget(parent), document_(&document), heading_(makeLabel({}, "heading")), rows_(new QGridLayout) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    layout->addWidget(heading_);
    layout->addLayout(rows_);
    rows_->setColumnMinimumWidth(0, 84);
    rows_->setColumnStretch(1, 1);
    connect(&document, &Document::selectionChanged, this, &Inspector::rebuild);
    connect(&document, &Document::catalogChanged, this, &Inspector::rebuild);
    connect(&document, &Document::designChanged, this, [this](EditKind kind) {
        if (kind != EditKind::Geometry) {
            rebuild();
        }
    });
    connect(&document, &Document::analysisChanged, this, [this] {
        // Only the design's and a switch's rows read the analysis, and what is being typed must not be lost to it.
        const std::set<DeviceId>& devices = document_->selection().devices;
        const auto* typing = qobject_cast<QLineEdit*>(QApplication::focusWidget());
        const bool isSwitch =
            devices.size() == 1 && document_->design().partOf(*devices.begin()).kind == PartKind::Switch;
        if ((isSwitch || document_->selection().empty()) && !isAncestorOf(typing)) {
            rebuild();
        }
    });
    rebuild();
}

void Inspector::startRenaming() {
    for (QLineEdit* field : findChildren<QLineEdit*>()) {
        if (!field->isHidden() && field->accessibleName() == tr("Name")) {
            field->setFocus();
            field->selectAll();
        }
    }
}

void Inspector::rebuild() {
    // A field that loses the focus as it is hidden would otherwise edit the design from within a change to it.
    rebuilding_ = true;
    if (QWidget* focused = QApplication::focusWidget(); isAncestorOf(focused)) {
        focused->clearFocus();
    }
    clearLayout(*rows_);
    rowCount_ = 0;
    const Selection& selection = document_->selection();
    if (!selection.devices.empty()) {
        addDeviceRows({selection.devices.begin(), selection.devices.end()});
    } else if (!selection.links.empty()) {
        addLinkRows({selection.links.begin(), selection.links.end()});
    } else {
        addDesignRows();
    }
    rebuilding_ = false;
}

void Inspector::apply(const QString& name, const Document::Editor& editor) {
    // A refused value goes back to what the design has.
    if (!rebuilding_ && !document_->edit(tr("Change %1").arg(name.toLower()), editor)) {
        rebuild();
    }
}

void Inspector::addRow(const QString& name, QWidget* field) {
    field->setAccessibleName(name);
    rows_->addWidget(makeLabel(name, "caption"), rowCount_, 0);
    rows_->addWidget(field, rowCount_++, 1);
}

void Inspector::addFact(const QString& name, const std::string& text) {
    QLabel* label = makeWrappingLabel(toQt(text));
    label->setIndent(9);
    addRow(name, label);
}

void Inspector::addField(const QString& name, const std::string& text,
                         const std::function<void(Draft&, const std::string&)>& change) {
    auto* field = new QLineEdit(toQt(text));
    field->setPlaceholderText(text.empty() ? tr("several") : QString());
    field->setCursorPosition(0);
    connect(field, &QLineEdit::editingFinished, this, [this, field, name, change] {
        if (field->isModified()) {
            field->setModified(false);
            apply(name, [&](Draft& draft) { change(draft, field->text().toStdString()); });
        }
    });
    addRow(name, field);
}

void Inspector::addChoice(const QString& name, const QStringList& choices, int current, const QString& other,
                          const std::function<void(Draft&, int)>& change) {
    QComboBox* combo = makeCombo(name, choices);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    if (current < 0) {
        combo->addItem(other);
    }
    combo->setCurrentIndex(current < 0 ? combo->count() - 1 : current);
    connect(combo, &QComboBox::activated, this, [this, name, change, known = choices.size()](int index) {
        if (index < known) {
            apply(name, [&](Draft& draft) { change(draft, index); });
        }
    });
    addRow(name, combo);
}

template <class Ids>
void Inspector::addStateRow(const Ids& ids, const std::set<double>& healths) {
    static constexpr std::array states = {1.0, 0.5, 0.0};
    const auto found = std::ranges::find(states, *healths.begin());
    const int current = healths.size() == 1 && found != states.end() ? static_cast<int>(found - states.begin()) : -1;
    const QString other =
        healths.size() > 1 ? tr("several") : tr("%1 of its speed").arg(toQt(formatPercent(*healths.begin())));
    addChoice(tr("State"), {tr("Healthy"), tr("Half speed"), tr("Failed")}, current, other,
              [ids](Draft& draft, int index) {
                  for (const auto id : ids) {
                      setHealth(draft, id, states.at(index));
                  }
              });
}

void Inspector::addDesignRows() {
    heading_->setText(tr("DESIGN"));
    addField(tr("Target ratio"), formatRatio(document_->design().settings.targetRatio),
             [](Draft& draft, const std::string& text) { draft.set(&Settings::targetRatio, parseRatio(text)); });
    const Design& design = document_->design();
    if (design.settings.upperTargetRatio || document_->fabric()->gpuNetwork().structure.tiers > 2) {
        addField(
            tr("At the spines"), formatRatio(design.settings.targetAt(2)),
            [](Draft& draft, const std::string& text) { draft.set(&Settings::upperTargetRatio, parseRatio(text)); });
    }
    if (design.settings.sharp || std::ranges::any_of(design.parts(), [](const auto& own) {
            return own.second.kind == PartKind::Switch && !own.second.ports().sharp.empty();
        })) {
        addChoice(tr("SHARP"), {tr("Off"), tr("Allowed")}, design.settings.sharp ? 1 : 0, {},
                  [](Draft& draft, int index) { draft.set(&Settings::sharp, index == 1); });
    }
}

void Inspector::addDeviceRows(const std::vector<DeviceId>& devices) {
    const Design& design = document_->design();
    heading_->setText(devices.size() == 1 ? tr("SELECTED") : tr("%1 SELECTED").arg(toQt(formatNumber(devices.size()))));
    const DeviceId first = devices.front();
    if (devices.size() == 1) {
        addField(tr("Name"), design.device(first).name,
                 [first](Draft& draft, const std::string& name) { renameDevice(draft, first, name); });
    }
    const PartKind kind = design.partOf(first).kind;
    const bool alike = std::ranges::all_of(devices, [&](DeviceId id) { return design.partOf(id).kind == kind; });
    if (alike) {
        addTypeRow(devices);
    }
    if (alike && kind == PartKind::Server) {
        addServerRows(devices);
        addDomainRow(devices);
    }
    std::set<double> healths;
    for (const DeviceId id : devices) {
        healths.insert(design.device(id).health);
    }
    addStateRow(devices, healths);
    addMtuRow(devices);
    if (devices.size() == 1 && kind == PartKind::Server) {
        addServerFacts(design.partOf(first).server());
    } else if (devices.size() == 1) {
        addSwitchRows(first);
    }
}

void Inspector::addMtuRow(const std::vector<DeviceId>& devices) {
    static constexpr std::array sizes = {0, 1500, 2048, 4096, 8896, 9000, 9216};
    std::set<int> own;
    for (const DeviceId id : devices) {
        own.insert(document_->design().device(id).mtu);
    }
    QStringList names;
    for (const int size : sizes) {
        names.append(size == 0 ? tr("Usual") : QString::number(size));
    }
    const auto found = std::ranges::find(sizes, *own.begin());
    addChoice(tr("MTU"), names, own.size() == 1 && found != sizes.end() ? static_cast<int>(found - sizes.begin()) : -1,
              own.size() == 1 ? QString::number(*own.begin()) : tr("several"), [devices](Draft& draft, int index) {
                  for (const DeviceId id : devices) {
                      setMtu(draft, id, sizes.at(index));
                  }
              });
}

void Inspector::addServerFacts(const ServerSpec& spec) {
    if (spec.storage.positive()) {
        addFact(tr("Throughput"), formatByteRate(spec.storage));
    }
    if (spec.gpus() > 0) {
        addFact(tr("GPUs"), std::to_string(spec.gpus()) + " × " + spec.gpu.name);
    }
    if (spec.gpus() > 1) {
        const QString direct =
            spec.scaleUp == ScaleUp::Switched
                ? QString()
                : tr("; a %1 with no switch, %2 to each neighbour")
                      .arg(toQt(scaleUps.of(spec.scaleUp)), toQt(formatByteRate(spec.betweenTwoGpus())));
        addFact(spec.scaleUpName == ServerSpec().scaleUpName ? tr("NVLink") : tr("Scale-up"),
                formatByteRate(spec.nvlink) + (tr(" a GPU, one way") + direct).toStdString());
    }
    if (!spec.nicsOnChip) {
        addFact(tr("PCIe"), formatByteRate(spec.pcie) + tr(" a link, one way").toStdString());
    }
}

void Inspector::addDomainRow(const std::vector<DeviceId>& servers) {
    const Design& design = document_->design();
    const int most = design.partOf(servers.front()).server().domainServers;
    if (most == 1) {
        return;
    }
    std::set<int> domains;
    for (const DeviceId id : servers) {
        domains.insert(design.device(id).domain);
    }
    int members = 0;
    for (const Device& device : design.devices()) {
        members += device.domain == *domains.begin() ? 1 : 0;
    }
    const QString now = domains.size() > 1
                            ? tr("several")
                            : tr("No. %1, of %2").arg(*domains.begin()).arg(toQt(counted(members, "server")));
    QStringList choices = {tr("None")};
    if (servers.size() > 1) {
        choices.append(std::ssize(servers) <= most ? tr("These together") : tr("Each %1 together").arg(most));
    }
    addChoice(tr("Domain"), choices, domains == std::set{0} ? 0 : -1, now,
              [servers, most](Draft& draft, int index) { formDomains(draft, servers, index == 0 ? 1 : most); });
}

void Inspector::addTypeRow(const std::vector<DeviceId>& devices) {
    const Part& first = document_->design().partOf(devices.front());
    std::set<std::string> types;
    for (const DeviceId id : devices) {
        types.insert(document_->design().device(id).part);
    }
    QStringList names;
    const std::vector<const Part*> parts = partsOfKind(*document_->catalog(), first.kind, first.isStorage(), names);
    addChoice(tr("Type"), names, placeOf(parts, types), types.size() == 1 ? toQt(first.name) : tr("several"),
              [devices, parts, catalog = document_->catalog()](Draft& draft, int index) {
                  for (const DeviceId id : devices) {
                      swapPart(draft, id, *parts[index]);
                  }
              });
}

void Inspector::addServerRows(const std::vector<DeviceId>& servers) {
    const Design& design = document_->design();
    std::set<std::string> fitted;
    std::set<int> slotCounts;
    for (const DeviceId id : servers) {
        const std::vector<Fitting> fittings = fittingsOf(design, id);
        const int count = design.partOf(id).server().gpuSlots();
        slotCounts.insert(count);
        for (int slot = 0; slot < count; ++slot) {
            fitted.insert(fittings[slot].nic);
        }
    }
    if (fitted.empty()) {
        return;
    }
    QStringList names;
    const std::vector<const Part*> nics = partsOfKind(*document_->catalog(), PartKind::Nic, false, names);
    const QString times = slotCounts.size() == 1 ? QString("%1 × ").arg(*slotCounts.begin()) : QString();
    for (QString& name : names) {
        name.prepend(times);
    }
    const QString only = fitted.begin()->empty() ? tr("none") : times + toQt(design.parts().at(*fitted.begin()).name);
    addChoice(tr("GPU NICs"), names, placeOf(nics, fitted), fitted.size() == 1 ? only : tr("mixed"),
              [servers, nics, catalog = document_->catalog()](Draft& draft, int index) {
                  for (const DeviceId id : servers) {
                      for (int slot = 0; slot < draft.design().partOf(id).server().gpuSlots(); ++slot) {
                          fitNic(draft, id, *nics[index], slot);
                      }
                  }
              });
}

void Inspector::addSwitchRows(DeviceId id) {
    const PortCount ports = countPorts(document_->design(), id);
    addFact(tr("Ports"), tr("%1 of %2 in use").arg(ports.used).arg(ports.total).toStdString());
    if (const std::string& sharp = document_->design().partOf(id).ports().sharp; !sharp.empty()) {
        addFact(tr("SHARP"), sharp);
    }
    if (document_->isChecking()) {
        return;
    }
    const auto& [fabric, analysis] = *document_->checked();
    for (const NetworkAnalysis& network : analysis.networks) {
        for (const TierRatio& tier : network.oversubscription.tiers) {
            const auto own = std::ranges::find(tier.switches, fabric->indexOf(id), &SwitchRatio::node);
            if (own == tier.switches.end()) {
                continue;
            }
            addFact(tr("Down"), formatBandwidth(own->down));
            addFact(tr("Up"), formatBandwidth(own->up));
            addFact(tr("Ratio"), formatRatio(own->ratio()));
        }
    }
}

void Inspector::addLinkRows(const std::vector<LinkId>& links) {
    const Design& design = document_->design();
    heading_->setText(tr("%1 selected").arg(toQt(counted(links.size(), "link"))).toUpper());
    std::set<Bandwidth> speeds;
    std::set<double> healths;
    std::array<std::set<DeviceId>, 2> ends;
    for (const LinkId id : links) {
        speeds.insert(design.link(id).speed);
        healths.insert(design.link(id).health);
        ends[0].insert(design.link(id).a.device);
        ends[1].insert(design.link(id).z.device);
    }
    const Link& first = design.link(links.front());
    for (const int side : {0, 1}) {
        const Endpoint& end = side == 0 ? first.a : first.z;
        const std::string where = design.device(end.device).name + (links.size() == 1 ? " " + end.port : "");
        addFact(side == 0 ? tr("From") : tr("To"),
                ends[side].size() == 1 ? where : counted(ends[side].size(), "device"));
    }
    addField(tr("Speed"), speeds.size() == 1 ? fmt::format("{} Gb/s", first.speed.gbps()) : "",
             [links](Draft& draft, const std::string& text) {
                 for (const LinkId id : links) {
                     setLinkSpeed(draft, id, parseBandwidth(text));
                 }
             });
    std::set<NetworkRole> networks;
    for (const LinkId id : links) {
        networks.insert(design.link(id).network);
    }
    addChoice(tr("Network"), {tr("GPU"), tr("Front end"), tr("Management")},
              networks.size() == 1 ? static_cast<int>(first.network) : -1, tr("several"),
              [links](Draft& draft, int index) {
                  for (const LinkId id : links) {
                      setNetwork(draft, id, static_cast<NetworkRole>(index));
                  }
              });
    addStateRow(links, healths);
}

} // namespace railyard
