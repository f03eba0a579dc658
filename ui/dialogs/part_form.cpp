#include "ui/dialogs/part_form.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/catalog/part_json.h"
#include "core/catalog/part_text.h"
#include "core/catalog/server_outline.h"
#include "core/physical/bill.h"
#include "core/physical/plan_edits.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QUrl>

#include <fmt/ranges.h>

#include <memory>

namespace railyard {
namespace {

ServerSpec& serverOf(Part& part) {
    return std::get<ServerSpec>(part.spec);
}

double numberOf(const std::string& text) {
    const std::optional<double> number = toNumber(text);
    if (!number || *number < 0) {
        fail("'{}' is not a number from 0 up", excerpt(text));
    }
    return *number;
}

NicSpec& nicOf(Part& part) {
    return std::get<NicSpec>(part.spec);
}

SwitchSpec& portsOf(Part& part) {
    return std::get<SwitchSpec>(part.spec);
}

/// "estimate", or the site or the start of the words that a figure is from. The tooltip has it all.
QLabel* makeSourceLabel(const std::string& source) {
    const QString text = toQt(source);
    QLabel* label = makeLabel(text.startsWith("http") ? QUrl(text).host() : text, "caption");
    label->setText(label->fontMetrics().elidedText(label->text(), Qt::ElideRight, 200));
    label->setToolTip(text.isEmpty() ? text : "<p>" + text.toHtmlEscaped() + "</p>");
    label->setFixedWidth(200);
    if (text.startsWith("estimate")) {
        setTone(*label, "warning");
    }
    return label;
}

} // namespace

PartForm::PartForm(Part part, const Catalog& catalog, bool editable)
    : start_(std::move(part)), editable_(editable), form_(new QFormLayout(this)) {
    form_->setContentsMargins(0, 0, 8, 0);
    form_->setSpacing(4);
    addText(tr("Name"), "", start_.name, [](Part& own, const std::string& text) { own.name = text; });
    addText(tr("Id"), "", start_.id, [](Part& own, const std::string& text) { own.id = text; });
    addOrderRows();
    if (start_.kind == PartKind::Server) {
        if (start_.isStorage()) {
            addNumber(
                tr("Throughput, GB/s"), "storage_GBps", start_.server().storage.gigabytesPerSecond(),
                [](Part& own, double value) { serverOf(own).storage = Bandwidth::fromGBps(std::max(value, 1e-9)); });
        } else {
            addGpuRows();
        }
        addSlotRows(catalog);
        addPortNameRows();
    } else if (start_.kind == PartKind::Nic) {
        addNicRows();
    } else {
        addSwitchRows();
    }
    if (start_.kind != PartKind::Nic) {
        addChassisRows();
    }
    if (editable) {
        source_ = new QLineEdit;
        source_->setAccessibleName(tr("Source"));
        source_->setPlaceholderText(tr("Where your changes are from; with none, they are marked as estimates"));
        form_->addRow(makeLabel(source_->accessibleName(), "caption"), source_);
    }
}

void PartForm::addRow(const QString& name, const std::string& key, QWidget* field, std::function<void(Part&)> read) {
    field->setAccessibleName(name);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    field->setAttribute(Qt::WA_TransparentForMouseEvents, !editable_);
    field->setFocusPolicy(editable_ ? Qt::StrongFocus : Qt::NoFocus);
    field->setProperty("role", editable_ ? "" : "fixed");
    auto* row = new QHBoxLayout;
    row->addWidget(field, 1);
    row->addWidget(makeSourceLabel(key.empty() ? "" : start_.sourceOf(key)));
    QLabel* label = makeLabel(name, "caption");
    label->setMinimumHeight(30);
    form_->addRow(label, row);
    rows_.push_back({name, key, std::move(read)});
}

void PartForm::addText(const QString& name, const std::string& key, const std::string& text,
                       const std::function<void(Part&, const std::string&)>& read, const QString& ifEmpty) {
    auto* field = new QLineEdit(toQt(text));
    field->setPlaceholderText(ifEmpty);
    field->setCursorPosition(0);
    addRow(name, key, field, [field, read, text](Part& own) {
        if (field->text() != toQt(text)) {
            read(own, field->text().trimmed().toStdString());
        }
    });
}

void PartForm::addNumber(const QString& name, const std::string& key, double value,
                         const std::function<void(Part&, double)>& read) {
    addText(name, key, fmt::format("{:.10g}", value),
            [read](Part& own, const std::string& text) { read(own, numberOf(text)); });
}

void PartForm::addCount(const QString& name, const std::string& key, int least, int value,
                        const std::function<void(Part&, int)>& read) {
    QSpinBox* field = makeCount(std::min(least, value), limits::portsPerDevice, value);
    addRow(name, key, field, [field, read](Part& own) { read(own, field->value()); });
}

void PartForm::addChoice(const QString& name, const std::string& key, const QStringList& choices, int current,
                         const std::function<void(Part&, int)>& read) {
    QComboBox* field = makeCombo(name, choices);
    field->setCurrentIndex(current);
    addRow(name, key, field, [field, read, current](Part& own) {
        if (field->currentIndex() != current) {
            read(own, field->currentIndex());
        }
    });
}

void PartForm::addGpuRows() {
    const ServerSpec& spec = start_.server();
    addText(tr("GPU"), "gpu.name", spec.gpu.name,
            [](Part& own, const std::string& text) { serverOf(own).gpu.name = text; });
    addNumber(tr("BF16, dense TFLOPS"), "gpu.bf16_tflops", spec.gpu.bf16Tflops,
              [](Part& own, double value) { serverOf(own).gpu.bf16Tflops = value; });
    addNumber(tr("FP8, dense TFLOPS"), "gpu.fp8_tflops", spec.gpu.fp8Tflops,
              [](Part& own, double value) { serverOf(own).gpu.fp8Tflops = value; });
    addNumber(tr("Memory, GB"), "gpu.memory_GB", spec.gpu.memory.count() / 1e9,
              [](Part& own, double value) { serverOf(own).gpu.memory = Bytes::fromCount(value * 1e9); });
    addNumber(tr("Memory, GB/s"), "gpu.memory_GBps", spec.gpu.memoryBandwidth.gigabytesPerSecond(),
              [](Part& own, double value) { serverOf(own).gpu.memoryBandwidth = Bandwidth::fromGBps(value); });
    addNumber(tr("%1, GB/s one way").arg(toQt(spec.scaleUpName)), "nvlink_GBps", spec.nvlink.gigabytesPerSecond(),
              [](Part& own, double value) { serverOf(own).nvlink = Bandwidth::fromGBps(value); });
    addChoice(tr("GPUs are joined by"), "scale_up", {tr("Switches"), tr("A mesh"), tr("A torus")},
              static_cast<int>(spec.scaleUp),
              [](Part& own, int index) { serverOf(own).scaleUp = static_cast<ScaleUp>(index); });
    addCount(tr("Servers in a domain"), "domain_servers", 1, spec.domainServers,
             [](Part& own, int value) { serverOf(own).domainServers = value; });
}

void PartForm::addSlotRows(const Catalog& catalog) {
    const ServerOutline outline = outlineOf(start_.server());
    // The fields fill one outline, which takes effect with the last of them.
    const auto wanted = std::make_shared<ServerOutline>(outline);
    const auto addOutlineCount = [&](const QString& name, const char* key, int least, int ServerOutline::*count) {
        addCount(name, key, least, outline.*count, [wanted, count](Part&, int value) { *wanted.*count = value; });
    };
    QStringList names = {tr("Empty slots")};
    std::vector<std::string> ids = {""};
    for (const Part& nic : catalog.parts) {
        if (nic.kind == PartKind::Nic) {
            names.append(toQt(nic.name));
            ids.push_back(nic.id);
        }
    }
    const auto addOutlineChoice = [&](const QString& name, const char* key, const QStringList& choices, int current,
                                      auto set) {
        QComboBox* field = makeCombo(name, choices);
        field->setCurrentIndex(current);
        addRow(name, key, field, [field, set](Part& own) { set(own, std::max(0, field->currentIndex())); });
    };
    const auto placeOf = [&](const std::string& id) {
        return static_cast<int>(std::ranges::find(ids, id) - ids.begin());
    };
    addNumber(tr("PCIe slot, GB/s one way"), "pcie_GBps", start_.server().pcie.gigabytesPerSecond(),
              [](Part& own, double value) { serverOf(own).pcie = Bandwidth::fromGBps(value); });
    if (!start_.isStorage()) {
        addOutlineCount(tr("GPUs"), "slots", 1, &ServerOutline::gpus);
        addOutlineCount(tr("GPUs a PCIe switch"), "gpu_pcie_switches", 1, &ServerOutline::gpusPerPcieSwitch);
        addOutlineCount(tr("GPU NICs"), "slots", 0, &ServerOutline::gpuNics);
        addOutlineChoice(tr("Their type"), "slots", names, placeOf(outline.gpuNic),
                         [wanted, ids](Part&, int index) { wanted->gpuNic = ids[index]; });
        addOutlineChoice(tr("They hang from"), "gpu_pcie_switches", {tr("The GPUs' PCIe switches"), tr("A CPU")},
                         outline.nicsBesideGpus ? 0 : 1,
                         [wanted](Part&, int index) { wanted->nicsBesideGpus = index == 0; });
    }
    addOutlineCount(tr("Host NICs"), "slots.host", 0, &ServerOutline::hostNics);
    addOutlineChoice(tr("Host NICs' type"), "slots.host", names, placeOf(outline.hostNic),
                     [wanted, ids](Part& own, int index) {
                         wanted->hostNic = ids[index];
                         applyOutline(serverOf(own), *wanted);
                     });
}

void PartForm::addPortNameRows() {
    const auto addNames = [&](const QString& title, const char* key, std::string NicSlot::*name,
                              const QString& ifEmpty) {
        addText(
            title, key, slotNamesText(start_.server(), name),
            [name](Part& own, const std::string& text) { readSlotNames(serverOf(own), name, text); }, ifEmpty);
    };
    const char* key = slotNamesText(start_.server(), &NicSlot::label).empty() ? "" : "slots.labels";
    addNames(tr("Port names"), "", &NicSlot::port, {});
    addNames(tr("Printed as"), key, &NicSlot::label, tr("none; one a port, with commas"));
    addNames(tr("Names in the OS"), key, &NicSlot::device, tr("none; such as mlx5_0, mlx5_1"));
    addText(
        tr("Cage of each port"), key, slotCagesText(start_.server()),
        [](Part& own, const std::string& text) { readSlotCages(serverOf(own), text); }, tr("in order"));
}

void PartForm::addLaneRows(const QString& name, int lanes, FormFactor form) {
    addText(
        name, lanes > 0 ? "lanes" : "", lanes > 0 ? std::to_string(lanes) : "",
        [](Part& own, const std::string& text) {
            (own.kind == PartKind::Nic ? nicOf(own).lanes : portsOf(own).lanes) = text.empty() ? 0 : parseCount(text);
        },
        tr("not known"));
    addChoice(tr("Form factor"), form != FormFactor::Usual ? "form_factor" : "",
              {tr("The usual one at its speed"), "RJ45", "SFP", "QSFP", "QSFP-DD", "OSFP"}, static_cast<int>(form),
              [](Part& own, int index) {
                  (own.kind == PartKind::Nic ? nicOf(own).form : portsOf(own).form) = static_cast<FormFactor>(index);
              });
}

void PartForm::addOrderRows() {
    addText(tr("Part number"), start_.partNumber.empty() ? "" : "part_number", start_.partNumber,
            [](Part& own, const std::string& text) { own.partNumber = text; });
    addText(
        tr("Price"), start_.price ? "price" : "",
        start_.price ? start_.currency + " " + formatAmount(*start_.price) : "",
        [](Part& own, const std::string& text) { setPartPrice(own, text); }, tr("from the price list"));
}

void PartForm::addNicRows() {
    using enum Protocol;
    static const std::vector<std::vector<Protocol>> sets = {
        {InfiniBand, Ethernet}, {InfiniBand}, {Ethernet}, {Slingshot}, {Ici}};
    addText(tr("Speed"), "gbps", formatSpeed(start_.nic().speed),
            [](Part& own, const std::string& text) { nicOf(own).speed = parseBandwidth(text); });
    addChoice(tr("Protocols"), "protocols",
              {tr("InfiniBand or Ethernet"), "InfiniBand", "Ethernet", "Slingshot", "ICI"},
              static_cast<int>((std::ranges::find(sets, start_.nic().protocols) - sets.begin()) % std::ssize(sets)),
              [](Part& own, int index) { nicOf(own).protocols = sets[index]; });
    addLaneRows(tr("Lanes"), start_.nic().lanes, start_.nic().form);
    for (const Protocol protocol : {InfiniBand, Ethernet}) {
        const auto limit = start_.nic().portLimits.find(protocol);
        const bool isLimited = limit != start_.nic().portLimits.end();
        addText(
            tr("Fastest %1 port").arg(toQt(protocolTitle(protocol))), isLimited ? "port_gbps" : "",
            isLimited ? formatSpeed(limit->second) : "",
            [protocol](Part& own, const std::string& text) {
                nicOf(own).portLimits.erase(protocol);
                if (!text.empty()) {
                    nicOf(own).portLimits[protocol] = parseBandwidth(text);
                }
            },
            tr("all its speed"));
    }
}

void PartForm::addSwitchRows() {
    const SwitchSpec& spec = start_.ports();
    addChoice(tr("Protocol"), "protocol", {"InfiniBand", "Ethernet", "Slingshot", "ICI"},
              static_cast<int>(spec.protocol),
              [](Part& own, int index) { portsOf(own).protocol = static_cast<Protocol>(index); });
    addCount(tr("Cages"), "cages", 1, spec.cages, [](Part& own, int value) { portsOf(own).cages = value; });
    addText(tr("Speed of a cage"), "cage_gbps", formatSpeed(spec.cageSpeed),
            [](Part& own, const std::string& text) { portsOf(own).cageSpeed = parseBandwidth(text); });
    addText(tr("Ports per cage"), "breakouts", fmt::format("{}", fmt::join(spec.breakouts, ", ")),
            [](Part& own, const std::string& text) { portsOf(own).breakouts = parseBreakouts(text); });
    addLaneRows(tr("Lanes per cage"), spec.lanes, spec.form);
    addText(
        tr("Cages of other speeds"), spec.moreRows.empty() ? "" : "more_cages", cageRowsText(spec.moreRows),
        [](Part& own, const std::string& text) { portsOf(own).moreRows = parseCageRows(text, portsOf(own).moreRows); },
        tr("none; such as 8 x 100G"));
    addChoice(tr("Port names"), "", {tr("7, or 7/2 when split"), tr("swp7, or swp7s1 when split")},
              static_cast<int>(spec.portStyle),
              [](Part& own, int index) { portsOf(own).portStyle = static_cast<PortStyle>(index); });
    addText(
        tr("Printed as"), spec.portLabel.empty() ? "" : "port_label", spec.portLabel,
        [](Part& own, const std::string& text) { portsOf(own).portLabel = text; }, tr("the same; or Et{cage}/{port}"));
    if (start_.kind != PartKind::Switch) {
        return;
    }
    addText(tr("SHARP version"), "sharp", spec.sharp,
            [](Part& own, const std::string& text) { portsOf(own).sharp = text; });
    const auto known = [](double value) { return value > 0 ? fmt::format("{:.10g}", value) : ""; };
    addText(
        tr("Packet buffer, MB"), "buffer_MB", known(spec.buffer.count() / 1e6),
        [](Part& own, const std::string& text) {
            portsOf(own).buffer = Bytes::fromCount(text.empty() ? 0 : 1e6 * numberOf(text));
        },
        tr("estimated from its size"));
    addText(
        tr("Latency, ns"), "latency_ns", known(spec.latency.seconds() * 1e9),
        [](Part& own, const std::string& text) {
            portsOf(own).latency = Duration::fromSeconds(text.empty() ? 0 : numberOf(text) / 1e9);
        },
        tr("estimated from its protocol"));
    addChoice(tr("Fabric manager's port"), "manager_port", {tr("None of its own"), tr("One besides the cages")},
              spec.managerPort ? 1 : 0, [](Part& own, int index) { portsOf(own).managerPort = index == 1; });
}

void PartForm::addChassisRows() {
    const auto addKnown = [&](const QString& name, const char* key, double value,
                              const std::function<void(Chassis&, double)>& read) {
        addText(
            name, key, value > 0 ? fmt::format("{:.10g}", value) : "",
            [read](Part& own, const std::string& text) { read(own.chassis, text.empty() ? 0 : numberOf(text)); },
            tr("estimated from its size"));
    };
    const Chassis& chassis = start_.chassis;
    addKnown(tr("Height, U"), "chassis.rack_units", chassis.rackUnits,
             [](Chassis& own, double value) { own.rackUnits = static_cast<int>(std::ceil(std::min(value, 1e6))); });
    addKnown(tr("Weight, kg"), "chassis.kg", chassis.kilograms,
             [](Chassis& own, double value) { own.kilograms = value; });
    addKnown(tr("Typical W, no optics"), "chassis.typical_W", chassis.typicalPower.watts(),
             [](Chassis& own, double value) { own.typicalPower = Power::fromWatts(value); });
    addKnown(tr("Maximum W, no optics"), "chassis.max_W", chassis.mostPower.watts(),
             [](Chassis& own, double value) { own.mostPower = Power::fromWatts(value); });
    if (start_.kind == PartKind::Server && !start_.isStorage()) {
        addCount(tr("GPU NICs per cage"), "nics_per_cage", 1, start_.server().nicsPerCage,
                 [](Part& own, int value) { serverOf(own).nicsPerCage = value; });
    }
}

Part PartForm::part() const {
    Part own = start_;
    own.plain = false;
    for (const FigureRow& row : rows_) {
        within(row.name.toStdString(), [&] { row.read(own); });
    }
    return withSourcesOfChanges(start_, std::move(own),
                                source_ == nullptr ? "" : source_->text().trimmed().toStdString());
}

} // namespace railyard
