// railyard-cli catalog: lists the ids of parts and language models.
#include "core/catalog/catalog.h"

#include "app/cli/commands.h"
#include "app/cli/common/catalog_input.h"
#include "app/cli/common/output.h"

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void defineCatalog(CLI::App& command) {
    struct Arguments {
        CatalogInput catalog;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    arguments->catalog.addTo(command);
    command.add_flag("--json", arguments->json, "Print JSON, with each part's figures and their sources");
    command.callback([arguments] {
        const Catalog catalog = arguments->catalog.load();
        TextTable table = {{"id", "kind", "name", "summary"}};
        for (const Part& part : catalog.parts) {
            table.push_back({part.id, partKinds.of(part.kind), part.name, summaryOf(part, catalog)});
        }
        for (const LanguageModel& model : builtInModels()) {
            table.push_back(
                {model.id, "model", model.name, formatNumber(model.parameters() / 1e9, 1) + " billion parameters"});
        }
        if (arguments->json) {
            printJson(catalogJson(catalog));
        } else {
            printTable(table);
        }
    });
}

} // namespace railyard::cli
