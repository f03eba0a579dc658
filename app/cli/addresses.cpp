// railyard-cli addresses: chooses the pools, and stores the address plan in the design.
#include "app/cli/commands.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/option_arguments.h"
#include "app/cli/common/output.h"
#include "core/addressing/address_plan.h"
#include "core/io/design_file.h"
#include "core/results/cluster_json.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void defineAddresses(CLI::App& command) {
    struct Arguments {
        std::string path;
        OptionArguments options;
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    addFile(command, "design", arguments->path);
    command
        .add_option("-o,--output", arguments->output,
                    "Save the design with its addresses; without this, they are only tried")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->options.addTo(command, {{"Pools and names", siteOptions().specs()}}, "");
    command.callback([arguments] {
        Draft draft(openDesign(arguments->path), builtInCatalog());
        OptionTexts site = arguments->options.texts();
        site.insert(draft.design().settings.site.begin(), draft.design().settings.site.end());
        draft.set(&Settings::site, site);
        const AddressPlan plan = storeAddresses(draft);
        const Fabric fabric = compileFabric(draft.design());
        if (!arguments->output.empty()) {
            saveDesign(arguments->output, draft.design());
        }
        const std::vector<std::string> notes = notesOn(plan, fabric, !arguments->output.empty());
        printNotes(notes);
        arguments->json ? printJson(addressesJson(plan, notes)) : printTable(tabulatePools(plan));
    });
}

} // namespace railyard::cli
