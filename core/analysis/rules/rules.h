// Design rules. A new one is a file in this folder, a declaration here and a line in the table in rules.cpp.
#pragma once

#include "core/analysis/oversubscription.h"
#include "core/model/edit.h"
#include "core/physical/plan.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace railyard {

struct PhysicalPlan;

enum class Severity { Error, Warning, Note };
constexpr Spelling<Severity, 3> severities{"severity", {"error", "warning", "note"}};

/// An edit to the design that the problem was found in.
struct Fix {
    std::string label;
    std::function<void(Draft&)> apply;
};

struct Problem {
    std::string rule;
    Severity severity = Severity::Warning;
    NetworkRole network = NetworkRole::Gpu;
    std::string title;
    std::string consequence;
    std::vector<NodeIndex> devices;
    std::vector<Fix> fixes;            ///< A rule lists them best first. Only the first that the model accepts is kept.
    std::optional<std::string> waiver; ///< The reason, if it has been waived.
};

/// What a rule looks at: one network.
struct RuleInput {
    const Fabric& fabric;
    const Network& network;
    const Oversubscription& oversubscription;
};

std::vector<Problem> findUnreachableServers(const RuleInput& input);
std::vector<Problem> findProtocolMismatches(const RuleInput& input);
std::vector<Problem> findRailMismatches(const RuleInput& input);
std::vector<Problem> findUnitMismatches(const RuleInput& input);
std::vector<Problem> findStrayLinks(const RuleInput& input);
std::vector<Problem> findDragonflyGaps(const RuleInput& input);
std::vector<Problem> findUnconnectedNics(const RuleInput& input);
std::vector<Problem> findWeakServers(const RuleInput& input);
std::vector<Problem> findUnevenUplinks(const RuleInput& input);
std::vector<Problem> findOversubscribedSwitches(const RuleInput& input);
std::vector<Problem> findSpeedMismatches(const RuleInput& input);
std::vector<Problem> findMtuMismatches(const RuleInput& input);
std::vector<Problem> findPcieLimits(const RuleInput& input);
std::vector<Problem> findGpusWithoutGpuDirect(const RuleInput& input);
std::vector<Problem> findFalseDualHoming(const RuleInput& input);
std::vector<Problem> findSharedStorage(const RuleInput& input);
std::vector<Problem> findExposedGpuNetwork(const RuleInput& input);
std::vector<Problem> findUnderusedNics(const RuleInput& input);
std::vector<Problem> findSinglePointsOfFailure(const RuleInput& input);
std::vector<Problem> findMissingManagerPort(const RuleInput& input);

// These look at the racks and cables of all networks together.
std::vector<Problem> findOverloadedRacks(const Fabric& fabric, const PhysicalPlan& plan);
std::vector<Problem> findLinksBeyondReach(const Fabric& fabric, const PhysicalPlan& plan);

std::vector<Problem> applyRules(const RuleInput& input);
std::vector<Problem> applyRules(const Fabric& fabric, const PhysicalPlan& plan);
/// Refuses an id that no rule has.
void checkRuleId(std::string_view id);
/// Whether it is about racks and cables' lengths.
bool isOfThePlan(const Problem& problem);

} // namespace railyard
