// railyard-cli catalog: lists the ids of parts and language models.
#include "core/catalog/catalog.h"

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "core/catalog/part_json.h"

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void addCatalogCommand(CLI::App& app) {
    const auto asJson = std::make_shared<bool>();
    CLI::App& command = *app.add_subcommand("catalog", "List the parts and language models");
    command.add_flag("--json", *asJson, "Print JSON, with each part's figures and their sources");
    command.callback([asJson] {
        const Catalog& catalog = builtInCatalog();
        Json json;
        Table table = {{"id", "kind", "name", "summary"}};
        for (const Part& part : catalog.parts) {
            json["parts"].push_back(partToJson(part));
            table.push_back({part.id, partKinds.of(part.kind), part.name, summaryOf(part, catalog)});
        }
        for (const LanguageModel& model : catalog.models) {
            json["models"].push_back(
                {{"id", model.id}, {"name", model.name}, {"parameters", jsonNumber(model.parameters())}});
            table.push_back(
                {model.id, "model", model.name, formatNumber(model.parameters() / 1e9, 1) + " billion parameters"});
        }
        if (*asJson) {
            printJson(json);
        } else {
            printTable(table);
        }
    });
}

} // namespace railyard::cli
