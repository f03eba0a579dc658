#include "core/proposal/revision.h"

#include "core/analysis/analysis.h"
#include "core/base/error.h"
#include "core/base/limits.h"

#include <fmt/ranges.h>

#include <set>

namespace railyard {
namespace {

/// A generator pads numbers to the design's size, so gpu01 becomes gpu001.
std::string unpadded(const std::string& name) {
    std::string key;
    const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (name[i] != '0' || (!key.empty() && isDigit(key.back())) || i + 1 == name.size() || !isDigit(name[i + 1])) {
            key += name[i];
        }
    }
    return lowercased(key);
}

/// For each device of `now` that has one, its id in `earlier`.
std::map<DeviceId, DeviceId> earlierIds(const Design& earlier, const Design& now) {
    std::map<DeviceId, DeviceId> ids;
    std::set<DeviceId> taken;
    const auto matchBy = [&](const std::function<const Device*(const Device&)>& find) {
        for (const Device& device : now.devices()) {
            const Device* old = ids.contains(device.id) ? nullptr : find(device);
            if (old != nullptr && taken.insert(old->id).second) {
                ids[device.id] = old->id;
            }
        }
    };
    matchBy([&](const Device& device) { return earlier.findDevice(device.name); });
    std::map<std::string, const Device*> byKey;
    for (const Device& device : earlier.devices()) {
        byKey.try_emplace(unpadded(device.name), &device);
    }
    matchBy([&](const Device& device) {
        const auto found = byKey.find(unpadded(device.name));
        return found == byKey.end() ? nullptr : found->second;
    });
    matchBy([&](const Device& device) {
        const auto isKept = [&](LinkId id) {
            const Link* old = earlier.links().find(id);
            return old != nullptr && old->a == now.link(id).a && old->z == now.link(id).z;
        };
        return std::ranges::any_of(now.linksOf(device.id), isKept) ? earlier.devices().find(device.id) : nullptr;
    });
    return ids;
}

/// A device as the earlier revision numbers it, or a negative number for a new one, and its port.
using Socket = std::pair<std::int64_t, std::string>;
using Sockets = std::set<Socket>;

Sockets socketsOf(const Link& link, const std::map<DeviceId, DeviceId>* ids) {
    Sockets sockets;
    for (const Endpoint* end : {&link.a, &link.z}) {
        const std::int64_t own = end->device.value;
        sockets.emplace(ids == nullptr ? own : (ids->contains(end->device) ? ids->at(end->device).value : -1 - own),
                        end->port);
    }
    return sockets;
}

struct LaidCable {
    std::string label;
    std::set<Sockets> links;
    std::string ends;
    std::string kind;
    bool isMatched = false;

    std::string words() const { return ends + ", " + kind; }
};

std::vector<LaidCable> cablesOf(const Fabric& fabric, const Cabling& cabling, const std::map<DeviceId, DeviceId>* ids) {
    std::vector<LaidCable> cables;
    cables.reserve(cabling.cables.size());
    for (const Cable& cable : cabling.cables) {
        cables.push_back({.label = labelOf(fabric, cable),
                          .kind = fmt::format("{} {} {}", formatSpeed(fabric.links[cable.link].speed),
                                              titleOf(cable.medium), formatLength(cable.ordered))});
    }
    for (LinkIndex link = 0; link < std::ssize(fabric.links); ++link) {
        LaidCable& cable = cables[cabling.cableOfLink[link]];
        cable.links.insert(socketsOf(fabric.design->link(fabric.links[link].id), ids));
        cable.ends +=
            (cable.ends.empty() ? "" : " and ") + fabric.portOf(2 * link) + " – " + fabric.portOf(2 * link + 1);
    }
    return cables;
}

bool shareASocket(const LaidCable& a, const LaidCable& z) {
    Sockets all;
    for (const Sockets& link : a.links) {
        all.insert(link.begin(), link.end());
    }
    return std::ranges::any_of(z.links, [&](const Sockets& link) {
        return std::ranges::any_of(link, [&](const Socket& socket) { return all.contains(socket); });
    });
}

void compareCables(RevisionChanges& changes, std::vector<LaidCable> before, std::vector<LaidCable> now) {
    std::map<std::set<Sockets>, LaidCable*> byEnds;
    std::map<std::string, LaidCable*> byLabel;
    for (LaidCable& cable : before) {
        byEnds[cable.links] = byLabel[cable.label] = &cable;
    }
    for (LaidCable& cable : now) {
        const auto found = byEnds.find(cable.links);
        if (found == byEnds.end()) {
            continue;
        }
        LaidCable& old = *found->second;
        old.isMatched = cable.isMatched = true;
        if (old.kind == cable.kind && old.label == cable.label) {
            ++changes.untouchedCables;
        } else {
            changes.cables.push_back({old.kind == cable.kind ? Alteration::Renamed : Alteration::Replaced, cable.label,
                                      (old.label == cable.label ? "" : old.label + ": ") + old.words(), cable.words()});
        }
    }
    for (const LaidCable& cable : now) {
        if (cable.isMatched) {
            continue;
        }
        const auto found = byLabel.find(cable.label);
        if (found == byLabel.end() || found->second->isMatched || !shareASocket(*found->second, cable)) {
            changes.cables.push_back({Alteration::Added, cable.label, "", cable.words()});
            continue;
        }
        LaidCable& old = *found->second;
        old.isMatched = true;
        changes.cables.push_back({old.kind == cable.kind ? Alteration::Moved : Alteration::Replaced, cable.label,
                                  old.words(), cable.words()});
    }
    for (const LaidCable& old : before) {
        if (!old.isMatched) {
            changes.cables.push_back({Alteration::Removed, old.label, old.words(), ""});
        }
    }
}

struct PlannedRevision {
    const Fabric& fabric;
    PhysicalPlan plan = planPhysically(fabric);
    Counts counts = countParts(fabric);
    std::string currency = pricesOf(*fabric.design).currency;
};

void compareDevices(RevisionChanges& changes, const PlannedRevision& before, const PlannedRevision& now,
                    const std::map<DeviceId, DeviceId>& ids) {
    std::vector<bool> stays(before.fabric.nodes.size());
    for (NodeIndex node = 0; node < std::ssize(now.fabric.nodes); ++node) {
        const std::string& name = now.fabric.nameOf(node);
        const auto found = ids.find(now.fabric.nodes[node].id);
        if (found == ids.end()) {
            changes.devices.push_back({Alteration::Added, name, "", now.fabric.nodes[node].part->name});
            continue;
        }
        const NodeIndex old = before.fabric.indexOf(found->second);
        stays[old] = true;
        const auto note = [&](Alteration change, const std::string& was, const std::string& is) {
            if (was != is) {
                changes.devices.push_back({change, name, was, is});
            }
        };
        note(Alteration::Replaced, before.fabric.nodes[old].part->name, now.fabric.nodes[node].part->name);
        note(Alteration::Moved, mountName(before.plan.layout.mounts[old]), mountName(now.plan.layout.mounts[node]));
        note(Alteration::Renamed, before.fabric.nameOf(old), name);
    }
    for (NodeIndex old = 0; old < std::ssize(stays); ++old) {
        if (!stays[old]) {
            changes.devices.push_back(
                {Alteration::Removed, before.fabric.nameOf(old), before.fabric.nodes[old].part->name, ""});
        }
    }
}

using Formatter = std::function<std::string(double)>;

std::string signedChange(double before, double now, const Formatter& format) {
    return std::abs(now - before) < 0.005 ? "–" : (now > before ? "+" : "−") + format(std::abs(now - before));
}

std::string wholeNumber(double value) {
    return formatNumber(value);
}

RevisionChanges::Cells compareTotals(const PlannedRevision& before, const PlannedRevision& now) {
    RevisionChanges::Cells rows = {{"Figure", "Before", "Now", "Change"}};
    const auto add = [&](const char* title, double was, double is, const Formatter& format = wholeNumber) {
        rows.push_back({title, format(was), format(is), signedChange(was, is, format)});
    };
    const PlanTotals& was = before.plan.totals;
    const PlanTotals& is = now.plan.totals;
    add("GPUs", before.counts.gpus, now.counts.gpus);
    add("Servers", before.counts.servers, now.counts.servers);
    add("Switches", before.counts.switches, now.counts.switches);
    add("Links", was.links, is.links);
    add("Cables", was.cables, is.cables);
    add("Racks", before.plan.layout.racks.size(), now.plan.layout.racks.size());
    add("Network power", was.networkPower().watts(), is.networkPower().watts(),
        [](double watts) { return formatPower(Power::fromWatts(watts)); });
    add("Network cost", was.networkCost, is.networkCost,
        [&](double amount) { return now.currency + " " + formatAmount(amount); });
    if (before.currency != now.currency) {
        rows.back()[1] = before.currency + " " + formatAmount(was.networkCost);
        rows.back()[3] = "another currency";
    }
    return rows;
}

RevisionChanges::Cells compareBills(const PlannedRevision& before, const PlannedRevision& now) {
    struct Both {
        std::string description;
        std::string specification;
        std::array<int, 2> quantity{};
        std::array<double, 2> cost{};
    };
    std::map<std::tuple<Category, std::optional<NetworkRole>, std::string>, Both> lines;
    for (const int side : {0, 1}) {
        for (const BillLine& line : (side == 0 ? before : now).plan.bill) {
            Both& both = lines[{line.category, line.network, line.item}];
            both.description = line.description;
            both.specification = line.specification;
            both.quantity.at(side) += line.quantity + line.spares;
            both.cost.at(side) += line.total();
        }
    }
    std::map<std::pair<std::string, std::optional<NetworkRole>>, int> namesakes;
    for (const auto& [key, both] : lines) {
        ++namesakes[{both.description, std::get<1>(key)}];
    }
    RevisionChanges::Cells rows = {{"Item", "Network", "Before", "Now", "Change", "Cost"}};
    for (const auto& [key, both] : lines) {
        const std::string cost =
            before.currency == now.currency ? signedChange(both.cost[0], both.cost[1], formatAmount) : "–";
        if (both.quantity[0] != both.quantity[1] || cost != "–") {
            const bool isAmbiguous = namesakes.at({both.description, std::get<1>(key)}) > 1;
            rows.push_back({both.description + (isAmbiguous ? " (" + both.specification + ")" : ""),
                            std::get<1>(key) ? roleTitle(*std::get<1>(key)) : "", formatNumber(both.quantity[0]),
                            formatNumber(both.quantity[1]),
                            signedChange(both.quantity[0], both.quantity[1], wholeNumber), cost});
        }
    }
    return rows;
}

/// "C00001 to C00064, C00070": names whose last numbers follow each other make a range.
std::string asRanges(const std::vector<std::string>& names) {
    constexpr std::size_t mostRanges = 80;
    const auto split = [](const std::string& name) {
        const std::size_t digits = name.find_last_not_of("0123456789") + 1;
        return std::pair(name.substr(0, digits), toNumber(name.substr(digits)).value_or(-2));
    };
    std::vector<std::string> ranges;
    std::size_t first = 0;
    while (first < names.size() && ranges.size() < mostRanges) {
        const auto stepAfter = [&](std::size_t at) {
            const auto [stem, number] = split(names[at]);
            return at + 1 < names.size() && number >= 0 && split(names[at + 1]).first == stem
                       ? split(names[at + 1]).second - number
                       : 0;
        };
        const double step = stepAfter(first);
        std::size_t last = first;
        while ((step == 1 || step == 2) && stepAfter(last) == step) {
            ++last;
        }
        last = last < first + 2 ? first : last;
        ranges.push_back(
            last == first ? names[first]
                          : fmt::format("{}{} to {}", step == 2 ? "every second of " : "", names[first], names[last]));
        first = last + 1;
    }
    return fmt::format("{}{}", fmt::join(ranges, ", "),
                       first < names.size() ? " and " + formatNumber(names.size() - first) + " more" : "");
}

std::string cableWord(Alteration change) {
    return change == Alteration::Renamed ? "relabelled" : alterations.of(change);
}

std::map<Alteration, std::vector<std::string>> namesByChange(const std::vector<AlteredItem>& items) {
    std::map<Alteration, std::vector<std::string>> names;
    for (const AlteredItem& item : items) {
        names[item.change].push_back(item.name);
    }
    return names;
}

} // namespace

std::string RevisionChanges::summary() const {
    if (devices.empty() && cables.empty()) {
        return bill.size() > 1 ? "Only the bill has changed." : "No device, cable or price has changed.";
    }
    const auto tell = [&](const std::vector<AlteredItem>& items) {
        std::vector<std::string> counts;
        for (const auto& [change, names] : namesByChange(items)) {
            counts.push_back(formatNumber(names.size()) + " " +
                             (&items == &cables ? cableWord(change) : alterations.of(change)));
        }
        return counts.empty() ? "none changed" : listed(counts, counts.size());
    };
    return fmt::format("Devices: {}. Cables: {}. {}.", tell(devices), tell(cables),
                       counted(untouchedCables, "cable is untouched, and keeps its label",
                               "cables are untouched, and keep their labels"));
}

RevisionChanges::Cells RevisionChanges::deviceTable() const {
    std::map<std::pair<Alteration, std::string>, std::vector<const AlteredItem*>> groups;
    for (const AlteredItem& item : devices) {
        const bool isOfModel = item.change != Alteration::Moved && item.change != Alteration::Renamed;
        const char* between = item.change == Alteration::Replaced ? " by " : "";
        groups[{item.change, isOfModel ? item.before + between + item.now : ""}].push_back(&item);
    }
    Cells rows = {{"Change", "Count", "Devices", "Detail"}};
    for (const auto& [key, items] : groups) {
        std::vector<std::string> names(items.size());
        std::ranges::transform(items, names.begin(), &AlteredItem::name);
        const AlteredItem& first = *items.front();
        rows.push_back({alterations.of(key.first), formatNumber(items.size()), asRanges(names),
                        !key.second.empty()
                            ? key.second
                            : fmt::format("{}from {} to {}", items.size() > 1 ? "such as " + first.name + ", " : "",
                                          first.before, first.now)});
    }
    return rows;
}

RevisionChanges::Cells RevisionChanges::labelTable() const {
    Cells rows = {{"Change", "Count", "Labels"}};
    for (const auto& [change, labels] : namesByChange(cables)) {
        rows.push_back({cableWord(change), formatNumber(labels.size()), asRanges(labels)});
    }
    return rows;
}

RevisionChanges::Cells RevisionChanges::cableTable() const {
    Cells rows = {{"Cable", "Change", "Before", "Now"}};
    for (const AlteredItem& cable : cables) {
        rows.push_back({cable.name, cableWord(cable.change), cable.before, cable.now});
    }
    return rows;
}

RevisionChanges changesSince(const Fabric& earlier, const Fabric& now, const Context& context) {
    const PlannedRevision was{earlier};
    context.throwIfStopped();
    const PlannedRevision is{now};
    context.throwIfStopped();
    const std::map<DeviceId, DeviceId> ids = earlierIds(*earlier.design, *now.design);
    RevisionChanges changes{.totals = compareTotals(was, is), .bill = compareBills(was, is)};
    compareDevices(changes, was, is, ids);
    compareCables(changes, cablesOf(earlier, was.plan.cabling, nullptr), cablesOf(now, is.plan.cabling, &ids));
    for (std::vector<AlteredItem>* items : {&changes.devices, &changes.cables}) {
        std::ranges::stable_sort(*items, [](const AlteredItem& a, const AlteredItem& z) {
            return a.change != z.change ? a.change < z.change : naturalLess(a.name, z.name);
        });
    }
    return changes;
}

void takeLabelsFrom(Draft& draft, const Design& earlier) {
    const Design now = draft.design();
    const std::map<DeviceId, DeviceId> ids = earlierIds(earlier, now);
    std::map<Sockets, LinkId> known;
    LinkId last;
    for (const Link& link : earlier.links()) {
        known[socketsOf(link, nullptr)] = link.id;
        last = std::max(last, link.id);
    }
    std::set<LinkId> inherited;
    for (const Link& link : now.links()) {
        if (const auto found = known.find(socketsOf(link, &ids)); found != known.end()) {
            inherited.insert(found->second);
        }
        last = std::max(last, link.id);
    }
    std::vector<Link> renumbered;
    for (Link link : now.links()) {
        const LinkId present = link.id;
        const Sockets sockets = socketsOf(link, &ids);
        const Link* namesake = earlier.links().find(present);
        if (const auto found = known.find(sockets); found != known.end()) {
            link.id = found->second;
        } else if (namesake != nullptr &&
                   (inherited.contains(present) ||
                    !shareASocket({.links = {sockets}}, {.links = {socketsOf(*namesake, nullptr)}}))) {
            link.id = last = LinkId{last.value + 1};
        }
        if (link.id != present) {
            draft.remove(present);
            renumbered.push_back(std::move(link));
        }
    }
    if (std::cmp_greater(last.value, limits::largestId)) {
        fail("there are no labels left beyond those of the earlier revision");
    }
    for (Link& link : renumbered) {
        draft.replace(std::move(link));
    }
}

} // namespace railyard
