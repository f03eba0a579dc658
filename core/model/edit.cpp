#include "core/model/edit.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <set>

namespace railyard {
namespace {

template <class Changes>
void write(Design& design, const Changes& changes, bool forward) {
    for (const auto& [key, change] : changes) {
        if (const auto& value = forward ? change.after : change.before) {
            design.put(*value);
        } else {
            design.erase(key);
        }
    }
}

void write(Design& design, const Edit& edit, bool forward) {
    write(design, edit.parts, forward);
    write(design, edit.devices, forward);
    write(design, edit.links, forward);
    design.settings = (forward ? edit.settings.after : edit.settings.before).value_or(design.settings);
}

template <class Key, class Value>
void note(std::map<Key, Change<Value>>& changes, const Key& key, const Value* before, const Value* after) {
    const auto copy = [](const Value* value) { return value == nullptr ? std::nullopt : std::optional(*value); };
    Change<Value> change{copy(before), copy(after)};
    if (change.before != change.after) {
        changes.emplace(key, std::move(change));
    }
}

const Part* findPart(const Design& design, const std::string& id) {
    const auto found = design.parts().find(id);
    return found == design.parts().end() ? nullptr : &found->second;
}

EditKind kindOf(const Change<Device>& change) {
    if (!change.before || !change.after) {
        return EditKind::Wiring;
    }
    Device same = *change.after;
    same.position = change.before->position;
    if (same == *change.before) {
        return EditKind::Geometry;
    }
    same.name = change.before->name;
    return same == *change.before ? EditKind::Label : EditKind::Wiring;
}

} // namespace

EditKind Edit::kind() const {
    if (!links.empty() || !parts.empty()) {
        return EditKind::Wiring;
    }
    EditKind widest = settings.after ? EditKind::Label : EditKind::Geometry;
    for (const auto& entry : devices) {
        widest = std::max(widest, kindOf(entry.second));
    }
    return widest;
}

void Edit::apply(Design& design) const {
    write(design, *this, true);
}

void Edit::revert(Design& design) const {
    write(design, *this, false);
}

Draft::Draft(const Catalog& catalog) : catalog_(&catalog), recording_(false) {}

Draft::Draft(const Design& start, const Catalog& catalog)
    : start_(start), design_(start), catalog_(&catalog), recording_(true) {}

const Part& Draft::use(const Part& part) {
    if (const Part* own = findPart(design_, part.id)) {
        if (own->kind != part.kind) {
            fail("this design has a {} with the id '{}'", partKinds.of(own->kind), part.id);
        }
        return *own;
    }
    replace(part);
    return design_.parts().at(part.id);
}

void Draft::replace(const Part& part) {
    if (part.kind == PartKind::Server) {
        for (const NicSlot& slot : part.server().slots) {
            if (!slot.nic.empty() && !design_.parts().contains(slot.nic)) {
                design_.put(catalog_->part(slot.nic, PartKind::Nic));
            }
        }
    }
    design_.put(part);
}

DeviceId Draft::add(Device device) {
    const DeviceId id = device.id = design_.devices().nextId();
    if (design_.devices().size() >= limits::devices || id.value > limits::largestId) {
        fail("a design holds at most {}", counted(limits::devices, "device"));
    }
    replace(std::move(device));
    return id;
}

LinkId Draft::add(Link link) {
    const LinkId id = link.id = design_.links().nextId();
    if (design_.links().size() >= limits::links || id.value > limits::largestId) {
        fail("a design holds at most {}", counted(limits::links, "link"));
    }
    replace(std::move(link));
    return id;
}

void Draft::replace(Device device) {
    if (recording_) {
        touchedDevices_.push_back(device.id);
    }
    design_.put(std::move(device));
}

void Draft::replace(Link link) {
    if (recording_) {
        touchedLinks_.push_back(link.id);
    }
    design_.put(std::move(link));
}

void Draft::remove(DeviceId id) {
    while (!design_.linksOf(id).empty()) {
        remove(design_.linksOf(id).back());
    }
    touchedDevices_.push_back(id);
    design_.erase(id);
}

void Draft::remove(LinkId id) {
    touchedLinks_.push_back(id);
    design_.erase(id);
}

void Draft::dropUnusedParts() {
    std::set<std::string> used;
    for (const Device& device : design_.devices()) {
        const Part& part = design_.parts().at(device.part);
        if (used.insert(part.id).second && part.kind == PartKind::Server) {
            for (const NicSlot& slot : part.server().slots) {
                used.insert(slot.nic);
            }
        }
        for (const Fitting& fitting : device.fittings) {
            used.insert(fitting.nic);
        }
    }
    std::vector<std::string> unused;
    for (const auto& entry : design_.parts()) {
        if (!used.contains(entry.first)) {
            unused.push_back(entry.first);
        }
    }
    for (const std::string& id : unused) {
        design_.erase(id);
    }
}

void Draft::dropStaleWaivers() {
    std::erase_if(design_.settings.waivers, [&](const Waiver& waiver) {
        return std::ranges::none_of(waiver.devices, [&](DeviceId id) { return design_.devices().find(id) != nullptr; });
    });
    for (Waiver& waiver : design_.settings.waivers) {
        std::erase_if(waiver.devices, [&](DeviceId id) { return design_.devices().find(id) == nullptr; });
    }
}

Edit Draft::finish() {
    dropStaleWaivers();
    Edit edit;
    for (const DeviceId id : touchedDevices_) {
        note(edit.devices, id, start_.devices().find(id), design_.devices().find(id));
    }
    if (edit.kind() == EditKind::Wiring || design_.parts().size() != start_.parts().size()) {
        dropUnusedParts();
    }
    for (const LinkId id : touchedLinks_) {
        note(edit.links, id, start_.links().find(id), design_.links().find(id));
    }
    for (const Design* side : {&start_, &design_}) {
        for (const auto& entry : side->parts()) {
            note(edit.parts, entry.first, findPart(start_, entry.first), findPart(design_, entry.first));
        }
    }
    if (start_.settings != design_.settings) {
        edit.settings = {start_.settings, design_.settings};
    }
    return edit;
}

} // namespace railyard
