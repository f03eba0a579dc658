#include "core/analysis/rules/rules.h"

namespace railyard {

std::vector<Problem> applyRules(const RuleInput& input) {
    struct Rule {
        const char* id;
        Severity severity;
        std::vector<Problem> (*find)(const RuleInput&);
    };
    static const std::vector<Rule> table = {
        {"unreachable", Severity::Error, findUnreachableServers},
        {"protocol-mismatch", Severity::Error, findProtocolMismatches},
        {"rail-mismatch", Severity::Warning, findRailMismatches},
        {"weak-server", Severity::Warning, findWeakServers},
        {"uneven-uplinks", Severity::Warning, findUnevenUplinks},
        {"oversubscribed", Severity::Warning, findOversubscribedSwitches},
    };
    std::vector<Problem> problems;
    for (const Rule& rule : table) {
        for (Problem& problem : rule.find(input)) {
            problem.rule = rule.id;
            problem.severity = rule.severity;
            problems.push_back(std::move(problem));
        }
    }
    return problems;
}

} // namespace railyard
