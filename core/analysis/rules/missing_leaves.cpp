// A leaf that a unit lacks, which leaves the same NIC of all its servers without a link.
#include "core/analysis/rules/nic_gaps.h"
#include "core/model/device_edits.h"

#include <fmt/ranges.h>

namespace railyard {
namespace {

/// Runs of digits and of other letters, in turn.
std::vector<std::string> piecesOfName(const std::string& name) {
    std::vector<std::string> pieces;
    const auto isFigure = [](char letter) { return letter >= '0' && letter <= '9'; };
    for (std::size_t i = 0; i < name.size(); ++i) {
        (i > 0 && isFigure(name[i]) == isFigure(name[i - 1]) ? pieces.back() : pieces.emplace_back()) += name[i];
    }
    return pieces;
}

/// The name that is to `own` as `to` is to `from`; empty if the three are not alike.
std::string nameByAnalogy(const std::string& own, const std::string& from, const std::string& to) {
    constexpr std::size_t mostDigits = 9;
    const std::array pieces = {piecesOfName(own), piecesOfName(from), piecesOfName(to)};
    if (pieces[0].size() != pieces[1].size() || pieces[0].size() != pieces[2].size()) {
        return {};
    }
    std::string name;
    for (std::size_t i = 0; i < pieces[0].size(); ++i) {
        const std::array numbers = {toNumber(pieces[0][i]), toNumber(pieces[1][i]), toNumber(pieces[2][i])};
        if (pieces[1][i] == pieces[2][i] || pieces[0][i] == pieces[1][i]) {
            name += pieces[1][i] == pieces[2][i] ? pieces[0][i] : pieces[2][i];
        } else if (numbers[0] && numbers[1] && numbers[2] && *numbers[0] + *numbers[2] >= *numbers[1] &&
                   pieces[0][i].size() <= mostDigits) {
            name += fmt::format("{:0{}.0f}", *numbers[0] + *numbers[2] - *numbers[1], pieces[0][i].size());
        } else {
            return {};
        }
    }
    return name;
}

/// What the leaf was probably called, going by the unit of its model; empty if that cannot be told.
std::string likelyName(const Fabric& fabric, const Structure& structure, const MissingLeaf& missing) {
    for (const NodeIndex own : structure.units[missing.unit].leaves) {
        for (const NodeIndex other : structure.units[structure.unit[missing.model]].leaves) {
            if (other == own || structure.rail[own] < 0 || structure.rail[own] != structure.rail[other]) {
                continue;
            }
            std::string name = nameByAnalogy(fabric.nameOf(own), fabric.nameOf(other), fabric.nameOf(missing.model));
            if (!name.empty() && name.size() <= fabric.nameOf(own).size() &&
                fabric.design->findDevice(name) == nullptr) {
                return name;
            }
        }
    }
    return {};
}

/// Adds a leaf like the model, on the same spines.
Fix addLeaf(const Fabric& fabric, const Network& network, const MissingLeaf& missing, const std::string& name) {
    std::vector<std::pair<DeviceId, Bandwidth>> uplinks;
    for (const auto& [upper, links] : uplinksOf(network, missing.model)) {
        for (const LinkIndex link : links) {
            uplinks.emplace_back(fabric.nodes[upper].id, fabric.links[link].speed);
        }
    }
    std::vector<SplitNic> nics;
    nics.reserve(missing.gaps.size());
    for (const NicGap& gap : missing.gaps) {
        nics.push_back({fabric.nodes[gap.server].id, gap.slot, gap.ports});
    }
    return {"Add the leaf", [model = fabric.nodes[missing.model].id, name, uplinks, nics](Draft& draft) {
                const Device like = draft.design().device(model);
                const DeviceId leaf =
                    draft.add(Device{.name = NameSource(draft.design()).like(name.empty() ? like.name : name),
                                     .part = like.part,
                                     .mtu = like.mtu});
                Cabler cabler(draft);
                for (const SplitNic& nic : nics) {
                    connectFreePort(draft, cabler, nic, leaf);
                }
                for (const auto& [spine, speed] : uplinks) {
                    cabler.connectSwitches(leaf, spine, speed, NetworkRole::Gpu);
                }
            }};
}

/// The same, where the spines have no free ports: they are given more.
std::function<void(Draft&)> addLeafRegardless(const Fabric& fabric, const Network& network, NodeIndex model,
                                              const Fix& fix) {
    std::set<std::string> types;
    for (const auto& uplink : uplinksOf(network, model)) {
        types.insert(fabric.nodes[uplink.first].part->id);
    }
    return [types, add = fix.apply](Draft& draft) {
        for (const std::string& id : types) {
            Part part = draft.design().parts().at(id);
            std::get<SwitchSpec>(part.spec).cages *= 2;
            draft.replace(part);
        }
        add(draft);
    };
}

} // namespace

std::vector<Problem> findMissingLeaves(const RuleInput& input) {
    constexpr std::size_t mostListed = 50;
    const auto& [fabric, network, ratios] = input;
    const Structure& structure = network.structure;
    std::vector<Problem> problems;
    for (const MissingLeaf& missing : findLeavesThatAreMissing(fabric, network, findNicGaps(fabric, network))) {
        std::set<NodeIndex> servers;
        for (const NicGap& gap : missing.gaps) {
            servers.insert(gap.server);
        }
        const std::string name = problems.size() < mostListed ? likelyName(fabric, structure, missing) : "";
        Problem& problem = problems.emplace_back(Problem{
            .title = fmt::format("Unit {} lacks {}", missing.unit + 1,
                                 missing.slots.size() == 1
                                     ? fmt::format("a leaf on rail {}", *missing.slots.begin())
                                     : fmt::format("the leaf of rails {}", fmt::join(missing.slots, ", "))),
            .consequence = fmt::format(
                "{}{} no link, so their GPUs must borrow other NICs. A ring runs at the pace of its weakest server.",
                name.empty() ? "" : fmt::format("It is probably {}. ", name),
                counted(missing.gaps.size(), "NIC has", "NICs have")),
            .devices = {servers.begin(), servers.end()}});
        // Under a core, the spines of another pod or rail are not this leaf's.
        const bool hasSameSpines = structure.tiers <= 2 || (structure.unit[missing.model] != missing.unit &&
                                                            structure.units[structure.unit[missing.model]].pod ==
                                                                structure.units[missing.unit].pod);
        if (problems.size() <= mostListed) {
            const Fix fix = addLeaf(fabric, network, missing, name);
            problem.fixes = hasSameSpines ? std::vector{fix} : std::vector<Fix>();
            problem.remedy = addLeafRegardless(fabric, network, missing.model, fix);
        }
    }
    return problems;
}

} // namespace railyard
