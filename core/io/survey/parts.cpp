// Chooses a part for each node of a completed survey, and a slot for each adapter.
#include "core/catalog/plain_parts.h"
#include "core/io/survey/inquiry.h"
#include "core/io/survey/nic_indices.h"
#include "core/model/edit.h"
#include "core/model/ports.h"

namespace railyard {
namespace {

/// The slot of each adapter on a server type: by name where all names are the type's own, else by index.
std::optional<std::vector<int>> slotsOn(const ServerSpec& spec, const std::vector<Adapter>& adapters) {
    std::vector<int> slots;
    slots.reserve(adapters.size());
    for (const Adapter& adapter : adapters) {
        slots.push_back(slotOfPort(spec, Device(), adapter.name));
    }
    if (std::ranges::count(slots, -1) == 0) {
        return slots;
    }
    slots.clear();
    const auto management =
        std::ranges::find(spec.slots, NetworkRole::Management, &NicSlot::network) - spec.slots.begin();
    for (const Adapter& adapter : adapters) {
        const bool manages = adapter.role == NetworkRole::Management;
        const int slot = manages ? static_cast<int>(management)
                                 : adapter.index + (adapter.role == NetworkRole::Gpu ? 0 : spec.gpuSlots());
        if (slot >= std::ssize(spec.slots) || std::ranges::count(slots, slot) > 0 ||
            manages != (spec.slots[slot].network == NetworkRole::Management)) {
            return std::nullopt;
        }
        slots.push_back(slot);
    }
    return slots;
}

class Assembler {
public:
    Assembler(Inquiry& inquiry, const Context& context)
        : inquiry_(inquiry), catalog_(inquiry.catalog), draft_(catalog_, context),
          adapters_(indexAdapters(inquiry.survey)) {}

    Design build() {
        std::vector<DeviceId> ids;
        for (int node = 0; node < inquiry_.size(); ++node) {
            const Survey::SurveyedNode& found = inquiry_.node(node);
            ids.push_back(within(excerpt(found.name), [&] {
                Device device = found.isServer() ? server(node) : switchOrGateway(node);
                device.name = trimmed(found.name);
                device.mtu = found.mtu;
                device.addresses = found.addresses;
                std::ranges::sort(device.addresses);
                return draft_.add(std::move(device));
            }));
        }
        for (const Survey::SurveyedCable& cable : inquiry_.survey.cables) {
            const auto& [a, z] = cable.ends;
            draft_.add(Link{.a = {ids[a.node], a.port},
                            .z = {ids[z.node], z.port},
                            .speed = *cable.speed,
                            .network = *cable.network});
        }
        draft_.dropUnusedParts();
        addNotes(inquiry_.survey.notes);
        return draft_.design();
    }

private:
    void addNotes(std::vector<std::string>& notes) const {
        if (untyped_ > 0) {
            notes.push_back(fmt::format(
                "{} no known type; each is given a plain GPU for every NIC slot, with the figures of an H100.",
                counted(untyped_, "GPU server has", "GPU servers have")));
        }
        if (chips_ > 0) {
            notes.push_back(
                fmt::format("{} only to each other; each is taken for one chip, with the figures of an H100.",
                            counted(chips_, "server links", "servers link")));
        }
        if (!tooSmall_.empty()) {
            notes.push_back(fmt::format("The type given has too few NIC slots for {}.", listed(tooSmall_)));
        }
        if (!refitted_.empty()) {
            notes.push_back(fmt::format(
                "The links of {} are faster than the NICs of the type, so plain NICs are fitted.", listed(refitted_)));
        }
        if (!outrun_.empty()) {
            notes.push_back(fmt::format(
                "Links are kept at the speeds given, though the type of {} has no port so fast.", listed(outrun_)));
        }
    }

    Bandwidth fastestAt(int node) const {
        Bandwidth fastest;
        for (const Inquiry::Plug& plug : inquiry_.plugsOf(node)) {
            fastest = std::max(fastest, *plug.cable->speed);
        }
        return fastest.positive() ? fastest : Bandwidth::fromGbps(400);
    }

    Device switchOrGateway(int node) {
        const Survey::SurveyedNode& found = inquiry_.node(node);
        const int links = static_cast<int>(inquiry_.plugsOf(node).size());
        const Part part = found.type.empty() ? plainSwitch(catalog_, std::max({1, found.ports, links}), fastestAt(node),
                                                           *found.protocol)
                                             : catalog_.part(found.type, *found.kind);
        if (links > 0 && part.ports().fastestPort() < fastestAt(node)) {
            outrun_.push_back(found.name);
        }
        return {.part = draft_.use(part).id};
    }

    Part plainTypeFor(int node) {
        std::map<NetworkRole, int> nics;
        for (const Adapter& adapter : adapters_[node]) {
            nics[adapter.role] = std::max(nics[adapter.role], adapter.siblings);
        }
        const Survey::SurveyedNode& found = inquiry_.node(node);
        const int gpuNics = std::max(nics[NetworkRole::Gpu], *found.hasGpus ? 1 : 0);
        draft_.use(plainNic(catalog_, fastestAt(node)));
        if (found.isChip && *found.hasGpus && nics[NetworkRole::Storage] <= 1) {
            ++chips_;
            return plainChip(catalog_, gpuNics, fastestAt(node));
        }
        untyped_ += gpuNics > 0 ? 1 : 0;
        return plainServer(catalog_, gpuNics, std::max(nics[NetworkRole::Storage], gpuNics == 0 ? 1 : 0),
                           fastestAt(node));
    }

    Device server(int node) {
        const Survey::SurveyedNode& found = inquiry_.node(node);
        const std::vector<Adapter>& adapters = adapters_[node];
        const Part* type = found.type.empty() ? nullptr : &catalog_.part(found.type, PartKind::Server);
        if (type != nullptr && !slotsOn(type->server(), adapters)) {
            tooSmall_.push_back(found.name);
            type = nullptr;
        }
        const Part& part = draft_.use(type != nullptr ? *type : plainTypeFor(node));
        std::vector<Fitting> shipped;
        for (const NicSlot& slot : part.server().slots) {
            shipped.push_back({slot.port, slot.nic});
        }
        std::vector<Fitting> fittings = shipped;
        const std::optional<std::vector<int>> slots = slotsOn(part.server(), adapters);
        if (!slots) {
            fail("it has more ports than a server can have");
        }
        for (std::size_t i = 0; i < adapters.size(); ++i) {
            const int slot = (*slots)[i];
            Fitting& fitting = fittings[slot];
            if (slotOfPort(part.server(), Device(), adapters[i].name) != slot) {
                fitting.port = adapters[i].name;
            }
            if (fitting.nic.empty() || draft_.design().parts().at(fitting.nic).nic().speed < adapters[i].speed) {
                if (type != nullptr && !fitting.nic.empty() && (refitted_.empty() || refitted_.back() != found.name)) {
                    refitted_.push_back(found.name);
                }
                fitting.nic = draft_.use(plainNic(catalog_, adapters[i].speed)).id;
            }
        }
        // A spare slot must not keep a name that an imported port has taken.
        for (int slot = 0; slot < std::ssize(fittings); ++slot) {
            if (std::ranges::count(*slots, slot) == 0 &&
                std::ranges::count(fittings, fittings[slot].port, &Fitting::port) > 1) {
                fittings[slot].port = fmt::format("slot{}", slot);
            }
        }
        return {.part = part.id, .fittings = fittings == shipped ? std::vector<Fitting>() : fittings};
    }

    Inquiry& inquiry_;
    const Catalog& catalog_;
    Draft draft_;
    std::vector<std::vector<Adapter>> adapters_;
    int untyped_ = 0;
    int chips_ = 0;
    std::vector<std::string> tooSmall_;
    std::vector<std::string> refitted_;
    std::vector<std::string> outrun_;
};

} // namespace

Design chooseParts(Inquiry& inquiry, const Context& context) {
    Design design = Assembler(inquiry, context).build();
    validate(design);
    return design;
}

} // namespace railyard
