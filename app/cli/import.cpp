// railyard-cli import: makes a design from another tool's file.
#include "core/io/import/import.h"

#include "app/cli/commands.h"
#include "app/cli/common/catalog_input.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"

#include <CLI/App.hpp>
#include <fmt/ranges.h>

namespace railyard::cli {
namespace {

constexpr std::array overruling = {
    std::pair(GuessTopic::Type,
              "Say what devices are: switch, server, cpu-server or a catalogue id, as in 'ufm*=cpu-server'"),
    std::pair(GuessTopic::Network, "Say which network the links of devices are on: gpu, storage or management"),
    std::pair(GuessTopic::Protocol, "Say what switches of no type speak: ib, ethernet or slingshot"),
    std::pair(GuessTopic::Tier, "Say which tier switches are in: leaf, or spine for any above that"),
    std::pair(GuessTopic::Domains, "Say how servers share NVLink: none, by-rack or in-order"),
    std::pair(GuessTopic::Racks, "Say where the racks of devices come from: automatic, from-names or from-file")};

} // namespace

void defineImport(CLI::App& command) {
    struct Arguments {
        std::string input;
        ImportOptions options;
        CatalogInput catalog;
        std::string speed;
        std::vector<std::string> columns;
        std::map<GuessTopic, std::vector<std::string>> overrules;
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    addFile(command, "file", arguments->input, "The file to read");
    command.add_option(
        "--format", arguments->options.format,
        fmt::format("The format: {}; by default told from the content", fmt::join(importFormats(), ", ")));
    command.add_option("--sheet", arguments->options.sheet,
                       "The sheet of a workbook, by name or number; by default the first that lists cables");
    command
        .add_option("--device", arguments->options.device,
                    "The device that printed an LLDP table, where no prompt names it")
        ->type_name("NAME");
    command.add_option("--server", arguments->options.server, "The type of GPU servers that the file gives none")
        ->type_name("ID");
    command.add_option("--gbps", arguments->speed, "The speed of links that the file gives none");
    command
        .add_option("--column", arguments->columns,
                    "Where a cable list has one of Railyard's columns, by header or number: A-Node=Host, Z-Port=7")
        ->type_name("NAME=WHERE")
        ->allow_extra_args(false);
    for (const auto& [topic, help] : overruling) {
        command.add_option("--" + guessTopics.of(topic), arguments->overrules[topic], help)
            ->type_name(needsNames(topic) ? "NAMES=VALUE" : "[NAMES=]VALUE")
            ->allow_extra_args(false);
    }
    addFile(command, "-o,--output", arguments->output, "The design to write");
    arguments->catalog.addTo(command);
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        if (!arguments->speed.empty()) {
            arguments->options.speed = parseBandwidth(arguments->speed);
        }
        for (const std::string& text : arguments->columns) {
            arguments->options.columns.insert(splitAtEquals(text, "NAME=WHERE"));
        }
        for (const auto& [topic, texts] : arguments->overrules) {
            for (const std::string& text : texts) {
                arguments->options.overrules.push_back(parseOverrule(topic, text));
            }
        }
        const Imported imported = resultOfLongJob([&](const Context& context) {
            return importFile(arguments->input, arguments->options, arguments->catalog.load(), context);
        });
        saveAndReport(imported.design, arguments->output, arguments->json, imported.allNotes(), imported.guesses);
    });
}

} // namespace railyard::cli
