// railyard-cli fix and waive: the two answers to a rule's findings.
#include "app/cli/common/design_input.h"
#include "app/cli/common/output.h"
#include "core/analysis/analysis.h"
#include "core/analysis/waivers.h"
#include "core/base/error.h"
#include "core/model/edit.h"

#include <CLI/App.hpp>

#include <set>

namespace railyard::cli {
namespace {

struct AmendArguments {
    std::string input;
    std::string rule;
    std::string reason;
    bool withdraw = false;
    std::string output;
    bool json = false;
};

void addAmendArguments(CLI::App& command, AmendArguments& arguments) {
    addFile(command, "design", arguments.input);
    command.add_option("rule", arguments.rule, "A rule's id, as check prints it")->required();
    addFile(command, "-o,--output", arguments.output, "The design to write; it may be the one that is read");
    command.add_flag("--json", arguments.json, "Print JSON");
}

std::vector<Problem> findingsOf(const Fabric& fabric, const std::string& rule, bool waived) {
    checkRuleId(rule);
    std::vector<Problem> problems = findProblems(fabric);
    std::erase_if(problems,
                  [&](const Problem& problem) { return problem.rule != rule || problem.waiver.has_value() != waived; });
    return problems;
}

void fix(const AmendArguments& arguments) {
    Draft draft(openDesign(arguments.input), builtInCatalog());
    std::vector<std::string> done;
    // A fix belongs to the design that it was found in, so each is found afresh. One is never tried twice.
    for (std::set<std::pair<NetworkRole, std::string>> tried;;) {
        const std::vector<Problem> problems = findingsOf(compileFabric(draft.design()), arguments.rule, false);
        const auto next = std::ranges::find_if(problems, [&](const Problem& problem) {
            return !problem.fixes.empty() && tried.emplace(problem.network, problem.title).second;
        });
        if (next == problems.end() && done.empty()) {
            fail("{}", problems.empty() ? arguments.rule + " finds nothing to fix"
                                        : "there is no obvious fix for this: " + problems.front().title);
        }
        if (next == problems.end()) {
            break;
        }
        next->fixes.front().apply(draft);
        done.push_back(next->title + ": " + next->fixes.front().label);
    }
    draft.finish();
    saveAndReport(draft.design(), arguments.output, arguments.json, done);
}

void waiveFindings(const AmendArguments& arguments) {
    const Fabric fabric = compileFabric(openDesign(arguments.input));
    Draft draft(*fabric.design, builtInCatalog());
    std::vector<std::string> done;
    for (const Problem& problem : findingsOf(fabric, arguments.rule, arguments.withdraw)) {
        if (arguments.withdraw) {
            withdrawWaiver(draft, fabric, problem);
        } else {
            waive(draft, fabric, problem, arguments.reason);
        }
        done.push_back((arguments.withdraw ? "No longer waived: " : "Waived: ") + problem.title);
    }
    if (done.empty()) {
        fail("{} has no {} finding", arguments.rule, arguments.withdraw ? "waived" : "open");
    }
    saveAndReport(draft.design(), arguments.output, arguments.json, done);
}

} // namespace

void defineFix(CLI::App& command) {
    const auto arguments = std::make_shared<AmendArguments>();
    addAmendArguments(command, *arguments);
    command.callback([arguments] { fix(*arguments); });
}

void defineWaive(CLI::App& command) {
    const auto arguments = std::make_shared<AmendArguments>();
    addAmendArguments(command, *arguments);
    CLI::Option* reason =
        command.add_option("--reason", arguments->reason, "The reason why the findings are acceptable");
    command.add_flag("--withdraw", arguments->withdraw, "Take the waiver back")->excludes(reason);
    command.callback([arguments] { waiveFindings(*arguments); });
}

} // namespace railyard::cli
