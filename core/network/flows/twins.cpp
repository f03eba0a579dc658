#include "core/network/flows/twins.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace railyard {

Simulator simulatorWithoutTwins(std::span<const double> capacities, std::span<const Flow> flows,
                                double traceResolution) {
    struct Users {
        std::uint64_t signature = 0;
        double firstShare = 0;
    };
    std::vector<Users> users(capacities.size());
    for (std::size_t flow = 0; flow < flows.size(); ++flow) {
        for (const Usage& usage : flows[flow].usages) {
            Users& own = users[usage.resource];
            own.firstShare = own.firstShare > 0 ? own.firstShare : usage.share;
            own.signature = scrambled(scrambled(own.signature + flow + 1) +
                                      std::bit_cast<std::uint64_t>(usage.share / own.firstShare));
        }
    }
    const auto loadOf = [&](std::size_t resource) { return users[resource].firstShare / capacities[resource]; };
    std::unordered_map<std::uint64_t, std::size_t> placeOfKind;
    std::vector<std::size_t> tightest;
    for (std::size_t resource = 0; resource < users.size(); ++resource) {
        if (users[resource].signature == 0) {
            continue;
        }
        const auto [kind, isNew] = placeOfKind.try_emplace(users[resource].signature, tightest.size());
        if (isNew) {
            tightest.push_back(resource);
        } else if (loadOf(resource) > loadOf(tightest[kind->second])) {
            tightest[kind->second] = resource;
        }
    }
    Simulator simulator(traceResolution);
    std::vector<ResourceId> kept(users.size(), -1);
    for (const std::size_t resource : tightest) {
        kept[resource] = simulator.addResource(capacities[resource]);
    }
    const auto isKept = [&](const Usage& usage) { return kept[usage.resource] >= 0; };
    std::size_t uses = 0;
    for (const Flow& flow : flows) {
        uses += std::ranges::count_if(flow.usages, isKept);
    }
    simulator.reserve(flows.size(), uses);
    std::vector<Usage> usages;
    for (const Flow& flow : flows) {
        usages.clear();
        for (const Usage& usage : flow.usages) {
            if (isKept(usage)) {
                usages.push_back({kept[usage.resource], usage.share});
            }
        }
        simulator.addRoute(usages);
    }
    return simulator;
}

Trace traceWithTwins(Simulator& simulator, std::vector<double> capacities, std::span<Flow> flows) {
    Trace trace = simulator.takeTrace();
    trace.capacities = std::move(capacities);
    for (std::size_t flow = 0; flow < flows.size(); ++flow) {
        trace.routes[flow].usages = std::move(flows[flow].usages);
    }
    return trace;
}

} // namespace railyard
