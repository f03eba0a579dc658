// Prometheus's text, OpenMetrics and the replies of its API, with the metrics of each exporter.
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/counters/counter_files.h"
#include "core/model/spellings.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace railyard {
namespace {

using MetricLabels = std::map<std::string, std::string, std::less<>>;

struct KnownMetric {
    std::string name; ///< With a leading underscore it is an ending, since gNMIc's prefix is the site's choice.
    Signal signal;
    double factor = 1;
    double levelWhenUp = 1;
};

const std::vector<KnownMetric>& metricTable() {
    using enum Signal;
    static const std::vector<KnownMetric> table = [] {
        std::vector<KnownMetric> all = {// guilbaults/infiniband-exporter
                                        {"infiniband_portxmitdata_total", Sent, 4},
                                        {"infiniband_portrcvdata_total", Received, 4},
                                        {"infiniband_symbolerrorcounter_total", SymbolErrors},
                                        {"infiniband_portrcverrors_total", ReceiveErrors},
                                        {"infiniband_linkdownedcounter_total", LinkDowns},
                                        {"infiniband_portxmitdiscards_total", Discards},
                                        {"infiniband_portxmitwait_total", Waits},
                                        // node_exporter
                                        {"node_infiniband_port_data_transmitted_bytes_total", Sent},
                                        {"node_infiniband_port_data_received_bytes_total", Received},
                                        {"node_infiniband_symbol_error_total", SymbolErrors},
                                        {"node_infiniband_port_errors_received_total", ReceiveErrors},
                                        {"node_infiniband_link_downed_total", LinkDowns},
                                        {"node_infiniband_port_discards_transmitted_total", Discards},
                                        {"node_infiniband_port_transmit_wait_total", Waits},
                                        {"node_infiniband_rate_bytes_per_second", Speed},
                                        {"node_infiniband_state_id", Up, 1, 4},
                                        {"node_network_transmit_bytes_total", Sent},
                                        {"node_network_receive_bytes_total", Received},
                                        {"node_network_receive_errs_total", ReceiveErrors},
                                        {"node_network_carrier_down_changes_total", LinkDowns},
                                        {"node_network_speed_bytes", Speed},
                                        // snmp_exporter
                                        {"ifHCOutOctets", Sent},
                                        {"ifHCInOctets", Received},
                                        {"ifInErrors", ReceiveErrors},
                                        {"ifOutDiscards", Discards},
                                        {"ifHighSpeed", Speed, 125'000},
                                        {"ifOperStatus", Up},
                                        // gNMIc
                                        {"_out_octets", Sent},
                                        {"_in_octets", Received},
                                        {"_in_errors", ReceiveErrors},
                                        {"_in_fcs_errors", ReceiveErrors},
                                        {"_out_discards", Discards},
                                        {"_carrier_transitions", LinkDowns, 0.5},
                                        // dcgm-exporter
                                        {"DCGM_FI_DEV_GPU_UTIL", GpuBusy},
                                        {"DCGM_FI_DEV_SM_CLOCK", GpuClock},
                                        {"DCGM_FI_DEV_XID_ERRORS", GpuFault}};
        // treydock/infiniband_exporter
        for (const char* stem : {"infiniband_switch_port_", "infiniband_hca_port_"}) {
            for (KnownMetric own : {KnownMetric{"transmit_data_bytes_total", Sent},
                                    {"receive_data_bytes_total", Received},
                                    {"symbol_error_total", SymbolErrors},
                                    {"receive_errors_total", ReceiveErrors},
                                    {"link_downed_total", LinkDowns},
                                    {"transmit_discards_total", Discards},
                                    {"transmit_wait_total", Waits},
                                    {"rate_bytes_per_second", Speed}}) {
                own.name.insert(0, stem);
                all.push_back(own);
            }
        }
        return all;
    }();
    return table;
}

constexpr std::array namingMetrics = {"infiniband_switch_info", "infiniband_hca_info", "infiniband_switch_uplink_info"};

const KnownMetric* findMetric(std::string_view name) {
    const auto found = std::ranges::find_if(metricTable(), [&](const KnownMetric& own) {
        return own.name[0] == '_' ? name.ends_with(own.name) : name == own.name;
    });
    return found == metricTable().end() ? nullptr : &*found;
}

std::string firstLabel(const MetricLabels& labels, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (const auto found = labels.find(key); found != labels.end() && !found->second.empty()) {
            return found->second;
        }
    }
    return {};
}

CounterSource sourceOfMetric(const KnownMetric& metric, const MetricLabels& labels, const std::string& host) {
    CounterSource source;
    // An exporter of InfiniBand reads the whole subnet, so its own instance is not the device.
    if (metric.name.starts_with("infiniband_")) {
        return {firstLabel(labels, {"local_name", "switch", "hca"}),
                toGuid(firstLabel(labels, {"guid", "local_guid"})).value_or(0), 0, "",
                firstLabel(labels, {"port", "local_port"})};
    }
    source.device = firstLabel(labels, {"Hostname", "hostname", "source", "instance"});
    source.device = source.device.empty() ? host : source.device;
    if (metric.name.starts_with("node_infiniband")) {
        source.adapter = firstLabel(labels, {"device"});
    }
    source.port = metric.signal >= Signal::GpuBusy
                      ? firstLabel(labels, {"gpu"})
                      : firstLabel(labels, {"ifName", "interface_name", "ifDescr", "port", "device"});
    return source;
}

/// Returns whether the metric is one that Railyard knows.
bool addMetric(std::string_view name, const MetricLabels& labels, std::span<const Reading> readings,
               const std::string& host, Counters& into) {
    if (std::ranges::count(namingMetrics, name) > 0) {
        into.nameOfGuid[toGuid(firstLabel(labels, {"guid"})).value_or(0)] = firstLabel(labels, {"switch", "hca"});
        into.nameOfGuid[toGuid(firstLabel(labels, {"uplink_guid"})).value_or(0)] = firstLabel(labels, {"uplink"});
        if (std::ssize(into.nameOfGuid) > limits::devices) {
            fail("the counters name more than {}", counted(limits::devices, "device"));
        }
        return true;
    }
    const KnownMetric* metric = findMetric(name);
    if (metric == nullptr) {
        return false;
    }
    const CounterSeries key{sourceOfMetric(*metric, labels, host), metric->signal, std::string(name)};
    for (const Reading& own : key.source.port == "lo" ? std::span<const Reading>() : readings) {
        const double level = own.value == metric->levelWhenUp ? 1 : 0;
        into.add(key, {own.time, metric->signal == Signal::Up && own.value >= 0 ? level : own.value * metric->factor});
    }
    return true;
}

/// `rest` starts after the opening brace, and is left after the closing one.
MetricLabels takeLabels(std::string_view& rest) {
    MetricLabels labels;
    while (true) {
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(", \t")));
        if (rest.starts_with('}')) {
            rest.remove_prefix(1);
            return labels;
        }
        const std::size_t equals = rest.find('=');
        std::size_t at = rest.find('"');
        if (at == std::string_view::npos || equals > at) {
            fail("its labels are not like {{port=\"1\"}}");
        }
        std::string& value = labels[std::string(trimmed(rest.substr(0, equals)))];
        for (++at; at < rest.size() && rest[at] != '"'; ++at) {
            at += rest[at] == '\\' && at + 1 < rest.size() ? 1 : 0;
            value += rest[at];
        }
        rest.remove_prefix(std::min(rest.size(), at + 1));
    }
}

/// `rest` is a value and perhaps a time. Prometheus's text has milliseconds, and OpenMetrics seconds.
Reading readingIn(std::string_view rest, double usualTime, bool isOpenMetrics) {
    rest = trimmed(rest.substr(0, rest.find('#')));
    const std::string_view value = rest.substr(0, rest.find_first_of(" \t"));
    const std::string_view stamp = trimmed(rest.substr(value.size()));
    const std::optional<double> time = toNumber(stamp);
    if ((!toNumber(value) && value != "NaN" && !value.ends_with("Inf")) || (!stamp.empty() && time.value_or(-1) < 0)) {
        fail("'{}' is not a number and perhaps a time", excerpt(rest));
    }
    const bool isInSeconds = time && *time < 1e11 && (isOpenMetrics || *time > 1e9);
    return {time ? *time / (isInSeconds ? 1 : 1000) : usualTime, toNumber(value).value_or(NAN)};
}

void addResult(const nlohmann::json& result, const std::string& host, std::size_t mostEach, Counters& into) {
    const auto labels = result.at("metric").get<MetricLabels>();
    std::vector<Reading> readings;
    for (const nlohmann::json& pair :
         result.contains("values") ? result["values"] : nlohmann::json::array({result.at("value")})) {
        readings.push_back({pair.at(0).get<double>(), toNumber(pair.at(1).get<std::string>()).value_or(NAN)});
    }
    addMetric(firstLabel(labels, {"__name__"}), labels, std::span(readings).last(std::min(mostEach, readings.size())),
              host, into);
}

} // namespace

std::string knownMetrics() {
    std::string names;
    for (const KnownMetric& own : metricTable()) {
        names += (own.name[0] == '_' ? ".+" : "") + own.name + "|";
    }
    return names + fmt::format("{}|{}|{}", namingMetrics[0], namingMetrics[1], namingMetrics[2]);
}

bool readPrometheusText(std::string_view text, const SnapshotDefaults& defaults, Counters& into) {
    const bool isOpenMetrics = trimmed(text).ends_with("# EOF");
    bool isRead = false;
    int number = 0;
    for (const std::string_view line : splitLines(text)) {
        ++number;
        std::string_view rest = trimmed(line);
        const std::string_view name = rest.substr(0, rest.find_first_of("{ \t"));
        if (findMetric(name) == nullptr && std::ranges::count(namingMetrics, name) == 0) {
            continue;
        }
        try {
            rest = trimmed(rest.substr(name.size()));
            const bool hasLabels = rest.starts_with('{');
            rest.remove_prefix(hasLabels ? 1 : 0);
            const MetricLabels labels = hasLabels ? takeLabels(rest) : MetricLabels();
            isRead =
                addMetric(name, labels, std::array{readingIn(rest, defaults.time, isOpenMetrics)}, defaults.host, into);
        } catch (const Error& error) {
            fail("line {}: {}", number, error.what());
        }
    }
    return isRead;
}

bool readPrometheusJson(std::string_view text, const SnapshotDefaults& defaults, Counters& into, std::size_t mostEach) {
    if (!trimmed(text).starts_with('{') || text.substr(0, 4096).find("\"resultType\"") == std::string_view::npos) {
        return false;
    }
    using Reply = nlohmann::json;
    int held = 0;
    try {
        // Each series is taken as soon as it is whole, so that a large reply is never held as a tree.
        std::ignore = Reply::parse(text, [&](int depth, Reply::parse_event_t event, const Reply& value) {
            if (depth > limits::jsonDepth) {
                fail("the reply is nested too deeply");
            }
            const bool isSeries = depth == 3 && event == Reply::parse_event_t::object_end;
            if (isSeries) {
                addResult(value, defaults.host, mostEach, into);
                held = 0;
            } else if (event != Reply::parse_event_t::array_end && ++held > limits::jsonValues) {
                fail("one series of the reply has more than {}; choose a shorter time",
                     counted(limits::jsonValues, "value"));
            }
            return !isSeries;
        });
    } catch (const Reply::exception&) {
        fail("this is not a whole reply of Prometheus to a query");
    }
    return true;
}

} // namespace railyard
