// railyard-cli propose: whom a design is for, what they ask of it, and what has changed since they last saw it.
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/option_arguments.h"
#include "app/cli/common/output.h"
#include "core/io/design_file.h"
#include "core/results/proposal_results.h"

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

struct ProposeArguments {
    std::string design;
    std::map<std::string, std::optional<std::string>> particulars;
    std::vector<std::string> required;
    std::vector<std::string> dropped;
    bool suggests = false;
    std::optional<std::string> since;
    bool keepsLabels = false;
    std::optional<std::string> output;
    bool json = false;
};

struct Particular {
    const char* id;
    std::string Proposal::*member;
    const char* help;
};

constexpr std::array<Particular, 5> particulars = {
    {{"title", &Proposal::title, "The title on the report's cover"},
     {"customer", &Proposal::customer, "The customer whom the design is for"},
     {"author", &Proposal::author, "The author who stands behind it"},
     {"revision", &Proposal::revision, "The name of this revision, such as B"},
     {"date", &Proposal::date, "The date on the cover, such as 2026-12-25; by default the day of the export"}}};

Proposal proposalAsAsked(const Design& design, const ProposeArguments& arguments) {
    Proposal proposal = design.settings.proposal;
    for (const Particular& particular : particulars) {
        if (const std::optional<std::string>& given = arguments.particulars.at(particular.id)) {
            proposal.*particular.member = trimmed(*given);
        }
    }
    if (arguments.suggests) {
        const Fabric fabric = compileFabric(design);
        proposal.requirements.merge(resultOfLongJob(
            [&](const Context& context) { return suggestRequirements(fabric, planPhysically(fabric), context); }));
    }
    for (const std::string& id : arguments.dropped) {
        if (proposal.requirements.erase(id) == 0) {
            fail("--drop: the design has no requirement '{}'", excerpt(id));
        }
    }
    std::set<std::string> seen;
    for (const std::string& text : arguments.required) {
        const std::size_t equals = text.find('=');
        const OptionSpec& spec = entryWithId(requirementSpecs(), "requirement", text.substr(0, equals));
        if (!seen.insert(spec.id).second) {
            fail("--require gives {} twice", spec.id);
        }
        const char* bare = spec.kind == OptionKind::Flag ? "on" : "";
        proposal.requirements[spec.id] = equals == std::string::npos ? bare : trimmed(text.c_str() + equals + 1);
    }
    checkProposal(proposal);
    return proposal;
}

void printChanges(const RevisionChanges& changes) {
    fmt::print("\n{}\n", changes.summary());
    for (const TextTable& table : {changes.totals, changes.deviceTable(), changes.bill, changes.cableTable()}) {
        if (table.size() > 1) {
            fmt::print("\n");
            printTable(table);
        }
    }
}

void propose(const ProposeArguments& arguments, const CLI::App& command) {
    Draft draft(openDesign(arguments.design), builtInCatalog());
    const Proposal proposal = proposalAsAsked(draft.design(), arguments);
    draft.set(&Settings::proposal, proposal);
    const std::optional<Design> earlier = arguments.since ? std::optional(openDesign(*arguments.since)) : std::nullopt;
    if (arguments.keepsLabels) {
        takeLabelsFrom(draft, *earlier);
    }
    const Fabric fabric = compileFabric(draft.design());
    std::vector<Assessment> assessments;
    std::optional<RevisionChanges> changes;
    runLongJob([&](const Context& context) {
        assessments = judgeRequirements(fabric, planPhysically(fabric), proposal.requirements, context);
        if (earlier) {
            changes = changesSince(compileFabric(*earlier), fabric, context);
        }
    });
    if (arguments.output) {
        saveDesign(*arguments.output, draft.design());
    }
    std::vector<std::string> notes =
        idleOptionsOf(command)
            .when(!arguments.output, {"title", "customer", "author", "revision", "date", "keep-labels"},
                  "no design is written without -o", "on any file")
            .notes();
    if (changes && !arguments.keepsLabels &&
        std::ranges::count(changes->cables, Alteration::Renamed, &AlteredItem::change) > 0) {
        notes.emplace_back(
            "Some cables have the same ends as before and another label. --keep-labels gives them their old ones.");
    }
    printNotes(notes);
    if (arguments.json) {
        Json json = proposeJson(proposal, assessments);
        json.update({{"changes", changes ? revisionJson(*changes) : Json()}, {"notes", notes}});
        printJson(json);
    } else {
        fmt::print("{}{}: {}.\n{}", proposalTitle(fabric),
                   proposal.customer.empty() ? "" : ", for " + proposal.customer,
                   lowercased(summariseAssessments(assessments)), assessments.empty() ? "" : "\n");
        printTable(assessments.empty() ? TextTable() : tabulateAssessments(assessments));
        if (changes) {
            printChanges(*changes);
        }
    }
}

} // namespace

void definePropose(CLI::App& command) {
    const auto arguments = std::make_shared<ProposeArguments>();
    addFile(command, "design", arguments->design);
    for (const Particular& particular : particulars) {
        command.add_option(std::string("--") + particular.id, arguments->particulars[particular.id], particular.help);
    }
    command.add_option("--require", arguments->required, "A requirement from the list below; it may be repeated")
        ->type_name("ID[=VALUE]")
        ->allow_extra_args(false);
    command.add_option("--drop", arguments->dropped, "A requirement to take away")
        ->type_name("ID")
        ->allow_extra_args(false);
    command.add_flag("--suggest", arguments->suggests, "Add the requirements that describe the design as it is");
    CLI::Option* since =
        command.add_option("--since", arguments->since, "An earlier revision, to list what has changed")
            ->type_name("FILE");
    command.add_flag("--keep-labels", arguments->keepsLabels, "Give cables the labels that they had in that revision")
        ->needs(since);
    command.add_option("-o,--output", arguments->output, "The design to write; it may be the one that is read")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    std::string list = "Requirements:";
    for (const OptionSpec& spec : requirementSpecs()) {
        list += fmt::format("\n  {:<35} {}", spec.id + (spec.caption.empty() ? "" : "=" + spec.caption), spec.help);
    }
    command.footer(list);
    command.callback([arguments, &command] { propose(*arguments, command); });
}

} // namespace railyard::cli
