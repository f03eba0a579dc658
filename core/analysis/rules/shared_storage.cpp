// Storage servers on the GPU network.
#include "core/analysis/rules/rule_list.h"
#include "core/analysis/rules/wiring_facts.h"
#include "core/generate/side_networks.h"

#include <fmt/format.h>

namespace railyard {

std::vector<Problem> findSharedStorage(const RuleInput& input) {
    const Fabric& fabric = input.fabric;
    std::vector<NodeIndex> storage = input.network.servers;
    std::erase_if(storage, [&](NodeIndex server) { return !fabric.nodes[server].part->isStorage(); });
    if (storage.empty()) {
        return {};
    }
    return {{.title = fmt::format("{} the GPU network",
                                  counted(storage.size(), "storage server shares", "storage servers share")),
             .consequence =
                 "Checkpoints and data loading take bandwidth from collectives, and every GPU waits for the slowest.",
             .devices = storage,
             .fixes = {{"Separate the storage",
                        [ids = idsOf(fabric, storage), servers = idsOf(fabric, fabric.gpuServers())](Draft& draft) {
                            separateStorage(draft, servers, ids);
                        }}}}};
}

} // namespace railyard
