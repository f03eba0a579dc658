// The cable list.
#include "core/fabric/port_numbers.h"
#include "core/io/csv_table.h"
#include "core/io/export/host_names.h"
#include "core/io/export/sheets.h"
#include "core/io/export/writers.h"

#include <fmt/format.h>

namespace railyard {

void writeCableList(std::ostream& out, const Fabric& fabric) {
    const Design& design = *fabric.design;
    const std::vector<DeviceColumn> further = deviceColumnsOf(design);
    CsvRow header = {"A-Node", "A-Port", "A-Type", "Z-Node", "Z-Port", "Z-Type", "Gbps", "Network", "Protocol"};
    for (const DeviceColumn& column : further) {
        header.insert(header.end(), {fmt::format("A-{}", column.title), fmt::format("Z-{}", column.title)});
    }
    PortLabels labels(design);
    const bool hasLabels = labels.exist();
    if (hasLabels) {
        header.insert(header.end(), portLabelHeaders.begin(), portLabelHeaders.end());
    }
    writeCsvRow(out, header);
    for (const Network& network : fabric.networks) {
        for (const LinkIndex index : network.links) {
            const FabricLink& compiled = fabric.links[index];
            const Link& link = design.link(compiled.id);
            const bool swapped = upwardArc(fabric, network, index) != 2 * index;
            const std::array ends = {swapped ? &link.z : &link.a, swapped ? &link.a : &link.z};
            CsvRow row;
            for (const Endpoint* end : ends) {
                row.insert(row.end(),
                           {design.device(end->device).name, end->port, typeIdOf(design.partOf(end->device))});
            }
            row.insert(row.end(), {fmt::format("{}", link.speed.gbps()), networkRoles.of(link.network),
                                   protocols.of(compiled.protocol)});
            for (const DeviceColumn& column : further) {
                for (const Endpoint* end : ends) {
                    row.push_back(column.cell(design, design.device(end->device)));
                }
            }
            if (hasLabels) {
                const auto cells = portLabelCells(labels, *ends[0], *ends[1]);
                row.insert(row.end(), cells.begin(), cells.end());
            }
            writeCsvRow(out, row);
        }
    }
}

} // namespace railyard
