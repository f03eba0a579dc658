// GraphML, with an edge for each link. A reader may turn an undirected edge round, so each names the owners of its
// ports.
#include "core/fabric/port_numbers.h"
#include "core/io/export/host_names.h"
#include "core/io/export/writers.h"

#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <fmt/format.h>

namespace railyard {
namespace {

template <class Value>
std::string datum(const char* key, const Value& value) {
    return fmt::format(R"(<data key="{}">{}</data>)", key,
                       boost::property_tree::xml_parser::encode_char_entities(fmt::format("{}", value)));
}

/// A node's tier, rail, unit and pod in the GPU network, where it has them.
std::string placesOf(const Structure& structure, NodeIndex node) {
    std::string text;
    for (const auto& [key, places] : {std::pair("tier", &structure.tier),
                                      {"rail", &structure.rail},
                                      {"unit", &structure.unit},
                                      {"pod", &structure.pod}}) {
        text += (*places)[node] >= 0 ? datum(key, (*places)[node]) : "";
    }
    return text;
}

} // namespace

void writeGraphMl(std::ostream& out, const Fabric& fabric) {
    out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
    const auto declare = [&](const char* owner, const char* type, std::initializer_list<const char*> keys) {
        for (const char* key : keys) {
            out << fmt::format("  <key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n", key, owner,
                               type);
        }
    };
    declare("node", "string", {"label", "kind", "type"});
    declare("node", "int", {"gpus", "tier", "rail", "unit", "pod"});
    declare("edge", "string", {"source_port", "target_port", "network", "source_name", "target_name"});
    declare("edge", "double", {"gbps"});
    out << "  <graph id=\"railyard\" edgedefault=\"undirected\">\n";
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        const FabricNode& own = fabric.nodes[node];
        out << "    <node id=\"n" << std::to_string(node) << "\">" << datum("label", fabric.nameOf(node))
            << datum("kind", partKinds.of(own.part->kind)) << datum("type", typeIdOf(*own.part))
            << datum("gpus", own.gpus()) << placesOf(fabric.gpuNetwork().structure, node) << "</node>\n";
    }
    for (Arc arc = 0; linkOf(arc) < std::ssize(fabric.links); arc += 2) {
        out << fmt::format(R"(    <edge id="e{}" source="n{}" target="n{}">)", linkOf(arc), fabric.from(arc),
                           fabric.to(arc))
            << datum("source_port", portNameOf(fabric, arc)) << datum("target_port", portNameOf(fabric, reversed(arc)))
            << datum("network", networkRoles.of(fabric.networkOf(linkOf(arc)).role))
            << datum("gbps", fabric.links[linkOf(arc)].speed.gbps())
            << datum("source_name", fabric.nameOf(fabric.from(arc)))
            << datum("target_name", fabric.nameOf(fabric.to(arc))) << "</edge>\n";
    }
    out << "  </graph>\n</graphml>\n";
}

} // namespace railyard
