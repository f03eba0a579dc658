#include "core/io/export/cable_list.h"

#include "core/io/csv_table.h"

#include <fmt/core.h>

namespace railyard {

void writeCableList(std::ostream& out, const Fabric& fabric) {
    writeCsvRow(out, {"A-Node", "A-Port", "A-Type", "Z-Node", "Z-Port", "Z-Type", "Gbps", "Network", "Protocol"});
    const Design& design = *fabric.design;
    for (const Network& network : fabric.networks) {
        for (const LinkIndex index : network.links) {
            const FabricLink& compiled = fabric.links[index];
            const Link& link = design.link(compiled.id);
            const bool swapped = network.structure.tier[compiled.ends[0]] > network.structure.tier[compiled.ends[1]];
            CsvRow row;
            for (const Endpoint* end : {swapped ? &link.z : &link.a, swapped ? &link.a : &link.z}) {
                const Part& part = design.partOf(end->device);
                row.insert(row.end(), {design.device(end->device).name, end->port,
                                       part.plain ? partKinds.of(part.kind) : part.id});
            }
            row.insert(row.end(), {fmt::format("{}", link.speed.gbps()), networkRoles.of(link.network),
                                   protocols.of(compiled.protocol)});
            writeCsvRow(out, row);
        }
    }
}

} // namespace railyard
