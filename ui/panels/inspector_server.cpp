// The inspector's rows for servers: their NICs, their NVLink domain, and their inside.
#include "core/base/limits.h"
#include "core/catalog/calibration.h"
#include "core/model/device_edits.h"
#include "core/model/ports.h"
#include "core/model/server_edits.h"
#include "core/model/tenants.h"
#include "ui/panels/inspector.h"
#include "ui/theme/text.h"

namespace railyard {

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
                formatByteRate(spec.nvlink) + (tr(" per GPU, one way") + direct).toStdString());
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
                            : tr("No. %1, of %2").arg(*domains.begin()).arg(countOf(members, Noun::Server));
    QStringList choices = {tr("None")};
    if (servers.size() > 1) {
        choices.append(std::ssize(servers) <= most ? tr("These together") : tr("Each %1 together").arg(most));
    }
    addChoice(tr("Domain"), choices, domains == std::set{0} ? 0 : -1, now,
              [servers, most](Draft& draft, int index) { formDomains(draft, servers, index == 0 ? 1 : most); });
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

    const QString times = slotCounts.size() == 1 ? QString("%1 × ").arg(*slotCounts.begin()) : QString();

    const QString only = fitted.begin()->empty() ? tr("none") : times + toQt(design.parts().at(*fitted.begin()).name);
    addPartChoice({.name = tr("GPU NICs"),
                   .kind = PartKind::Nic,
                   .ids = fitted,
                   .other = fitted.size() == 1 ? only : tr("mixed"),
                   .prefix = times},
                  [servers](Draft& draft, const Part& nic) {
                      for (const DeviceId id : servers) {
                          for (int slot = 0; slot < draft.design().partOf(id).server().gpuSlots(); ++slot) {
                              fitNic(draft, id, nic, slot);
                          }
                      }
                  });
}

void Inspector::addTenantRow(const std::vector<DeviceId>& servers) {
    const std::vector<Tenant>& tenants = document_->design().settings.tenants;
    if (tenants.empty()) {
        return;
    }
    QStringList names = {tr("The shared pool")};
    std::ranges::for_each(tenants, [&](const Tenant& own) { names.append(toQt(own.name)); });
    const Tenant* owner = ownerOf(document_->design(), servers.front());
    const bool isOne =
        std::ranges::all_of(servers, [&](DeviceId id) { return ownerOf(document_->design(), id) == owner; });
    const int current = owner == nullptr ? 0 : static_cast<int>(owner - tenants.data()) + 1;
    addChoice(tr("Tenant"), names, isOne ? current : -1, tr("several"), [servers, names](Draft& draft, int index) {
        giveServers(draft, index == 0 ? "" : names[index].toStdString(), servers);
    });
}

void Inspector::addGpuDirectRow(const std::vector<DeviceId>& servers) {
    std::set<bool> states;
    for (const DeviceId id : servers) {
        if (const ServerSpec& spec = document_->design().partOf(id).server(); spec.gpus() == 0 || spec.nicsOnChip) {
            return;
        }
        states.insert(document_->design().device(id).gpuDirect);
    }
    addChoice(tr("GPUDirect"), {tr("RDMA"), tr("Off: through the host")},
              states.size() == 1 ? static_cast<int>(!*states.begin()) : -1, tr("several"),
              [servers](Draft& draft, int index) {
                  for (const DeviceId id : servers) {
                      setGpuDirect(draft, id, index == 0);
                  }
              });
}

QString Inspector::rowOf(ServerPiece::PieceKind kind) {
    switch (kind) {
    case ServerPiece::Gpu:
        return tr("GPU");
    case ServerPiece::ScaleUp:
        return tr("Scale-up");
    case ServerPiece::Cpu:
        return tr("CPUs");
    case ServerPiece::Memory:
        return tr("Host memory");
    default:
        return tr("PCIe");
    }
}

void Inspector::addInsideRows(const std::vector<DeviceId>& servers) {
    std::set<std::string> types;
    for (const DeviceId id : servers) {
        types.insert(document_->design().device(id).part);
    }
    const bool alike = types.size() == 1;
    const ServerSpec& spec = document_->design().partOf(servers.front()).server();
    const auto addRate = [&](ServerPiece::PieceKind kind, Bandwidth now, Bandwidth ServerSpec::*rate) {
        addField(rowOf(kind), alike ? formatByteRate(now) : "", [servers, rate](Draft& draft, const std::string& text) {
            changeInside(draft, servers, [&](ServerSpec& own) { own.*rate = parseByteRate(text); });
        });
    };
    if (spec.gpus() > 0) {
        std::vector<GpuSpec> models;
        QStringList names;
        for (const Part& part : document_->catalog()->parts) {
            if (part.kind == PartKind::Server && part.server().gpus() > 0 &&
                !names.contains(toQt(part.server().gpu.name))) {
                models.push_back(part.server().gpu);
                names.append(toQt(models.back().name));
            }
        }
        addChoice(rowOf(ServerPiece::Gpu), names, alike ? static_cast<int>(names.indexOf(toQt(spec.gpu.name))) : -1,
                  alike ? toQt(spec.gpu.name) : tr("several"), [servers, models](Draft& draft, int index) {
                      changeInside(draft, servers, [&](ServerSpec& own) { own.gpu = models[index]; });
                  });
    }
    if (spec.gpus() > 1) {
        addRate(ServerPiece::ScaleUp, spec.nvlink, &ServerSpec::nvlink);
    }
    addRate(ServerPiece::PcieSwitch, spec.pcie, &ServerSpec::pcie);
    QStringList counts;
    for (int cpus = 1; cpus <= limits::cpus; ++cpus) {
        counts.append(QString::number(cpus));
    }
    addChoice(rowOf(ServerPiece::Cpu), counts, alike ? spec.cpus - 1 : -1, tr("several"),
              [servers](Draft& draft, int index) {
                  changeInside(draft, servers, [&](ServerSpec& own) { own.cpus = index + 1; });
              });
    addRate(ServerPiece::Memory, builtInCalibration().hostMemoryOf(spec), &ServerSpec::hostMemory);
}

} // namespace railyard
