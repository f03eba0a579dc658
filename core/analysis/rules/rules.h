// Design rules. A new one is a file in this folder, a declaration here and a line in the table in rules.cpp.
#pragma once

#include "core/analysis/oversubscription.h"

namespace railyard {

enum class Severity { Error, Warning, Note };
constexpr Spelling<Severity, 3> severities{"severity", {"error", "warning", "note"}};

struct Problem {
    std::string rule;
    Severity severity = Severity::Warning;
    std::string title;
    std::string consequence;
    std::vector<NodeIndex> devices;
};

/// What a rule looks at: one network.
struct RuleInput {
    const Fabric& fabric;
    const Network& network;
    const Oversubscription& oversubscription;
};

std::vector<Problem> findUnreachableServers(const RuleInput& input);
std::vector<Problem> findProtocolMismatches(const RuleInput& input);
std::vector<Problem> findWeakServers(const RuleInput& input);
std::vector<Problem> findRailMismatches(const RuleInput& input);
std::vector<Problem> findUnevenUplinks(const RuleInput& input);
std::vector<Problem> findOversubscribedSwitches(const RuleInput& input);

std::vector<Problem> applyRules(const RuleInput& input);

} // namespace railyard
