#include "core/physical/articles.h"

#include <fmt/format.h>

namespace railyard {
namespace {

FormFactor usualFormAt(Bandwidth speed) {
    if (speed.gbps() <= 25) {
        return FormFactor::Sfp;
    }
    return speed.gbps() <= 200 ? FormFactor::Qsfp : FormFactor::Osfp;
}

FormFactor formOf(const Cage& cage) {
    return cage.form == FormFactor::Usual ? usualFormAt(cage.capacity) : cage.form;
}

/// "QSFP112": the SFP and QSFP families are named after the speed of their lanes.
std::string formTitle(FormFactor form, Bandwidth lane) {
    static constexpr std::array titles = {"", "RJ45", "SFP", "QSFP", "QSFP-DD", "OSFP"};
    std::string title = titles.at(static_cast<std::size_t>(form));
    if ((form == FormFactor::Sfp || form == FormFactor::Qsfp) && lane.positive()) {
        for (const auto& [gbps, ending] : {std::pair(1, ""), {14, "+"}, {25, "28"}, {50, "56"}, {100, "112"}}) {
            if (lane.gbps() <= gbps) {
                return title + ending;
            }
        }
        title += "224";
    }
    return title;
}

/// An OSFP plug has fins in a switch, and a flat top in a server, whose cage has the heat sink.
std::string plugTitle(const Fabric& fabric, const Cage& cage) {
    std::string title = formTitle(formOf(cage), cage.lane);
    if (formOf(cage) == FormFactor::Osfp) {
        title += fabric.nodes[cage.node].isServer() ? " flat-top" : " finned";
    }
    return title + (cage.form == FormFactor::Usual ? " (assumed)" : "");
}

/// "osfp", "flat" or "qsfp112", for an id.
std::string plugId(const Fabric& fabric, const Cage& cage) {
    const bool isFlat = formOf(cage) == FormFactor::Osfp && fabric.nodes[cage.node].isServer();
    return isFlat ? "flat" : lowercased(formTitle(formOf(cage), cage.lane));
}

std::string connectorTitle(FibreConnector connector) {
    static constexpr std::array titles = {"duplex LC", "MPO-12/UPC", "MPO-12/APC", "MPO-16/APC"};
    return titles.at(static_cast<std::size_t>(connector));
}

/// The usual connector adds nothing to an id.
std::string connectorId(FibreConnector connector) {
    static constexpr std::array endings = {"-lc", "-upc", "", "-mpo16"};
    return endings.at(static_cast<std::size_t>(connector));
}

/// "SR4", "DR4" or "FR4": the reach and the lanes. Four single-mode fibres of 25G are PSM4, and four colours CWDM4.
std::string standardOf(const Cage& cage, Medium medium) {
    if (medium != Medium::Multimode && cage.lane.gbps() <= 25) {
        if (cage.engineLanes == 1) {
            return "LR";
        }
        return fmt::format("{}{}", medium == Medium::SingleMode ? "PSM" : "CWDM", cage.engineLanes);
    }
    static constexpr std::array reaches = {"SR", "DR", "FR"};
    const char* reach = reaches.at(static_cast<std::size_t>(medium) - static_cast<std::size_t>(Medium::Multimode));
    return cage.lane.gbps() <= 25 && cage.engineLanes == 1 ? reach : fmt::format("{}{}", reach, cage.engineLanes);
}

/// "2 × " before what there are two of.
std::string timesOf(int count) {
    return count > 1 ? fmt::format("{} × ", count) : "";
}

/// Both kinds of single-mode module take the same glass.
Medium stockOf(Medium medium) {
    return std::min(medium, Medium::SingleMode);
}

std::string glassOf(Medium medium) {
    return medium == Medium::Multimode ? "OM4" : "OS2";
}

std::string familyOf(Medium medium) {
    return (isOptical(medium) ? "fibre-" : "") + media.of(stockOf(medium));
}

/// A module is priced as the next usual speed.
std::string moduleFamily(Bandwidth speed, Medium medium) {
    for (const int usual : {25, 100, 200, 400, 800, 1600}) {
        if (speed.gbps() <= usual) {
            return fmt::format("module-{}g-{}", usual, media.of(medium));
        }
    }
    return {};
}

Article fibreArticle(const Cabling& cabling, const Cable& cable) {
    const Cage& head = cabling.cages.at(cable.head);
    const FibreConnector near = connectorOf(head, cable.medium);
    const FibreConnector far = connectorOf(cabling.cages.at(reversed(cable.head)), cable.medium);
    const int legs = cable.isSplitter ? head.portsPerEngine() : 1;
    const std::string family = familyOf(cable.medium);
    const std::string stem = family + (cable.isSplitter ? "-splitter" : "");
    const std::string sized = fmt::format("{}-{}m", stem, cable.ordered.metres());
    std::string item = sized + connectorId(near);
    if (far != near || legs > 2) {
        item += fmt::format("-to-{}{}", legs, far == FibreConnector::Mpo12Apc ? "-mpo12" : connectorId(far));
    }
    return {item,
            {family, stem, sized},
            fmt::format("{}, {}, {}", cable.isSplitter ? "Fibre splitter" : "Fibre", titleOf(stockOf(cable.medium)),
                        formatLength(cable.ordered)),
            fmt::format("{}, {} to {}{}, {}, {}", glassOf(cable.medium), connectorTitle(near), timesOf(legs),
                        connectorTitle(far), near == FibreConnector::Lc ? "crossed" : "type B",
                        formatLength(cable.ordered))};
}

Article copperArticle(const Fabric& fabric, const Cabling& cabling, const Cable& cable) {
    const Cage& head = cabling.cages.at(cable.head);
    const Cage& tail = cabling.cages.at(reversed(cable.head));
    const int legs = cable.isSplitter ? head.ports : 1;
    const std::string family = familyOf(cable.medium);
    const std::string sized = fmt::format("{}-{}g{}-{}m", family, head.speed.gbps(),
                                          cable.isSplitter ? "-splitter" : "", cable.ordered.metres());
    const std::string near = plugId(fabric, head);
    const std::string far = plugId(fabric, tail);
    const bool isUsual = legs == 1 && near == far && formOf(head) == usualFormAt(head.speed) && near != "flat";
    return {isUsual ? sized : fmt::format("{}-{}-to-{}{}", sized, near, legs > 1 ? fmt::format("{}x", legs) : "", far),
            {family, sized},
            fmt::format("{}, {}, {}, {}", cable.isSplitter ? "Splitter" : "Cable", titleOf(cable.medium),
                        formatSpeed(head.speed), formatLength(cable.ordered)),
            fmt::format("{}, {} to {}{}, {} lanes, {}", cable.medium == Medium::PassiveCopper ? "DAC" : "ACC",
                        plugTitle(fabric, head), timesOf(legs), plugTitle(fabric, tail), formatSpeed(head.lane),
                        formatLength(cable.ordered)),
            head.form == FormFactor::Usual || tail.form == FormFactor::Usual};
}

} // namespace

Article moduleArticle(const Fabric& fabric, const Cabling& cabling, int cage) {
    const Cage& own = cabling.cages.inUse[cage];
    const Medium medium = cabling.mediumOfCage[cage];
    const bool inServer = fabric.nodes[own.node].isServer();
    static constexpr std::array shells = {"switch", "nic", "twin-finned", "twin-flat"};
    const std::string plain = fmt::format("module-{}g-{}-{}", own.speed.gbps(), media.of(medium),
                                          shells.at((own.isTwinPort() ? 2 : 0) + (inServer ? 1 : 0)));
    std::string item = plain;
    if (formOf(own) != (own.isTwinPort() ? FormFactor::Osfp : usualFormAt(own.speed))) {
        item += "-" + formFactors.of(formOf(own));
    }
    if (own.engineLanes != (own.speed.gbps() <= 25 ? 1 : 4)) {
        item += "-" + lowercased(standardOf(own, medium));
    }
    const std::string engine = formatSpeed(own.speed / own.engines);
    return {item,
            {moduleFamily(own.speed, medium), plain},
            own.isTwinPort() ? fmt::format("Twin-port module, 2 × {}, {}, {}", engine, titleOf(medium),
                                           inServer ? "flat-top" : "finned")
                             : fmt::format("Module, {}, {}, for a {}", formatSpeed(own.speed), titleOf(medium),
                                           inServer ? "NIC" : "switch"),
            fmt::format("{}, {}{} {}, {}{}, {}", plugTitle(fabric, own), timesOf(own.engines), engine,
                        standardOf(own, medium), timesOf(own.engines), connectorTitle(connectorOf(own, medium)),
                        formatLength(reachOf(medium))),
            own.form == FormFactor::Usual};
}

Article cableArticle(const Fabric& fabric, const Cabling& cabling, const Cable& cable) {
    if (cable.medium == Medium::TwistedPair) {
        const std::string length = formatLength(cable.ordered);
        return {fmt::format("twisted-pair-{}m", cable.ordered.metres()),
                {familyOf(cable.medium)},
                "Cable, twisted pair, " + length,
                "Cat 6A, RJ45 to RJ45, " + length};
    }
    return isOptical(cable.medium) ? fibreArticle(cabling, cable) : copperArticle(fabric, cabling, cable);
}

Article breakoutArticle(const Cabling& cabling, Arc arc) {
    const Cage& cage = cabling.cages.at(arc);
    const Medium medium = cabling.cableOf(linkOf(arc)).medium;
    const FibreConnector connector = connectorOf(cage, medium);
    const std::string family = "breakout-" + media.of(stockOf(medium));
    return {fmt::format("{}-{}-way{}", family, cage.portsPerEngine(), connectorId(connector)),
            {family},
            fmt::format("Breakout cassette, {}, {} ways", titleOf(stockOf(medium)), cage.portsPerEngine()),
            fmt::format("{0}, {1} lead to {2}{1} sockets, pinned", glassOf(medium), connectorTitle(connector),
                        timesOf(cage.portsPerEngine()))};
}

Article trunkArticle(const Cabling& cabling, const FibreTrunk& trunk) {
    const Cable& cable = cabling.cables[trunk.cable];
    const FibreConnector connector = connectorOf(cabling.cages.at(cable.head), cable.medium);
    const std::string family = "trunk-" + media.of(stockOf(cable.medium));
    return {fmt::format("{}-{}m{}", family, trunk.ordered.metres(), connectorId(connector)),
            {family},
            fmt::format("Trunk, {}, {}", titleOf(stockOf(cable.medium)), formatLength(trunk.ordered)),
            fmt::format("{}, {}{} at each end, {}, {}", glassOf(cable.medium), timesOf(FibreTrunk::legs),
                        connectorTitle(connector), connector == FibreConnector::Lc ? "crossed" : "pinned, type B",
                        formatLength(trunk.ordered))};
}

Article panelArticle(const Cabling& cabling, const FibreTrunk& trunk) {
    const Cable& cable = cabling.cables[trunk.cable];
    const FibreConnector connector = connectorOf(cabling.cages.at(cable.head), cable.medium);
    return {"patch-panel" + connectorId(connector),
            {"patch-panel"},
            "Patch panel",
            fmt::format("{}{} adapters, 1U, over the rack", timesOf(FibreTrunk::legs * FibreTrunk::perPanel),
                        connectorTitle(connector))};
}

std::string specificationOf(const Part& part) {
    const auto ports = [](FormFactor form, Bandwidth speed, Bandwidth lane) {
        return formatSpeed(speed) + (form == FormFactor::Usual ? "" : " " + formTitle(form, lane));
    };
    std::vector<std::string> words;
    if (part.kind == PartKind::Nic) {
        words.push_back(ports(part.nic().form, part.nic().speed, part.nic().laneSpeed()));
        for (const Protocol protocol : part.nic().protocols) {
            const int count = part.nic().portsOn(protocol);
            words.push_back(protocolTitle(protocol) +
                            (count > 1 ? " as " + timesOf(count) + formatSpeed(part.nic().fastestPort(protocol)) : ""));
        }
    } else if (part.isStorage()) {
        words.push_back(formatByteRate(part.server().storage));
    } else if (part.kind == PartKind::Server) {
        words.push_back(fmt::format("{} × {}", part.server().gpus(), part.server().gpu.name));
        words.push_back(counted(part.server().gpuSlots(), "GPU NIC slot"));
    } else {
        for (const CageRow& row : part.ports().rows()) {
            words.push_back(fmt::format("{} × {}", row.cages, ports(row.form, row.cageSpeed, row.laneSpeed())));
            if (row.breakouts.front() > 1) {
                words.back() +=
                    fmt::format(" as {} × {}", row.cages * row.breakouts.front(), formatSpeed(row.fastestPort()));
            }
        }
        words.push_back(protocolTitle(part.ports().protocol));
    }
    if (part.chassis.rackUnits > 0) {
        words.push_back(fmt::format("{}U", part.chassis.rackUnits));
    }
    std::string text;
    for (const std::string& word : words) {
        text += (text.empty() ? "" : ", ") + word;
    }
    return text;
}

} // namespace railyard
