// Prometheus's alert rules and a Grafana dashboard, for infiniband_exporter on InfiniBand and snmp_exporter on
// Ethernet.
#include "core/fabric/port_numbers.h"
#include "core/io/configs/site_model.h"
#include "core/io/export/writers.h"
#include "core/telemetry/diagnosis.h"

#include <nlohmann/json.hpp>
#include <yaml-cpp/yaml.h>

namespace railyard {
namespace {

/// An expression on each exporter's metrics. Either may be empty.
struct PortQuery {
    std::string infiniband;
    std::string ethernet;
};

/// The values of both, under the labels of the design's cables.
std::string onCables(const Fabric& fabric, const PortQuery& query) {
    const auto uses = [&](bool isInfiniBand) {
        return std::ranges::any_of(fabric.links, [&](const FabricLink& own) {
            return (own.protocol == Protocol::InfiniBand) == isInfiniBand;
        });
    };
    std::string named;
    if (uses(true) && !query.infiniband.empty()) {
        named = fmt::format(
            "({}) * on(guid) group_left(switch) topk by(guid) (1, last_over_time(infiniband_switch_info[1d]))",
            query.infiniband);
    }
    if (uses(false) && !query.ethernet.empty()) {
        named += fmt::format(
            R"x({}label_replace(label_replace({}, "switch", "$1", "instance", "([^.:]+).*"), "port", "$1", "ifName", "(.+)"))x",
            named.empty() ? "" : " or ", query.ethernet);
    }
    return named.empty() ? ""
                         : fmt::format("max by(switch, port) ({}) * on(switch, port) group_left(cable, peer, racks, "
                                       "role) group without() (railyard_cable_speed_bytes)",
                                       named);
}

PortQuery rateOf(const char* infiniband, const char* ethernet, const std::string& window) {
    return {fmt::format("rate(infiniband_switch_port_{}_total[{}])", infiniband, window),
            *ethernet == 0 ? "" : fmt::format("rate({}[{}])", ethernet, window)};
}

std::string asShareOfSpeed(const std::string& expression) {
    return fmt::format("({}) / on(switch, port) group_left() railyard_cable_speed_bytes", expression);
}

/// Each value is quoted, so that no name is taken for a number.
void emitTexts(YAML::Emitter& yaml, const std::vector<std::pair<const char*, std::string>>& pairs) {
    for (const auto& [key, value] : pairs) {
        yaml << key << YAML::DoubleQuoted << value;
    }
}

/// The cables are written into the rules, since the series that names a peer vanishes with a dead link.
void emitCables(YAML::Emitter& yaml, const Fabric& fabric) {
    const SiteModel site(fabric);
    const PhysicalPlan& plan = site.plan();
    const auto portOf = [&](Arc arc) {
        return fabric.links[linkOf(arc)].protocol == Protocol::InfiniBand ? std::to_string(site.portNumberOf(arc))
                                                                          : site.interfaceOf(arc);
    };
    for (Arc arc = 0; arc < 2 * std::ssize(fabric.links); ++arc) {
        const Network& network = fabric.networkOf(linkOf(arc));
        if (!fabric.nodes[fabric.from(arc)].isSwitch() || network.role == NetworkRole::Management) {
            continue;
        }
        yaml << YAML::Flow << YAML::BeginMap;
        emitTexts(yaml, {{"record", "railyard_cable_speed_bytes"},
                         {"expr", fmt::format("vector({:.0f})", fabric.links[linkOf(arc)].speed.bytesPerSecond())}});
        yaml << "labels" << YAML::BeginMap;
        emitTexts(yaml, {{"switch", site.nameOf(fabric.from(arc))},
                         {"port", portOf(arc)},
                         {"cable", labelOf(fabric, plan.cabling.cableOf(linkOf(arc)))},
                         {"peer", site.nameOf(fabric.to(arc)) + " " + portNameOf(fabric, reversed(arc))},
                         {"racks", mountName(plan.layout.mounts[fabric.from(arc)]) + " to " +
                                       mountName(plan.layout.mounts[fabric.to(arc)])},
                         {"role", network.structure.tier[fabric.to(arc)] > network.structure.tier[fabric.from(arc)]
                                      ? "uplink"
                                      : "downlink"}});
        yaml << YAML::EndMap << YAML::EndMap;
    }
}

} // namespace

void writePrometheusRules(std::ostream& out, const Fabric& fabric) {
    const Thresholds limits = thresholdsOf(*fabric.design);
    const std::string window = fmt::format("{:.0f}s", std::max(60.0, limits.lasting.seconds()));
    YAML::Emitter yaml(out);
    yaml << YAML::BeginMap << "groups" << YAML::BeginSeq << YAML::BeginMap << "name"
         << "railyard"
         << "rules" << YAML::BeginSeq;
    emitCables(yaml, fabric);
    const auto alert = [&](const char* name, const std::string& expression, const std::string& condition,
                           const char* finding) {
        if (!expression.empty()) {
            yaml << YAML::BeginMap;
            emitTexts(yaml, {{"alert", name}, {"expr", fmt::format("({}) {}", expression, condition)}});
            yaml << "annotations" << YAML::BeginMap;
            emitTexts(yaml, {{"summary", std::string("Cable {{ $labels.cable }}, from {{ $labels.switch }} {{ "
                                                     "$labels.port }} to {{ $labels.peer }} ({{ $labels.racks }}), ") +
                                             finding}});
            yaml << YAML::EndMap << YAML::EndMap;
        }
    };
    const auto above = [](double limit) { return fmt::format("> {}", limit); };
    alert("CableFlapping",
          onCables(fabric,
                   {rateOf("link_downed", "", window).infiniband, fmt::format("changes(ifOperStatus[{}])", window)}),
          "> 0", "has gone down.");
    alert("CableDown", onCables(fabric, {"", "ifOperStatus"}), "!= 1", "is down.");
    alert("CableSymbolErrors", onCables(fabric, rateOf("symbol_error", "", window)), above(limits.symbolErrors / 60),
          "has symbol errors.");
    alert("CableReceiveErrors", onCables(fabric, rateOf("receive_errors", "ifInErrors", window)),
          above(limits.receiveErrors), "has receive errors.");
    alert("CableCounterStuck", onCables(fabric, {"infiniband_switch_port_symbol_error_total", ""}), "== 65535",
          "has a count of errors that is stuck at its maximum.");
    alert("PortDiscards", onCables(fabric, rateOf("transmit_discards", "ifOutDiscards", window)),
          above(limits.discards), "discards packets.");
    alert("PortWaits", onCables(fabric, rateOf("transmit_wait", "", window)), above(limits.waits),
          "waits for congestion further on.");
    const std::string speed =
        onCables(fabric, {"infiniband_switch_port_rate_bytes_per_second", "ifHighSpeed * 125000"});
    alert("CableSlow", speed.empty() ? "" : asShareOfSpeed(speed), "> 0 < 0.95", "runs below its designed speed.");
    // A switch that the exporter names otherwise would raise none of the alerts above, and so seem healthy.
    if (const std::string seen =
            onCables(fabric, {"infiniband_switch_port_transmit_data_bytes_total", "ifHCOutOctets"});
        !seen.empty()) {
        yaml << YAML::BeginMap;
        emitTexts(yaml, {{"alert", "SwitchNotWatched"},
                         {"expr", "group by(switch) (railyard_cable_speed_bytes) unless on(switch) (" + seen + ")"},
                         {"for", window}});
        yaml << "annotations" << YAML::BeginMap;
        emitTexts(yaml, {{"summary", "No counter has the names that the design gives {{ $labels.switch }} and its "
                                     "ports, so its cables are not watched."}});
        yaml << YAML::EndMap << YAML::EndMap;
    }
    yaml << YAML::EndSeq << YAML::EndMap << YAML::EndSeq << YAML::EndMap << YAML::Newline;
}

void writeGrafana(std::ostream& out, const Fabric& fabric) {
    const Json source = {{"type", "prometheus"}, {"uid", "${source}"}};
    Json panels = Json::array();
    const auto panel = [&](const char* title, const std::string& expression, const char* unit, const char* legend) {
        const auto place = static_cast<int>(panels.size());
        panels.push_back(
            {{"id", place + 1},
             {"type", "timeseries"},
             {"title", title},
             {"datasource", source},
             {"gridPos", {{"x", place % 2 * 12}, {"y", place / 2 * 9}, {"w", 12}, {"h", 9}}},
             {"fieldConfig", {{"defaults", {{"unit", unit}}}}},
             {"targets", Json::array({{{"refId", "A"}, {"expr", expression}, {"legendFormat", legend}}})}});
    };
    const char* cable = "{{cable}}: {{switch}} {{port}} to {{peer}}";
    if (const std::string sent = onCables(fabric, rateOf("transmit_data_bytes", "ifHCOutOctets", "5m"));
        !sent.empty()) {
        panel("The busiest links", fmt::format("topk(10, {})", asShareOfSpeed(sent)), "percentunit", cable);
        panel("Mean load of each switch's uplinks and downlinks",
              fmt::format("avg by(switch, role) ({})", asShareOfSpeed(sent)), "percentunit", "{{switch}} {{role}}");
    }
    for (const auto& [title, query] : {std::pair("Receive errors", rateOf("receive_errors", "ifInErrors", "5m")),
                                       {"Symbol errors", rateOf("symbol_error", "", "5m")},
                                       {"Discards", rateOf("transmit_discards", "ifOutDiscards", "5m")},
                                       {"Ticks of waiting to send", rateOf("transmit_wait", "", "5m")}}) {
        if (const std::string expression = onCables(fabric, query); !expression.empty()) {
            panel(title, fmt::format("topk(10, {} > 0)", expression), "cps", cable);
        }
    }
    panel("Alerts", R"(ALERTS{alertstate="firing", cable!=""})", "none", "{{alertname}} {{cable}}");
    const Json choice = {{"name", "source"}, {"label", "Prometheus"}, {"type", "datasource"}, {"query", "prometheus"}};
    out << Json{{"title", "Fabric health"},
                {"schemaVersion", 36},
                {"time", {{"from", "now-6h"}, {"to", "now"}}},
                {"templating", {{"list", Json::array({choice})}}},
                {"panels", panels}}
               .dump(2)
        << '\n';
}

} // namespace railyard
