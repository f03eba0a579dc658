// Links that the hardware cannot carry: more than a switch has ports, or faster than a port.
#include "core/analysis/rules/wiring_facts.h"
#include "core/model/management_port.h"
#include "core/model/ports.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace railyard {
namespace {

/// The cage that a name such as "36/2" or "swp36s1" states. Other names may count in other ways, and give 0.
int cageNamed(std::string_view port, PortStyle style) {
    const std::string_view lead = style == PortStyle::Swp ? "swp" : "";
    int cage = 0;
    if (!port.starts_with(lead)) {
        return 0;
    }
    const char* end = std::from_chars(port.data() + lead.size(), port.data() + port.size(), cage).ptr;
    return port.data() + port.size() - end == 2 && *end == (style == PortStyle::Swp ? 's' : '/') ? cage : 0;
}

/// Why the links do not fit; empty if they do.
std::string excessOf(const Design& design, DeviceId id) {
    const Part& part = design.partOf(id);
    const SwitchSpec& spec = part.ports();
    const double cages = cagesNeeded(design, id);
    int ports = 0;
    const Endpoint* beyond = nullptr;
    for (const LinkId linkId : dataLinksOf(design, id)) {
        const Link& link = design.link(linkId);
        for (const Endpoint* end : {&link.a, &link.z}) {
            if (end->device == id) {
                ++ports;
                beyond = cageNamed(end->port, spec.portStyle) > spec.allCages() ? end : beyond;
            }
        }
    }
    const std::string& name = design.device(id).name;
    // The fabric manager's port is beside the cages.
    if (cages - (spec.managerPort ? 1 : 0) > spec.allCages() + 1e-9) {
        return fmt::format("{} has {}, which need {}, and a {} has {}.", name, counted(ports, "link"),
                           counted(std::ceil(cages - 1e-9), "cage"), part.name, spec.allCages());
    }
    if (beyond != nullptr && !part.plain && !spec.managerPort) {
        return fmt::format("{} has a link on port {}, and a {} has {}.", name, beyond->port, part.name,
                           counted(spec.allCages(), "cage"));
    }
    return {};
}

} // namespace

std::vector<Problem> findOverfullSwitches(const Fabric& fabric, const PhysicalPlan& /*plan*/) {
    Problem problem;
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        const std::string excess = fabric.nodes[node].isServer() ? "" : excessOf(*fabric.design, fabric.nodes[node].id);
        if (!excess.empty()) {
            problem.consequence = problem.devices.empty() ? excess + " It cannot be built so." : problem.consequence;
            problem.devices.push_back(node);
        }
    }
    if (problem.devices.empty()) {
        return {};
    }
    problem.title = fmt::format("{} too few ports", counted(problem.devices.size(), "switch has", "switches have"));
    return {problem};
}

std::vector<Problem> findLinksFasterThanPorts(const Fabric& fabric, const PhysicalPlan& /*plan*/) {
    Problem problem;
    std::vector<std::pair<LinkId, Bandwidth>> fast;
    std::set<NodeIndex> devices;
    for (Arc forth = 0; linkOf(forth) < std::ssize(fabric.links); forth += 2) {
        const FabricLink& link = fabric.links[linkOf(forth)];
        const Bandwidth most = speedLimitOf(*fabric.design, fabric.design->link(link.id));
        if (link.speed <= most * (1 + 1e-9)) {
            continue;
        }
        if (fast.empty()) {
            problem.consequence = fmt::format("The link from {} to {} runs at {} at most, and is said to run at {}. "
                                              "Every figure here counts on that speed.",
                                              fabric.portOf(forth), fabric.portOf(reversed(forth)), formatSpeed(most),
                                              formatSpeed(link.speed));
        }
        fast.emplace_back(link.id, most);
        devices.insert(link.ends.begin(), link.ends.end());
    }
    if (fast.empty()) {
        return {};
    }
    problem.title = counted(fast.size(), "link is faster than its ports", "links are faster than their ports");
    problem.devices.assign(devices.begin(), devices.end());
    problem.fixes = {{"Run them at the ports' speed", [fast](Draft& draft) {
                          for (const auto& [id, speed] : fast) {
                              Link link = draft.design().link(id);
                              link.speed = speed;
                              draft.replace(link);
                          }
                      }}};
    return {problem};
}

} // namespace railyard
