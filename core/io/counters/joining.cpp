#include "core/io/counters/joining.h"

#include "core/base/limits.h"
#include "core/fabric/port_numbers.h"
#include "core/io/configs/site_model.h"
#include "core/io/csv_table.h"
#include "core/io/export/host_names.h"
#include "core/io/files.h"
#include "core/io/runs/nccl_log.h"
#include "core/model/port_labels.h"
#include "core/model/spellings.h"

namespace railyard {
namespace {

class PortFinder {
public:
    PortFinder(const Fabric& fabric, const PortMap& map)
        : fabric_(fabric), map_(map), labels_(*fabric.design), numbers_(numberPorts(fabric)) {
        const std::vector<std::string> hosts = hostNamesOf(fabric, isDomainName);
        for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
            const Device& device = fabric.design->device(fabric.nodes[node].id);
            addAlias(hosts[node], node);
            addAlias(shortened(device.name), node);
            std::ranges::for_each(device.assigned,
                                  [&](const auto& own) { addAlias(own.second.substr(0, own.second.find('/')), node); });
            for (const IbAddress& own : device.addresses) {
                byGuid_[own.guid] = byLid_[own.lid] = {node, own.port};
            }
        }
        byGuid_.erase(0);
        byLid_.erase(0);
        if (std::ranges::any_of(fabric.links, [&](const FabricLink& link) {
                return isRouted(fabric, static_cast<LinkIndex>(&link - fabric.links.data()));
            })) {
            site_.emplace(fabric);
        }
    }

    /// The device, and the adapter if its name or address says which. The device is -1 if the design has none such.
    std::pair<NodeIndex, std::string> deviceOf(const CounterSource& source) const {
        for (const std::string& name : namesOf(source)) {
            if (const auto mapped = map_.find({name, ""}); mapped != map_.end()) {
                return {nodeNamed(mapped->second.first), ""};
            }
        }
        // An adapter describes itself as "gpu01 mlx5_0", and a switch as "MF0;leaf01:MQM9700/U1".
        const std::string& whole = source.device;
        const std::size_t space = whole.rfind(' ');
        const NodeIndex named = nodeNamed(whole);
        const NodeIndex host = space == std::string::npos ? -1 : nodeNamed(whole.substr(0, space));
        auto byAddress = byGuid_.contains(source.guid)
                             ? byGuid_.at(source.guid)
                             : (byLid_.contains(source.lid) ? byLid_.at(source.lid) : std::pair(-1, std::string()));
        if (named >= 0 || host >= 0) {
            const NodeIndex node = named >= 0 ? named : host;
            return {node, byAddress.first == node && !byAddress.second.empty()
                              ? byAddress.second
                              : (named >= 0 ? "" : whole.substr(space + 1))};
        }
        return byAddress;
    }

    /// The arc that leaves by the port, or -1.
    Arc arcOf(const CounterSource& source) {
        for (const std::string& name : namesOf(source)) {
            if (const auto mapped =
                    map_.find({name, lowercased(source.adapter.empty() ? source.port : source.adapter)});
                mapped != map_.end()) {
                return arcNamed(nodeNamed(mapped->second.first), mapped->second.second);
            }
        }
        const auto [node, described] = deviceOf(source);
        const std::string& adapter = source.adapter.empty() ? described : source.adapter;
        if (node < 0 || adapter.empty() || !fabric_.nodes[node].isServer()) {
            return arcNamed(node, source.port);
        }
        const bool isFirst = source.port.empty() || source.port == "1" || adapter.ends_with("/" + source.port);
        return arcNamed(node, isFirst ? adapter : adapter + "/" + source.port);
    }

private:
    static std::string shortened(const std::string& name) {
        const bool isAddress = name.find_first_not_of("0123456789.") == std::string::npos;
        return isAddress ? name : name.substr(0, name.find('.'));
    }

    /// "gpu01:9100" and "[fd00::1]:161" are a host and its exporter's port.
    static std::string withoutService(const std::string& name) {
        const std::size_t start = name.find_first_of(";[") + 1;
        return name.substr(start, name.find(name.starts_with('[') ? ']' : ':', start) - start);
    }

    static std::vector<std::string> namesOf(const CounterSource& source) {
        return {lowercased(source.device), lowercased(withoutService(source.device)), formatGuid(source.guid),
                fmt::format("lid {}", source.lid)};
    }

    /// A name that two devices share stands for neither.
    void addAlias(const std::string& name, NodeIndex node) {
        NodeIndex& own = aliases_.try_emplace(lowercased(name), node).first->second;
        own = own == node ? node : -1;
    }

    NodeIndex nodeNamed(const std::string& name) const {
        for (const std::string& own : {name, withoutService(name), shortened(withoutService(name))}) {
            if (const Device* device = fabric_.design->findDevice(own)) {
                return fabric_.indexOf(device->id);
            }
            if (const auto alias = aliases_.find(lowercased(own)); alias != aliases_.end() && !own.empty()) {
                return alias->second;
            }
        }
        return -1;
    }

    std::map<std::string, Arc> portsOf(NodeIndex node) {
        std::vector<Arc> arcs;
        for (const Network& network : fabric_.networks) {
            std::ranges::transform(network.neighbours(node), std::back_inserter(arcs), &Neighbour::arc);
        }
        // The design's own names come first.
        std::map<std::string, Arc> ports;
        std::ranges::for_each(arcs, [&](Arc arc) { ports.emplace(portKey(portNameOf(fabric_, arc)), arc); });
        for (const Arc arc : arcs) {
            const Endpoint end = endpointOf(fabric_, arc);
            const bool isSwitch = fabric_.nodes[node].isSwitch();
            // InfiniBand numbers a switch's ports through, so the first of cage 2 may be port 3.
            if (fabric_.links[linkOf(arc)].protocol == Protocol::InfiniBand && (isSwitch || arcs.size() == 1)) {
                ports[isSwitch ? std::to_string(numbers_[arc]) : "1"] = arc;
            }
            for (const std::string& name :
                 {labels_.printed(end), labels_.adapter(end),
                  site_ && isRouted(fabric_, linkOf(arc)) ? site_->interfaceOf(arc) : "",
                  isSwitch && end.port.find('/') != std::string::npos ? "Ethernet" + end.port : ""}) {
                ports.emplace(portKey(name), arc);
            }
        }
        ports.erase("");
        return ports;
    }

    Arc arcNamed(NodeIndex node, const std::string& port) {
        if (node < 0) {
            return -1;
        }
        if (!ports_.contains(node)) {
            ports_[node] = portsOf(node);
        }
        const auto found = ports_[node].find(portKey(port));
        return found == ports_[node].end() ? -1 : found->second;
    }

    const Fabric& fabric_;
    const PortMap& map_;
    PortLabels labels_;
    std::vector<int> numbers_;
    std::optional<SiteModel> site_;
    std::map<std::string, NodeIndex> aliases_;
    std::map<std::uint64_t, std::pair<NodeIndex, std::string>> byGuid_;
    std::map<int, std::pair<NodeIndex, std::string>> byLid_;
    std::map<NodeIndex, std::map<std::string, Arc>> ports_;
};

void noteDoubts(Observation& seen) {
    std::array<int, 3> counts{};
    for (Arc arc = 0; arc < 2 * std::ssize(seen.fabric->links); ++arc) {
        for (const Signal signal : {Signal::Sent, Signal::Received, Signal::Waits}) {
            if (const CounterHistory* own = seen.of(arc, signal)) {
                counts[0] += own->isStuck() ? 1 : 0;
                counts[1] += !own->isStuck() && own->stretches().size() + 1 < own->readings().size() ? 1 : 0;
                counts[2] += own->wasStale() ? 1 : 0;
            }
        }
    }
    constexpr std::array doubts = {
        "{} of data or waits stood at the maximum, and so gave no rate; the extended counters do not stick.",
        "{} of data fell, or rose faster than the link allows. Those moments are left out.",
        "{} changed only at every few readings, so the readings between are left out as stale."};
    for (std::size_t doubt = 0; doubt < doubts.size(); ++doubt) {
        if (counts.at(doubt) > 0) {
            seen.notes.push_back(fmt::format(fmt::runtime(doubts.at(doubt)), counted(counts.at(doubt), "counter")));
        }
    }
}

/// The number after "rail" in a file's name.
std::optional<int> railInName(const std::string& name) {
    const std::size_t at = lowercased(name).find("rail");
    const std::size_t digit = at == std::string::npos ? at : name.find_first_of("0123456789", at);
    return digit != std::string::npos && digit <= at + 5 ? std::optional(leadingNumberOf(name.substr(at)))
                                                         : std::nullopt;
}

BenchmarkRun benchmarkOf(const Fabric& fabric, const PortFinder& finder, const NcclTest& test,
                         const std::string& name) {
    if (test.ranks.empty()) {
        fail("it does not list its ranks");
    }
    BenchmarkRun run{name, fmt::format("{} {} {} {}", test.title(), test.ranks.size(), test.hosts.size(),
                                       test.times.empty() ? 0 : test.times.rbegin()->first.count())};
    run.speed = test.failure.empty() ? 1 / std::ranges::min(test.times.rbegin()->second).seconds() : 0;
    for (const auto& [number, rank] : test.ranks) {
        const NodeIndex server = finder.deviceOf({test.hosts[rank.host]}).first;
        if (server < 0) {
            fail("the design has no {}", excerpt(test.hosts[rank.host]));
        }
        // A rank that sees only its own GPU calls it device 0.
        std::vector<int>& gpus = run.gpus[server];
        gpus.push_back(rank.device > 0 ? rank.device
                                       : (test.ranks.size() == test.hosts.size() ? railInName(name).value_or(0)
                                                                                 : static_cast<int>(gpus.size())));
        if (gpus.back() >= fabric.nodes[server].gpus()) {
            fail("{} has no GPU {}", fabric.nameOf(server), gpus.back());
        }
    }
    return run;
}

} // namespace

PortMap readPortMap(std::string_view text) {
    PortMap map;
    readCsv(text, {{"Source"}, {"Source port", false}, {"Device"}, {"Port", false}}, [&](const CsvRow& row) {
        if (row[1].empty() != row[3].empty()) {
            fail("give both ports, or neither");
        }
        const std::string name = lowercased(row[0]);
        const std::optional<std::uint64_t> guid =
            name.starts_with("0x") || name.size() == 16 ? toGuid(name) : std::nullopt;
        map[{guid ? formatGuid(*guid) : name, lowercased(row[1])}] = {row[2], row[3]};
        if (map.size() > limits::counterSeries) {
            fail("a map has at most {}", counted(limits::counterSeries, "row"));
        }
    });
    return map;
}

Observation joinCounters(std::shared_ptr<const Fabric> fabric, Counters counters, const PortMap& map,
                         const Context& context) {
    counters.finish();
    Observation seen;
    seen.fabric = std::move(fabric);
    seen.notes = counters.notes;
    for (const auto& [source, target] : map) {
        if (seen.fabric->design->findDevice(target.first) == nullptr) {
            fail("the map names {}, which the design does not have", excerpt(target.first));
        }
    }
    PortFinder finder(*seen.fabric, map);
    std::set<CounterSource> unmatched;
    std::pair span(HUGE_VAL, -HUGE_VAL);
    for (auto& [key, readings] : counters.series) {
        context.throwIfStopped();
        CounterSource source = key.source;
        if (source.device.empty() && source.guid != 0 && counters.nameOfGuid.contains(source.guid)) {
            source.device = counters.nameOfGuid[source.guid];
        }
        const std::pair own(std::min(span.first, readings.front().time), std::max(span.second, readings.back().time));
        const NodeIndex server = key.signal >= Signal::GpuBusy ? finder.deviceOf(source).first : -1;
        if (const double gpu = toNumber(source.port).value_or(-1);
            server >= 0 && gpu >= 0 && gpu < seen.fabric->nodes[server].gpus()) {
            seen.gpus.insert_or_assign({server, static_cast<int>(gpu), key.signal},
                                       CounterHistory(key.signal, std::move(readings)));
        } else if (const Arc arc = key.signal < Signal::GpuBusy ? finder.arcOf(source) : -1; arc >= 0) {
            seen.offer(arc, key.signal,
                       {key.signal, std::move(readings), seen.fabric->links[linkOf(arc)].speed.bytesPerSecond()});
        } else {
            unmatched.insert(source);
            continue;
        }
        span = own;
    }
    std::tie(seen.from, seen.to) = span.first <= span.second ? span : std::pair(0.0, 0.0);
    seen.unmatched.assign(unmatched.begin(), unmatched.end());
    noteDoubts(seen);
    return seen;
}

std::vector<BenchmarkRun> loadBenchmarks(const Fabric& fabric, const std::string& folder, const PortMap& map,
                                         std::vector<std::string>& notes) {
    const PortFinder finder(fabric, map);
    std::vector<BenchmarkRun> runs;
    std::vector<std::string> refusals;
    for (const std::filesystem::path& path : filesIn(folder)) {
        try {
            for (const NcclTest& test : readNcclLog(decodeText(readFile(path)))) {
                runs.push_back(benchmarkOf(fabric, finder, test, excerpt(path.filename().string())));
            }
        } catch (const Error& error) {
            refusals.push_back(fmt::format("{} ({})", excerpt(path.filename().string()), error.what()));
        }
    }
    if (runs.size() < 2) {
        fail("{}: it takes two runs of nccl-tests to compare, and there {}{}", folder,
             runs.empty() ? "is none" : "is one", refusals.empty() ? "" : "; see " + listed(refusals));
    }
    if (!refusals.empty()) {
        notes.push_back(fmt::format("Railyard passed over {}.", listed(refusals)));
    }
    notes.push_back(fmt::format("The {} are held against each other, at their largest size.",
                                counted(runs.size(), "run of nccl-tests", "runs of nccl-tests")));
    return runs;
}

} // namespace railyard
