#include "core/analysis/explanation.h"

#include "core/fabric/structure.h"

#include <fmt/ranges.h>

#include <numeric>

namespace railyard {
namespace {

constexpr std::size_t mostLines = 12;

WorkingStep explainTier(const Fabric& fabric, const Network& network, const TierRatio& tier) {
    std::vector<std::pair<const SwitchRatio*, std::vector<NodeIndex>>> kinds;
    for (const SwitchRatio& entry : tier.switches) {
        auto kind = std::ranges::find_if(
            kinds, [&](const auto& known) { return known.first->down == entry.down && known.first->up == entry.up; });
        if (kind == kinds.end()) {
            kind = kinds.insert(kind, {&entry, {}});
        }
        kind->second.push_back(entry.node);
    }
    std::vector<std::string> lines;
    for (const auto& [entry, nodes] : kinds) {
        if (lines.size() == mostLines) {
            lines.emplace_back("The others are lower.");
            break;
        }
        const SwitchLinks links = linksOfSwitch(network, entry->node);
        lines.push_back(fmt::format("{}: {} down ÷ {} up = {} ÷ {} = {}", listed(fabric.namesOf(nodes), 2),
                                    describeLinks(fabric, links.down), describeLinks(fabric, links.up),
                                    formatBandwidth(entry->down), formatBandwidth(entry->up),
                                    formatRatio(entry->ratio())));
    }
    return {fmt::format("The {}: {}", tierName(tier.tier, true), formatRatio(tier.worst().ratio())),
            fmt::format("{}", fmt::join(lines, "\n"))};
}

Figure explainOversubscription(const Fabric& fabric, const Network& network, const Oversubscription& ratios) {
    Figure figure{.title = "Oversubscription", .value = "–", .caption = "needs servers under switches"};
    figure.working = {{"What it is", "A switch's bandwidth down, towards the servers, divided by its bandwidth up. "
                                     "The network's figure is that of its worst switch below the top tier."}};
    if (network.structure.grid()) {
        figure.caption = fmt::format("a {} has none", network.structure.grid()->wraps ? "torus" : "mesh");
    }
    if (!ratios.worst) {
        return figure;
    }
    figure.value = formatRatio(*ratios.worst);
    if (ratios.tiers.empty() && ratios.groups.empty()) {
        figure.caption = "one tier, so nothing goes up";
        figure.working.push_back({"One tier", "No switch has another above it, so the ratio is 1:1."});
        return figure;
    }
    figure.verdict = *ratios.worst <= 1 + 1e-9 ? Verdict::Good : Verdict::Reduced;
    if (!std::isfinite(*ratios.worst)) {
        figure.verdict = Verdict::Broken;
    }
    double shown = -1;
    const auto offerCaption = [&](const TierRatio& tier, const std::string& name) {
        if (tier.worst().ratio() >= shown * (1 + 1e-9)) {
            shown = tier.worst().ratio();
            figure.caption = fmt::format("{} {}: {} down, {} up", tier.isUniform() ? "every" : "worst", name,
                                         formatBandwidth(tier.worst().down), formatBandwidth(tier.worst().up));
        }
    };
    if (!ratios.groups.empty()) {
        const SwitchRatio& group = ratios.groups.front();
        offerCaption({.switches = ratios.groups}, "group");
        figure.working = {
            {"What it is",
             "In a dragonfly, what a group's servers can inject, divided by its global links to the other groups."},
            {"The worst group: " + formatRatio(group.ratio()),
             fmt::format("Group {}: {} ÷ {} = {}", network.structure.pod[group.node] + 1, formatBandwidth(group.down),
                         formatBandwidth(group.up), formatRatio(group.ratio()))}};
    }
    std::vector<std::string> factors;
    for (const TierRatio& tier : ratios.tiers) {
        offerCaption(tier, tierName(tier.tier));
        figure.working.push_back(explainTier(fabric, network, tier));
        factors.push_back(formatNumber(tier.worst().ratio(), 2));
    }
    if (factors.size() > 1 && std::isfinite(ratios.product)) {
        figure.working.push_back(
            {"Through all tiers", fmt::format("{} = {}", fmt::join(factors, " × "), formatRatio(ratios.product))});
    }
    return figure;
}

std::string explainLowerEnd(const Fabric& fabric, const Bisection& cut) {
    if (cut.proof == BisectionProof::EverySplit) {
        return fmt::format(
            "Every way to halve the {} servers was tried, with the switches placed by maximum flow. None is narrower.",
            cut.servers);
    }
    if (cut.proof == BisectionProof::EverySwitchPlacement) {
        return "Switches with the same neighbours belong on the same side. Every placement of those sets was tried, "
               "each with its best half of the servers. None is narrower.";
    }
    if (cut.proof == BisectionProof::LessWhatFailed) {
        return "This is what is proved with nothing failed, less all that the failed and slow links have lost, and "
               "less half of each failed switch's links.";
    }
    if (!cut.upper.positive()) {
        return "Nothing is narrower than 0.";
    }
    const RoutingBound& bound = cut.routing;
    if (bound.load == 0) {
        return "Some servers have no route to the others, so nothing above 0 can be proved.";
    }
    const double flows = bound.halves[0] * bound.halves[1];
    const std::string unrounded = formatBandwidth(bound.capacity * flows / bound.load);
    const std::string product = fmt::format("{} × {} = {}", formatNumber(bound.halves[0], 2),
                                            formatNumber(bound.halves[1], 2), counted(flows, "flow"));
    std::string text = fmt::format("Let every server of one half send to every server of the other, {}. ",
                                   bound.viaTop ? "through all the top switches alike" : "along shortest paths");
    text += bound.evenTraffic
                ? fmt::format("That is {}, and all must cross the cut. Whatever the halves are, the", product)
                : fmt::format("Count a server with twice the weakest one's bandwidth as two, and so on. The lightest "
                              "half then makes {}, and no other half gives a lower result. The",
                              product);
    text += fmt::format(" fullest links ({} to {}) carry at most {} of them in {}. So any cut has at least:\n",
                        listed(fabric.namesOf(bound.from), 2), listed(fabric.namesOf(bound.to), 2),
                        formatNumber(bound.load, 2), formatBandwidth(bound.capacity));
    text += fmt::format("{} × {} ÷ {} = {}", formatNumber(flows, 2), formatBandwidth(bound.capacity),
                        formatNumber(bound.load, 2), unrounded);
    return unrounded == formatBandwidth(cut.lower)
               ? text
               : fmt::format("{}\nWhole links round that up to {}.", text, formatBandwidth(cut.lower));
}

Figure explainBisection(const Fabric& fabric, const std::optional<Bisection>& bisection) {
    Figure figure{.title = "Bisection bandwidth", .value = "–", .caption = "needs two wired servers"};
    figure.working = {{"What it is", "The least one-way capacity that must be cut to split the servers into halves. "
                                     "A server stays whole, and NVLink does not count."}};
    if (!bisection) {
        return figure;
    }
    const Bisection& cut = *bisection;
    figure.value = describeInterval(cut);
    figure.verdict = cut.lower >= cut.full ? Verdict::Good : Verdict::Reduced;
    if (!cut.upper.positive()) {
        figure.verdict = Verdict::Broken;
    }
    const auto share = [&](Bandwidth rate) { return formatPercent(cut.full.positive() ? rate / cut.full : 0); };
    figure.caption = cut.exact()
                         ? fmt::format("one way · exact · {} of full", share(cut.upper))
                         : fmt::format("one way · proved range · {} to {} of full", share(cut.lower), share(cut.upper));
    std::vector<NodeIndex> servers = cut.side;
    std::erase_if(servers, [&](NodeIndex node) { return !fabric.nodes[node].isServer(); });
    figure.working.push_back({fmt::format("At most {}: a real cut", formatBandwidth(cut.upper)),
                              fmt::format("Put {} ({}) and {} on one side. These links cross to the other:\n{} = {}",
                                          counted(servers.size(), "server"), listed(fabric.namesOf(servers)),
                                          counted(cut.side.size() - servers.size(), "switch", "switches"),
                                          describeLinks(fabric, cut.crossing), formatBandwidth(cut.upper))});
    figure.working.push_back(
        {fmt::format("At least {}: a proof", formatBandwidth(cut.lower)), explainLowerEnd(fabric, cut)});
    figure.working.push_back(
        {fmt::format("Full is {}", formatBandwidth(cut.full)),
         fmt::format("That is what half of the servers, {} of {}, can inject through their own links.",
                     formatNumber(std::floor(cut.servers / 2.0)), formatNumber(cut.servers))});
    return figure;
}

Figure explainHops(const NetworkAnalysis& network) {
    const std::optional<Hops>& hops = network.hops;
    Figure figure{.title = "Hops between servers", .value = "–", .caption = "needs two joined servers"};
    figure.working = {{"What it is", "The links on the shortest path between two servers, by whichever NICs make it "
                                     "shortest. The diameter is the most that any pair needs."}};
    if (!hops) {
        return figure;
    }
    figure.value = fmt::format("{} at most · mean {}", hops->diameter, formatNumber(hops->mean, 2));
    const double servers = network.bisection ? network.bisection->servers : 0;
    const bool joinsAll =
        std::accumulate(hops->pairsAt.begin(), hops->pairsAt.end(), 0.0) >= servers * (servers - 1) / 2;
    figure.caption = joinsAll ? "" : "only of those that are joined at all";
    figure.verdict = joinsAll ? Verdict::Neutral : Verdict::Broken;
    std::vector<std::string> lines;
    for (int count = 1; count <= hops->diameter; ++count) {
        if (hops->pairsAt[count] > 0) {
            lines.push_back(fmt::format("{}: {}", counted(count, "hop"), counted(hops->pairsAt[count], "pair")));
        }
    }
    figure.working.push_back(
        {"Pairs of servers", fmt::format("{}", fmt::join(lines, lines.size() > mostLines ? "; " : "\n"))});
    return figure;
}

Figure explainSize(const Fabric& fabric, const Counts& counts, const Network& network, const NetworkAnalysis& result) {
    const bool areTpus = counts.gpus > 0 && std::ranges::all_of(fabric.nodes, [](const FabricNode& node) {
                             return node.gpus() == 0 || node.part->server().gpu.name.starts_with("TPU");
                         });
    Figure figure{.title = "Size",
                  .value = counted(counts.gpus, areTpus ? "TPU" : "GPU"),
                  .caption =
                      fmt::format("{} · {} · {}", counted(counts.servers, "server"),
                                  counted(counts.switches, "switch", "switches"), counted(counts.links, "link"))};
    if (std::ranges::any_of(fabric.nodes, [](const FabricNode& node) {
            return node.gpus() > 0 && node.part->plain && !node.part->server().nicsOnChip;
        })) {
        figure.title = "Size, assuming a GPU for each NIC";
    }
    std::map<std::string, std::pair<const Part*, int>> byPart;
    for (const FabricNode& node : fabric.nodes) {
        ++byPart.try_emplace(node.part->id, node.part, 0).first->second.second;
    }
    std::vector<std::string> lines;
    for (const auto& [id, entry] : byPart) {
        const auto& [part, count] = entry;
        lines.push_back(fmt::format("{} × {}", formatNumber(count), part->name));
        if (part->kind == PartKind::Server && part->server().gpus() > 0) {
            lines.back() += fmt::format(": {}", counted(count * part->server().gpus(), "GPU"));
        }
    }
    lines.push_back(counted(counts.adapters, "NIC has a link", "NICs have a link"));
    figure.working.push_back({"In the whole design", fmt::format("{}", fmt::join(lines, "\n"))});
    lines.clear();
    for (int tier = 1; tier <= std::ssize(result.switchesByTier); ++tier) {
        lines.push_back(fmt::format("{}, with {} down to {}",
                                    counted(result.switchesByTier[tier - 1], switchName(network.structure, tier),
                                            switchName(network.structure, tier, true)),
                                    counted(result.linksByTier[tier - 1], "link"), tierName(tier - 1, true)));
    }
    const Structure& structure = network.structure;
    structure.byShape(
        [&](TieredShape) {
            if (!lines.empty()) {
                lines.push_back(
                    counted(structure.units.size(), "unit") +
                    (structure.rails > 0 ? ", " + counted(structure.rails, "rail") : "") +
                    (structure.tiers > 2 ? ", " + counted(structure.pods, "pod") : "") +
                    (structure.planes > 1 ? ", " + counted(structure.planes, "separate set") + " of switches" : ""));
            }
        },
        [&](DragonflyShape) {
            lines.push_back(fmt::format("{}, and {} within a tier", counted(structure.pods, "group"),
                                        counted(result.linksWithinTiers, "link")));
        },
        [&](const Grid& grid) {
            lines.push_back(fmt::format("A {}, with {}", grid.title(), counted(result.linksWithinTiers, "link")));
        });
    if (!lines.empty()) {
        figure.working.push_back({fmt::format("The {} network, as its wiring shows", roleTitle(network.role)),
                                  fmt::format("{}", fmt::join(lines, "\n"))});
    }
    return figure;
}

} // namespace

std::string describeInterval(const Bisection& cut) {
    if (cut.exact()) {
        return formatBandwidth(cut.upper);
    }
    const bool sameUnit = (cut.lower.gbps() >= 1000) == (cut.upper.gbps() >= 1000);
    const std::string lower = formatBandwidth(cut.lower);
    return fmt::format("{} to {}", sameUnit ? lower.substr(0, lower.find(' ')) : lower, formatBandwidth(cut.upper));
}

std::optional<Figure> explainFaults(const Fabric& fabric, const NetworkAnalysis& network) {
    if (!network.faults) {
        return std::nullopt;
    }
    const Faults& faults = *network.faults;
    std::vector<std::string> lines;
    const auto add = [&](const std::string& name, double health) {
        lines.push_back(health == 0 ? name + " has failed" : fmt::format("{} runs at {}", name, formatPercent(health)));
    };
    for (const NodeIndex node : faults.devices) {
        add(fabric.nameOf(node), fabric.nodes[node].health);
    }
    for (const LinkIndex link : faults.links) {
        add("The link at " + fabric.portOf(2 * link), fabric.design->link(fabric.links[link].id).health);
    }
    Figure figure{.title = "What if",
                  .value = lines.size() == 1 ? lines.front() : counted(lines.size(), "part") + " are down or slow",
                  .verdict = faults.gpusCutOff > 0 ? Verdict::Broken : Verdict::Reduced};
    if (lines.size() > mostLines) {
        const std::size_t rest = lines.size() - mostLines;
        lines.resize(mostLines);
        lines.push_back(fmt::format("and {} more", formatNumber(rest)));
    }
    figure.working = {
        {"Down or slow", fmt::format("{}", fmt::join(lines, "\n"))},
        {"Cut off", "The GPUs of servers that have failed, or have no path to the largest piece of the network."}};
    const auto change = [](const std::string& before, const std::string& after) {
        return before == after ? "stays " + before : before + " → " + after;
    };
    if (faults.healthyRatio && network.oversubscription.worst) {
        figure.caption = fmt::format(
            "Ratio {}\n", change(formatRatio(*faults.healthyRatio), formatRatio(*network.oversubscription.worst)));
    }
    if (const std::optional<Bisection>& now = faults.strandsServers ? faults.bisectionOfTheRest : network.bisection;
        faults.healthyBisection) {
        figure.caption +=
            fmt::format("Bisection {}{}\n",
                        change(describeInterval(*faults.healthyBisection), now ? describeInterval(*now) : "none"),
                        faults.strandsServers && now ? ", among the rest" : "");
    }
    figure.caption +=
        faults.gpusCutOff == 0 ? "No GPU is cut off" : counted(faults.gpusCutOff, "GPU is", "GPUs are") + " cut off";
    return figure;
}

std::string describeLinks(const Fabric& fabric, std::span<const LinkIndex> links) {
    std::map<Bandwidth, int, std::greater<>> bySpeed;
    for (const LinkIndex link : links) {
        if (fabric.links[link].capacity.positive()) {
            ++bySpeed[fabric.links[link].capacity];
        }
    }
    std::vector<std::string> terms;
    terms.reserve(bySpeed.size());
    for (const auto& [speed, count] : bySpeed) {
        terms.push_back(fmt::format("{} × {}", formatNumber(count), formatSpeed(speed)));
    }
    return terms.empty() ? "no links" : fmt::format("{}", fmt::join(terms, " + "));
}

std::vector<Figure> explainNetwork(const Fabric& fabric, const Analysis& analysis, int network) {
    const NetworkAnalysis& result = analysis.networks[network];
    return {explainOversubscription(fabric, fabric.networks[network], result.oversubscription),
            explainBisection(fabric, result.bisection),
            explainSize(fabric, analysis.counts, fabric.networks[network], result), explainHops(result)};
}

} // namespace railyard
