#include "core/proposal/requirement_kinds.h"

#include "core/analysis/oversubscription.h"
#include "core/analysis/reach.h"
#include "core/base/limits.h"
#include "core/growth/growth.h"
#include "core/physical/chassis.h"
#include "core/physical/plan.h"
#include "core/physical/plan_edits.h"

#include <fmt/ranges.h>

namespace railyard {
namespace {

using Text = const std::string&;

Assessment finding(bool isMet, std::string found) {
    return {.found = std::move(found), .status = isMet ? Compliance::Met : Compliance::NotMet};
}

/// Sums of rates and watts are not exact.
bool isAtMost(double value, double limit) {
    return value <= limit * (1 + 1e-9);
}

int wantedCount(Text value) {
    const int count = parseCount(value);
    checkRange("the number", count, 1, 100.0 * limits::devices);
    return count;
}

/// Reads "30", "30 kW" or "1.2 MW".
Power wantedPower(Text value) {
    std::string words = lowercased(trimmed(value));
    const double scale = words.ends_with("mw") ? 1000 : 1;
    if (words.ends_with("mw") || words.ends_with("kw")) {
        words.resize(words.size() - 2);
    }
    const std::optional<double> number = toNumber(trimmed(words));
    if (!number || *number <= 0 || *number > 1e9) {
        fail("'{}' is not a power such as 30 kW or 1.2 MW", excerpt(value));
    }
    return Power::fromKilowatts(*number * scale);
}

const Network* networkFor(const Fabric& fabric, NetworkRole role) {
    const Network& network = fabric.networks[fabric.indexOf(role)];
    return network.role == role && !network.links.empty() ? &network : nullptr;
}

std::set<NodeIndex> workingSwitchesOf(const Fabric& fabric, const Network& network, NodeIndex node) {
    std::set<NodeIndex> switches;
    for (const Neighbour& peer : network.neighbours(node)) {
        if (fabric.nodes[peer.node].isSwitch() && fabric.capacity(peer.arc).positive()) {
            switches.insert(peer.node);
        }
    }
    return switches;
}

std::vector<NodeIndex> strandedGpuServers(const Fabric& fabric) {
    return measureReach(fabric, fabric.gpuNetwork(), fabric.gpuServers()).stranded;
}

int gpusIn(const Fabric& fabric, const std::vector<NodeIndex>& servers) {
    int gpus = 0;
    for (const NodeIndex server : servers) {
        gpus += fabric.nodes[server].gpus();
    }
    return gpus;
}

Assessment judgeGpus(const Candidacy& design, Text value) {
    const std::vector<NodeIndex> servers = design.fabric.gpuServers();
    const int gpus = gpusIn(design.fabric, servers);
    const int apart = gpusIn(design.fabric, strandedGpuServers(design.fabric));
    return finding(gpus - apart >= wantedCount(value),
                   fmt::format("{} in {}{}", counted(gpus, "GPU"), counted(servers.size(), "server"),
                               apart > 0 ? ", but the GPU network does not reach " + formatNumber(apart) : ""));
}

std::map<std::string, int> gpusByModel(const Fabric& fabric) {
    std::map<std::string, int> models;
    for (const NodeIndex server : fabric.gpuServers()) {
        models[fabric.nodes[server].part->server().gpu.name] += fabric.nodes[server].gpus();
    }
    return models;
}

Assessment judgeGpuModel(const Candidacy& design, Text value) {
    std::vector<std::string> found;
    bool isMet = true;
    for (const auto& [name, count] : gpusByModel(design.fabric)) {
        // Whole words are matched, since a GB200 is no B200.
        isMet =
            isMet && (" " + lowercased(name) + " ").find(" " + lowercased(trimmed(value)) + " ") != std::string::npos;
        found.push_back(formatNumber(count) + " × " + name);
    }
    return found.empty() ? finding(false, "There are no GPUs") : finding(isMet, listed(found));
}

std::map<Protocol, int> gpuLinksByProtocol(const Fabric& fabric) {
    std::map<Protocol, int> links;
    for (const LinkIndex link : fabric.gpuNetwork().links) {
        ++links[fabric.links[link].protocol];
    }
    return links;
}

Protocol wantedProtocol(Text value) {
    return lowercased(trimmed(value)) == "infiniband" ? Protocol::InfiniBand : protocols.parse(value);
}

Assessment judgeProtocol(const Candidacy& design, Text value) {
    const std::map<Protocol, int> links = gpuLinksByProtocol(design.fabric);
    std::vector<std::string> found;
    found.reserve(links.size());
    for (const auto& [protocol, count] : links) {
        found.push_back(counted(count, protocolTitle(protocol) + " link"));
    }
    return finding(links.size() == 1 && links.contains(wantedProtocol(value)),
                   links.empty() ? "The GPU network has no links" : listed(found));
}

/// What each GPU of the worst-served server has, and that server; -1 if all are alike.
std::pair<Bandwidth, NodeIndex> leastBandwidthOfAGpu(const Fabric& fabric) {
    std::map<Bandwidth, NodeIndex> shares;
    for (const NodeIndex server : fabric.gpuServers()) {
        Bandwidth sum;
        for (const Neighbour& peer : fabric.gpuNetwork().neighbours(server)) {
            sum += fabric.capacity(peer.arc);
        }
        shares.try_emplace(sum / fabric.nodes[server].gpus(), server);
    }
    return {shares.empty() ? Bandwidth() : shares.begin()->first, shares.size() > 1 ? shares.begin()->second : -1};
}

Assessment judgeGpuBandwidth(const Candidacy& design, Text value) {
    const auto [least, server] = leastBandwidthOfAGpu(design.fabric);
    return finding(isAtMost(parseBandwidth(value).gbps(), least.gbps()),
                   formatBandwidth(least) + " per GPU" + (server < 0 ? "" : " in " + design.fabric.nameOf(server)));
}

Assessment judgeRatio(const Candidacy& design, Text value) {
    const Network& network = design.fabric.gpuNetwork();
    if (const std::vector<NodeIndex> apart = strandedGpuServers(design.fabric); !apart.empty()) {
        return finding(false, "The GPU network does not reach " + listed(design.fabric.namesOf(apart)));
    }
    const Oversubscription ratios = measureOversubscription(design.fabric, network);
    if (!ratios.worst || network.structure.hasGroups() || network.structure.grid() != nullptr) {
        return {.found = "The GPU network has no tiers of switches, and so no such ratio"};
    }
    // Tapers at several tiers multiply.
    const bool compounds = !isAtMost(ratios.product, *ratios.worst);
    return finding(isAtMost(compounds ? ratios.product : *ratios.worst, parseRatio(value)),
                   ratios.tiers.empty()
                       ? "1:1, in one tier"
                       : formatRatio(*ratios.worst) + " at the worst switch" +
                             (compounds ? ", and " + formatRatio(ratios.product) + " over all tiers" : ""));
}

Assessment judgeDualHoming(const Candidacy& design, Text /*value*/) {
    const Fabric& fabric = design.fabric;
    const Network* front = networkFor(fabric, NetworkRole::Storage);
    if (front == nullptr) {
        return finding(false, "There is no front-end network");
    }
    int servers = 0;
    std::vector<NodeIndex> lacking;
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        // Storage that hangs from the GPU network alone is no part of the front end.
        const bool isElsewhere = fabric.nodes[node].gpus() == 0 && front->neighbours(node).empty() &&
                                 !fabric.gpuNetwork().neighbours(node).empty();
        if (fabric.nodes[node].isServer() && !isElsewhere) {
            ++servers;
            if (workingSwitchesOf(fabric, *front, node).size() < 2) {
                lacking.push_back(node);
            }
        }
    }
    return lacking.empty() ? finding(true, fmt::format("Each of {} links to two switches", counted(servers, "server")))
                           : finding(false, fmt::format("{} no second switch: {}",
                                                        counted(lacking.size(), "server has", "servers have"),
                                                        listed(fabric.namesOf(lacking))));
}

int wiredStorageServers(const Fabric& fabric) {
    int count = 0;
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        const auto carriesData = [&](const Network& network) {
            return network.role != NetworkRole::Management && !workingSwitchesOf(fabric, network, node).empty();
        };
        count += fabric.nodes[node].part->isStorage() && std::ranges::any_of(fabric.networks, carriesData) ? 1 : 0;
    }
    return count;
}

Assessment judgeStorage(const Candidacy& design, Text value) {
    const int count = wiredStorageServers(design.fabric);
    return finding(count >= wantedCount(value), counted(count, "storage server") + " with a data link");
}

Assessment judgeManagement(const Candidacy& design, Text /*value*/) {
    const Fabric& fabric = design.fabric;
    const Network* management = networkFor(fabric, NetworkRole::Management);
    if (management == nullptr) {
        return finding(false, "There is no management network");
    }
    std::vector<NodeIndex> devices;
    std::vector<NodeIndex> lacking;
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        const auto works = [&](const Neighbour& peer) { return fabric.capacity(peer.arc).positive(); };
        if (fabric.nodes[node].isServer() || fabric.nodes[node].isSwitch()) {
            (std::ranges::any_of(management->neighbours(node), works) ? devices : lacking).push_back(node);
        }
    }
    if (!lacking.empty()) {
        return finding(false,
                       fmt::format("{} no management link: {}", counted(lacking.size(), "device has", "devices have"),
                                   listed(fabric.namesOf(lacking))));
    }
    const int pieces = measureReach(fabric, *management, devices).pieces;
    return pieces > 1
               ? finding(false, fmt::format("It is in {} separate pieces", pieces))
               : finding(true, fmt::format("It reaches all {} servers and switches", formatNumber(devices.size())));
}

Assessment judgeRedundancy(const Candidacy& design, Text /*value*/) {
    const Fabric& fabric = design.fabric;
    std::vector<std::string> tried;
    for (const NetworkRole role : {NetworkRole::Gpu, NetworkRole::Storage}) {
        const Network* network = networkFor(fabric, role);
        if (network == nullptr) {
            continue;
        }
        const std::string name = roleTitle(role);
        const std::vector<NodeIndex> apart = role == NetworkRole::Gpu
                                                 ? strandedGpuServers(fabric)
                                                 : measureReach(fabric, *network, network->servers).stranded;
        if (!apart.empty()) {
            return finding(false, fmt::format("The {} network does not reach {}", name, listed(fabric.namesOf(apart))));
        }
        const SingleLosses losses = measureSingleLosses(fabric, *network);
        const auto node = std::ranges::max_element(losses.byNode);
        const auto link = std::ranges::max_element(losses.byLink);
        if (*node > 0 || *link > 0) {
            return finding(false, fmt::format("Losing {} cuts servers off from the {} network",
                                              *node > 0 ? fabric.nameOf(node - losses.byNode.begin())
                                                        : fabric.portOf(2 * (link - losses.byLink.begin())),
                                              name));
        }
        tried.push_back(name);
    }
    return tried.empty() ? finding(false, "There is no data network")
                         : finding(true, fmt::format("No one switch or link of the {} network cuts a server off",
                                                     fmt::join(tried, " or ")));
}

std::string powerCaveat(const Candidacy& design) {
    const bool hasEstimates = std::ranges::any_of(design.fabric.design->parts(), [](const auto& entry) {
        return entry.second.kind != PartKind::Nic && hasEstimatedChassis(entry.second);
    });
    return hasEstimates ? ", in part estimated" : "";
}

Assessment judgeRackPower(const Candidacy& design, Text value) {
    const RackLayout& layout = design.plan.layout;
    if (layout.racks.empty()) {
        return {.found = "There are no racks"};
    }
    const Power limit = wantedPower(value);
    const Rack& fullest =
        *std::ranges::max_element(layout.racks, {}, [](const Rack& own) { return own.load.mostPower; });
    Assessment result = finding(isAtMost(fullest.load.mostPower.watts(), limit.watts()),
                                fmt::format("{} in {}, the fullest of {}", formatPower(fullest.load.mostPower),
                                            rackName(fullest.spot), counted(layout.racks.size(), "rack")) +
                                    powerCaveat(design));
    if (result.status == Compliance::NotMet && layout.hall.rackPower > limit &&
        !isPlacedByHand(*design.fabric.design)) {
        result.fix = {"Fill racks to " + formatPower(limit), [limit](Draft& draft) {
                          Hall hall = draft.design().settings.hall;
                          hall.rackPower = limit;
                          checkHall(hall);
                          draft.set(&Settings::hall, hall);
                      }};
    }
    return result;
}

Assessment judgePower(const Candidacy& design, Text value) {
    const Power drawn = design.plan.totals.serverPower + design.plan.totals.networkPower();
    return finding(isAtMost(drawn.watts(), wantedPower(value).watts()),
                   formatPower(drawn) + " at most, without cooling" + powerCaveat(design));
}

Assessment judgeRoom(const Candidacy& design, Text value) {
    const int wanted = wantedCount(value);
    if (const int now = wiredGpuServers(*design.fabric.design); now >= wanted) {
        return finding(true, fmt::format("It has {} already", counted(now, "GPU server")));
    }
    Draft draft(*design.fabric.design, builtInCatalog());
    const Growth growth = growTo(draft, wanted, design.context);
    if (growth.enlargedSwitches > 0) {
        return finding(false, fmt::format("Growing needs more ports on {}",
                                          counted(growth.enlargedSwitches, "switch", "switches")));
    }
    return finding(growth.moved.empty(),
                   fmt::format("Growing adds {}, and moves {}", counted(growth.switches, "switch", "switches"),
                               growth.moved.empty() ? "no link" : counted(growth.moved.size(), "link")));
}

Assessment judgeBudget(const Candidacy& design, Text value) {
    const PlanTotals& totals = design.plan.totals;
    const std::string& currency = pricesOf(*design.fabric.design).currency;
    const bool hasGuesses = std::ranges::any_of(design.plan.bill, [](const BillLine& line) {
        return line.isNetwork() && line.price &&
               (line.price->source == "estimate" || line.price->source.starts_with("http"));
    });
    Assessment result =
        finding(isAtMost(totals.networkCost, parseAmount(value)),
                currency + " " + formatAmount(totals.networkCost) + (hasGuesses ? ", at indicative prices" : ""));
    result.asked = fmt::format("A network that costs at most {} {}", currency, formatAmount(parseAmount(value)));
    if (totals.unpricedLines > 0) {
        result.found += "; " + counted(totals.unpricedLines, "item has", "items have") + " no price";
        result.status = result.status == Compliance::Met ? Compliance::Open : result.status;
    }
    return result;
}

OptionSpec valueSpec(const char* id, const char* caption, const char* title, const char* help) {
    return {id, title, help, OptionKind::Text, caption};
}

OptionSpec flagSpec(const char* id, const char* title, const char* help) {
    return {id, title, help, OptionKind::Flag};
}

std::string alwaysOn(const Candidacy& /*design*/) {
    return "on";
}

} // namespace

const std::vector<RequirementKind>& requirementKinds() {
    using Own = const Candidacy&;
    static const std::vector<RequirementKind> table = {
        {valueSpec("gpus", "N", "GPUs, at least", "The GPU network joins at least so many working GPUs"),
         [](Text value) { return "At least " + counted(wantedCount(value), "GPU"); }, judgeGpus,
         [](Own design) { return std::to_string(gpusIn(design.fabric, design.fabric.gpuServers())); }, true},
        {valueSpec("gpu-model", "NAME", "GPU model", "Every GPU is of this model, such as B200"),
         [](Text value) { return value + " GPUs"; }, judgeGpuModel,
         [](Own design) {
             const auto models = gpusByModel(design.fabric);
             return models.empty() ? std::string() : models.begin()->first;
         },
         true},
        {valueSpec("protocol", "ib|ethernet|slingshot|ici", "Protocol",
                   "Every link of the GPU network has this protocol")
             .offer({{"ib", "InfiniBand"}, {"ethernet", "Ethernet"}, {"slingshot", "Slingshot"}, {"ici", "ICI"}})
             .unsetAs("Any"),
         [](Text value) { return protocolTitle(wantedProtocol(value)) + " between the GPUs"; }, judgeProtocol,
         [](Own design) {
             const auto links = gpuLinksByProtocol(design.fabric);
             return links.empty() ? std::string() : protocols.of(links.begin()->first);
         }},
        {valueSpec("gpu-bandwidth", "SPEED", "Bandwidth per GPU, at least",
                   "Every server has this much on the GPU network for each GPU, such as 400G"),
         [](Text value) { return "At least " + formatBandwidth(checkedLinkSpeed(parseBandwidth(value))) + " per GPU"; },
         judgeGpuBandwidth, [](Own design) { return formatSpeed(leastBandwidthOfAGpu(design.fabric).first); }, true},
        {valueSpec("oversubscription", "RATIO", "Oversubscription, at most",
                   "The GPU network tapers no more than this, at any switch or over all tiers"),
         [](Text value) { return "Oversubscription of at most " + formatRatio(parseRatio(value)); }, judgeRatio,
         [](Own design) { return formatRatio(design.fabric.design->settings.targetRatio); }},
        {valueSpec("storage-servers", "N", "Storage servers, at least",
                   "At least so many storage servers have a data link"),
         [](Text value) { return "At least " + counted(wantedCount(value), "storage server"); }, judgeStorage,
         [](Own design) { return std::to_string(wiredStorageServers(design.fabric)); }},
        {valueSpec("rack-power", "KW", "kW per rack, at most", "No rack can draw more than this"),
         [](Text value) { return "At most " + formatPower(wantedPower(value)) + " per rack"; }, judgeRackPower,
         [](Own design) { return fmt::format("{:g}", design.plan.layout.hall.rackPower.kilowatts()); }, true},
        {valueSpec("power", "KW", "kW in all, at most", "Servers and networks together can draw no more than this"),
         [](Text value) { return "At most " + formatPower(wantedPower(value)) + " in all"; }, judgePower, nullptr,
         true},
        {valueSpec("room-for", "SERVERS", "Room for GPU servers", "Growing to so many GPU servers moves no link"),
         [](Text value) { return "Room for " + counted(wantedCount(value), "GPU server") + " without recabling"; },
         judgeRoom,
         [](Own design) {
             const std::optional<Room>& room = design.fabric.design->settings.room;
             return room ? std::to_string(room->servers) : std::string();
         }},
        {valueSpec("budget", "AMOUNT", "Budget for the network",
                   "The network costs no more than this, such as 3.5M, without servers and racks"),
         [](Text value) { return "A network that costs at most " + formatAmount(parseAmount(value)); }, judgeBudget},
        {flagSpec("dual-homed", "A dual-homed front end",
                  "Every server links to two switches of the front-end network"),
         [](Text) { return std::string("A dual-homed front end"); }, judgeDualHoming, alwaysOn},
        {flagSpec("management", "A management network", "One management network reaches every server and switch"),
         [](Text) { return std::string("A management network"); }, judgeManagement, alwaysOn},
        {flagSpec("no-single-point-of-failure", "No single point of failure",
                  "The loss of one switch or link cuts no server off from the GPU or front-end network"),
         [](Text) { return std::string("No single point of failure"); }, judgeRedundancy, alwaysOn},
    };
    return table;
}

} // namespace railyard
