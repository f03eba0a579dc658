// railyard-cli diff: how the wiring that was built differs from the plan.
#include "app/cli/commands.h"
#include "app/cli/common/catalog_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "core/analysis/wiring_diff.h"
#include "core/io/import/import.h"

#include <CLI/App.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void defineDiff(CLI::App& command, ExitStatus& status) {
    struct Arguments {
        std::string planned;
        std::string built;
        CatalogInput catalog;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    addFile(command, "planned", arguments->planned, "A design, or any file that import reads");
    addFile(command, "built", arguments->built, "The wiring as it was built, in any of the same formats");
    arguments->catalog.addTo(command);
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments, &status] {
        const Catalog catalog = arguments->catalog.load();
        const auto open = [&](const std::string& path) {
            return resultOfLongJob([&](const Context& context) { return loadOrImport(path, &catalog, context); });
        };
        const Imported planned = open(arguments->planned);
        const Imported built = open(arguments->built);
        WiringDiff diff = resultOfLongJob([&](const Context& context) {
            return diffWiring(compileFabric(planned.design), compileFabric(built.design), context);
        });
        for (const Imported* side : {&planned, &built}) {
            std::ranges::copy(side->allNotes(), std::back_inserter(diff.notes));
        }
        printNotes(diff.notes);
        if (arguments->json) {
            printJson(diffJson(diff));
        } else {
            fmt::print("{}\n{}", diff.summary(), diff.differences.empty() ? "" : "\n");
            printTable(diff.differences.empty() ? TextTable() : diff.table());
        }
        status = diff.differences.empty() ? Done : DesignHasErrors;
    });
}

} // namespace railyard::cli
