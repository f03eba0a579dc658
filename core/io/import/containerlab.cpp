// Reads the nodes and links of a containerlab topology, and nothing that it would run or mount.
#include "core/base/error.h"
#include "core/io/import/lab_survey.h"
#include "core/io/import/readers.h"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <set>

namespace railyard {
namespace {

/// Null where `map` is no map, or lacks the key.
YAML::Node entryOf(const YAML::Node& map, const std::string& key) {
    if (!map.IsMap()) {
        return {};
    }
    const YAML::Node merged = map["<<"];
    const YAML::Node found = map[key].IsDefined() || !merged.IsDefined() || !merged.IsMap() ? map[key] : merged[key];
    return found.IsDefined() ? found : YAML::Node();
}

std::string textOf(const YAML::Node& map, const std::string& key) {
    return entryOf(map, key).Scalar();
}

LabLabels labelsOf(const YAML::Node& owner) {
    const YAML::Node all = entryOf(owner, "labels");
    LabLabels own;
    for (const char* key : {labels::name, labels::type, labels::mtu, labels::domain, labels::tier, labels::aPort,
                            labels::zPort, labels::gbps, labels::network, labels::protocol}) {
        if (const YAML::Node value = entryOf(all, key); value.IsScalar()) {
            own[key] = value.Scalar();
        }
    }
    return own;
}

/// The kind of a node that runs a network's operating system. Empty for a linux node, which may be anything.
std::string switchKindOf(const YAML::Node& node, const YAML::Node& topology) {
    const YAML::Node group = entryOf(entryOf(topology, "groups"), textOf(node, "group"));
    for (const YAML::Node& level : {node, group, entryOf(topology, "defaults")}) {
        if (const std::string kind = lowercased(textOf(level, "kind")); !kind.empty()) {
            return kind == "linux" || kind == "generic_vm" || kind == "ext-container" ? "" : kind;
        }
    }
    return {};
}

LabSurvey::LabEnd endOf(const YAML::Node& end) {
    const std::string& text = end.Scalar();
    const std::size_t colon = text.find(':');
    LabSurvey::LabEnd found = colon != std::string::npos
                                  ? LabSurvey::LabEnd{text.substr(0, colon), text.substr(colon + 1)}
                                  : LabSurvey::LabEnd{textOf(end, "node"), textOf(end, "interface")};
    if (found.node.empty() || found.port.empty()) {
        fail("line {}: an endpoint is \"node:interface\", or a map of the two", end.Mark().line + 1);
    }
    return found;
}

Survey surveyOf(const YAML::Node& topology, const Catalog& catalog) {
    const YAML::Node nodes = entryOf(topology, "nodes");
    const YAML::Node links = entryOf(topology, "links");
    if (!nodes.IsMap() || !links.IsSequence()) {
        fail("a containerlab file needs a map topology.nodes and a list topology.links");
    }
    LabSurvey survey(catalog);
    std::set<std::string> beyond = {"host", "macvlan", "mgmt-net"};
    std::set<std::string> kinds;
    for (const auto& entry : nodes) {
        const std::string kind = switchKindOf(entry.second, topology);
        survey.declare(entry.first.Scalar(), {kind.empty() ? "" : "switch", labelsOf(entry.second)});
        beyond.erase(entry.first.Scalar());
        kinds.insert(excerpt(kind));
    }
    kinds.erase("");
    if (!kinds.empty()) {
        survey.note(
            fmt::format("Nodes of these kinds are taken for switches: {}.", listed({kinds.begin(), kinds.end()}, 8)));
    }
    int outer = 0;
    for (const auto& entry : links) {
        const YAML::Node& link = entry;
        const YAML::Node ends = entryOf(link, "endpoints");
        if (entryOf(link, "endpoint").IsMap()) {
            ++outer;
            continue;
        }
        if (!ends.IsSequence() || ends.size() != 2) {
            fail("line {}: a link has two endpoints", link.Mark().line + 1);
        }
        const LabSurvey::LabEnd a = endOf(ends[0]);
        const LabSurvey::LabEnd z = endOf(ends[1]);
        if (beyond.contains(a.node) || beyond.contains(z.node)) {
            ++outer;
        } else {
            survey.link(a, z, labelsOf(link));
        }
    }
    if (outer > 0) {
        survey.note(fmt::format("{} out of the lab, and left out.", counted(outer, "link leads", "links lead")));
    }
    return survey.finish();
}

} // namespace

bool looksLikeContainerlab(std::string_view text) {
    return std::ranges::any_of(splitLines(text), [](std::string_view line) { return line.starts_with("topology:"); });
}

Survey readContainerlab(const ImportSource& source) {
    try {
        return surveyOf(entryOf(YAML::Load(fmt::format("{}", fmt::join(splitLines(source.text), "\n"))), "topology"),
                        source.catalog);
    } catch (const YAML::Exception& error) {
        fail("line {}: this is not valid YAML ({})", error.mark.line + 1, excerpt(error.msg));
    }
}

} // namespace railyard
