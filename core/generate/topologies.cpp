#include "core/generate/topologies.h"

#include "core/generate/rail_optimized.h"

namespace railyard {

const Topology& topology(std::string_view id) {
    static const std::vector<Topology> table = {
        {"rail-optimized", planRailOptimized, buildRailOptimized},
    };
    std::vector<std::string> known;
    for (const Topology& entry : table) {
        if (entry.id == id) {
            return entry;
        }
        known.push_back(entry.id);
    }
    failUnknown("topology", id, known);
}

} // namespace railyard
