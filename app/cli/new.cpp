// railyard-cli new and sample: generate a design.
#include "app/cli/commands.h"
#include "app/cli/common/catalog_input.h"
#include "app/cli/common/option_arguments.h"
#include "app/cli/common/output.h"
#include "core/analysis/analysis.h"
#include "core/generate/samples.h"
#include "core/generate/topologies.h"
#include "core/io/design_file.h"
#include "core/results/phases_json.h"

#include <CLI/App.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

struct NewArguments {
    std::string topology;
    OptionArguments options;
    CatalogInput catalog;
    std::string output;
    bool json = false;
};

template <class Entry>
std::string idsOf(const std::vector<Entry>& table) {
    std::vector<std::string> ids;
    ids.reserve(table.size());
    for (const Entry& entry : table) {
        ids.push_back(entry.id);
    }
    return "One of " + listed(ids, ids.size());
}

} // namespace

void defineNew(CLI::App& command) {
    const auto arguments = std::make_shared<NewArguments>();

    command.add_option("topology", arguments->topology, idsOf(topologies()))->required();
    addFile(command, "-o,--output", arguments->output, "The design to write");
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->catalog.addTo(command);
    std::vector<OptionArguments::Owner> owners;
    for (const Topology& shape : topologies()) {
        owners.push_back({shape.family, shape.options.specs()});
    }
    arguments->options.addTo(command, owners, "Several topologies");
    command.callback([arguments] {
        const OptionTexts options = arguments->options.texts();
        const Catalog catalog = arguments->catalog.load();
        const Design design = generateFrom(arguments->topology, options, catalog);
        const std::vector<std::string> notes = topology(arguments->topology).idleNotes(options, catalog);
        const std::optional<Phasing> phasing = planPhases(design);
        if (phasing && arguments->json) {
            saveDesign(arguments->output, design);
            printNotes(notes);
            Json json = savedJson(arguments->output, countParts(compileFabric(design)), notes);
            json["phases"] = phasingJson(*phasing);
            printJson(json);
            return;
        }
        saveAndReport(design, arguments->output, arguments->json, notes);
        if (phasing) {
            fmt::print("\n{}\n\n", fmt::join(phasing->summary(), "\n"));
            printTable(phasing->table());
        }
    });
}

void defineSample(CLI::App& command) {
    const auto arguments = std::make_shared<NewArguments>();
    command.add_option("name", arguments->topology, idsOf(samples()))->required();
    addFile(command, "-o,--output", arguments->output, "The design to write");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const Sample& chosen = sample(arguments->topology);
        saveAndReport(chosen.build(), arguments->output, arguments->json);
        printNotes({fmt::format("Its saved scenario is '{}'. {}", chosen.scenario.name, chosen.notice)});
    });
}

} // namespace railyard::cli
