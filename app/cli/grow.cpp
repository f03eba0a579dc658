// railyard-cli grow: adds servers to a design, and says which links must move.
#include "app/cli/commands.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "core/growth/growth.h"
#include "core/io/design_file.h"
#include "core/results/phases_json.h"

#include <CLI/App.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void defineGrow(CLI::App& command) {
    struct Arguments {
        std::string input;
        int servers = 0;
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    addFile(command, "design", arguments->input);
    command.add_option("--servers", arguments->servers, "The number of GPU servers that the design is to have")
        ->required();
    command.add_option("-o,--output", arguments->output, "The design to write; without it, only the plan is shown")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const Design before = openDesign(arguments->input);
        Draft draft(before, builtInCatalog());
        const Growth growth =
            resultOfLongJob([&](const Context& context) { return growTo(draft, arguments->servers, context); });
        if (!arguments->output.empty()) {
            saveDesign(arguments->output, draft.design());
        }
        const BuildPhase bought = phaseBetween(before, draft.design());
        printNotes(growth.notes);
        if (arguments->json) {
            Json json = growJson(growth);
            json["phase"] = phaseJson(bought);
            printJson(json);
            return;
        }
        fmt::print("{}\nThe network's new parts cost {}.\n{}", growth.summary(),
                   formatMoney(bought.networkCost, pricesOf(before).currency), growth.moved.empty() ? "" : "\n");
        printTable(growth.moved.empty() ? TextTable() : growth.table());
    });
}

} // namespace railyard::cli
