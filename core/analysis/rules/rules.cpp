#include "core/analysis/rules/rules.h"

#include "core/analysis/waivers.h"
#include "core/base/error.h"

namespace railyard {
namespace {

struct Rule {
    std::string id;
    Severity severity;
    std::vector<Problem> (*find)(const RuleInput&);
    bool gpuNetworkOnly = false;
};

const std::vector<Rule>& rules() {
    static const std::vector<Rule> table = {
        {"unreachable", Severity::Error, findUnreachableServers},
        {"protocol-mismatch", Severity::Error, findProtocolMismatches},
        {"rail-mismatch", Severity::Warning, findRailMismatches, true},
        {"unit-mismatch", Severity::Warning, findUnitMismatches, true},
        {"stray-link", Severity::Warning, findStrayLinks, true},
        {"dragonfly-gap", Severity::Warning, findDragonflyGaps, true},
        {"unconnected-nic", Severity::Warning, findUnconnectedNics, true},
        {"weak-server", Severity::Warning, findWeakServers, true},
        {"uneven-uplinks", Severity::Warning, findUnevenUplinks},
        {"oversubscribed", Severity::Warning, findOversubscribedSwitches, true},
        {"speed-mismatch", Severity::Warning, findSpeedMismatches},
        {"mtu-mismatch", Severity::Warning, findMtuMismatches},
        {"pcie-limit", Severity::Warning, findPcieLimits},
        {"no-gpudirect", Severity::Warning, findGpusWithoutGpuDirect, true},
        {"dual-homing", Severity::Warning, findFalseDualHoming},
        {"shared-storage", Severity::Warning, findSharedStorage, true},
        {"exposed-gpu-network", Severity::Warning, findExposedGpuNetwork, true},
        {"underused-nic", Severity::Note, findUnderusedNics, true},
        {"single-point-of-failure", Severity::Note, findSinglePointsOfFailure},
        {"no-manager-port", Severity::Note, findMissingManagerPort},
    };
    return table;
}

std::vector<Fix> firstAccepted(const std::vector<Fix>& fixes, const Design& design) {
    for (const Fix& fix : fixes) {
        try {
            Draft trial(design, builtInCatalog());
            fix.apply(trial);
            return {fix};
        } catch (const Error&) {
            // The next may fit where this one does not.
        }
    }
    return {};
}

} // namespace

std::vector<Problem> applyRules(const RuleInput& input) {
    std::vector<Problem> problems;
    for (const Rule& rule : rules()) {
        if (rule.gpuNetworkOnly && input.network.role != NetworkRole::Gpu) {
            continue;
        }
        for (Problem& problem : rule.find(input)) {
            problem.rule = rule.id;
            problem.severity = rule.severity;
            problem.network = input.network.role;
            problem.waiver = reasonForWaiving(input.fabric, problem);
            problem.fixes = problem.waiver ? std::vector<Fix>() : firstAccepted(problem.fixes, *input.fabric.design);
            problems.push_back(std::move(problem));
        }
    }
    return problems;
}

void checkRuleId(std::string_view id) {
    entryWithId(rules(), "rule", id);
}

} // namespace railyard
