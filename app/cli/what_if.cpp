// railyard-cli path and failures: the two analyses that are run on request.
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "core/analysis/failures.h"
#include "core/analysis/paths.h"

#include <CLI/App.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void definePath(CLI::App& command) {
    struct Arguments {
        DesignInput design;
        std::string from;
        std::string to;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    arguments->design.addTo(command);
    command.add_option("from", arguments->from, "A GPU's rank, or SERVER[:GPU]")->required();
    command.add_option("to", arguments->to, "The GPU at the other end")->required();
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const Fabric fabric = arguments->design.compile();
        const Gpu from = findGpu(fabric, arguments->from);
        const Paths paths = findPaths(fabric, from, findGpu(fabric, arguments->to));
        if (arguments->json) {
            printJson(pathJson(fabric, paths));
            return;
        }
        TextTable table;
        for (const auto& [name, value] : describePaths(fabric, from, paths)) {
            table.push_back({name, value});
        }
        printTable(table);
    });
}

void defineFailures(CLI::App& command) {
    struct Arguments {
        DesignInput design;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    arguments->design.addTo(command);
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const Fabric fabric = arguments->design.compile();
        std::vector<std::vector<Failure>> all;
        for (const Network& network : fabric.networks) {
            const std::vector<Failure>& failures = all.emplace_back(
                resultOfLongJob([&](const Context& context) { return rankFailures(fabric, network, context); }));
            if (!arguments->json) {
                fmt::print("{}The {} network\n", network.role == NetworkRole::Gpu ? "" : "\n", roleTitle(network.role));
                printTable(tabulateFailures(failures), "  ");
                if (const std::string caveat = describeUntried(failures); !caveat.empty()) {
                    printNotes({caveat});
                }
            }
        }
        if (arguments->json) {
            printJson(failuresJson(fabric, all));
        }
    });
}

} // namespace railyard::cli
