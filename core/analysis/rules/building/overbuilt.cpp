// A GPU network that buys many more switches than its servers and its target ratio need.
#include "core/analysis/rules/rule_list.h"
#include "core/growth/compact_fabric.h"
#include "core/physical/plan.h"

#include <fmt/format.h>

namespace railyard {
namespace {

/// The NICs are left out, since both fabrics have the same. It is nothing if a line has no price.
std::optional<double> gpuFabricCostOf(const PhysicalPlan& plan) {
    double cost = 0;
    for (const BillLine& line : plan.bill) {
        if (line.isNetwork() && line.category != Category::Nic && line.network == NetworkRole::Gpu) {
            if (!line.price) {
                return std::nullopt;
            }
            cost += line.total();
        }
    }
    return cost;
}

} // namespace

std::vector<Problem> findOverbuiltFabric(const Fabric& fabric, const PhysicalPlan& plan) {
    const std::optional<CompactFabric> compact = compactFabricFor(fabric);
    const Network& network = fabric.gpuNetwork();
    // One switch more than the least is usually there to survive a failure.
    if (!compact || std::ssize(network.switches) - compact->switches < 2) {
        return {};
    }
    const std::optional<double> now = gpuFabricCostOf(plan);
    const std::optional<double> then = gpuFabricCostOf(planPhysically(compileFabric(compact->build())));
    const bool isPriced = now && then;
    if (isPriced && *then >= *now) {
        return {};
    }
    const std::string& currency = pricesOf(*fabric.design).currency;
    const std::string saving =
        isPriced ? fmt::format(", and save {} of {}", formatMoney(*now - *then, currency), formatMoney(*now, currency))
                 : "";
    return {{.title = fmt::format("The GPU network has {}, where {} would do",
                                  counted(network.switches.size(), "switch", "switches"), compact->switches),
             .consequence =
                 fmt::format("A compact fabric of {} and {} would serve the same servers at the target "
                             "ratio{}. It would have fewer free ports to grow into{}.",
                             counted(compact->switches, "switch", "switches"), counted(compact->links, "link"), saving,
                             compact->switches == 1 ? ", and its switch would be a single point of failure" : "")}};
}

} // namespace railyard
