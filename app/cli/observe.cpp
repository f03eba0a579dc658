// railyard-cli observe and part: a real cluster's counters, and a real server's inside.
#include "app/cli/commands.h"
#include "app/cli/common/catalog_input.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/fonts.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/option_arguments.h"
#include "app/cli/common/output.h"
#include "core/io/files.h"
#include "core/io/parts_file.h"
#include "core/io/servers/server_layout.h"
#include "core/scenarios/scenarios.h"
#include "ui/report/run_report.h"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void defineObserve(CLI::App& command, ExitStatus& status) {
    struct Arguments {
        DesignInput design;
        std::vector<std::string> snapshots;
        OptionArguments options;
        std::string report;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    arguments->design.addTo(command);
    command.add_option("snapshots", arguments->snapshots, "Files of counters, the earliest first")->type_name("FILE");
    command.add_option("--report", arguments->report, "Also write a health report, as HTML or as PDF by its ending")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->options.addTo(command, {{"Watching", workloadKind("observe").options}}, "");
    command.callback([arguments, &status] {
        const Fabric fabric = arguments->design.compile();
        Scenario scenario{"", "observe", arguments->options.texts()};
        if (!arguments->snapshots.empty() &&
            !scenario.options.emplace("counters", fmt::format("{}", fmt::join(arguments->snapshots, "\n"))).second) {
            fail("give the snapshots once");
        }
        const Report report = resultOfLongJob([&](const Context& context) {
            return runScenario({fabric, scenario, false, context, nullptr, true});
        });
        if (!arguments->report.empty()) {
            const std::shared_ptr<void> fonts = loadFonts();
            saveRunReport(arguments->report, report, std::filesystem::path(arguments->design.path).stem().string());
        }
        printNotes(report.notes);
        arguments->json ? printJson(simulateJson(scenario, report)) : printReport(report);
        status = report.raisesAlarm ? DesignHasErrors : Done;
    });
}

void definePart(CLI::App& command) {
    struct Arguments {
        std::string path;
        std::string like;
        std::string id;
        std::vector<std::string> gpuNics;
        CatalogInput catalog;
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    addFile(command, "layout", arguments->path, "NCCL's topology XML, or the output of nvidia-smi topo -m");
    command.add_option("--like", arguments->like, "The server that gives the figures which the file lacks")
        ->type_name("SERVER")
        ->required();
    command.add_option("--id", arguments->id, "The id of the new part")->type_name("ID")->required();
    command
        .add_option("--gpu-nics", arguments->gpuNics,
                    "The ports of the GPU network, in the order of their rails; by default those nearest to the GPUs")
        ->type_name("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    arguments->catalog.addTo(command);
    command
        .add_option("-o,--output", arguments->output,
                    "The parts file to write; one that is there keeps its other parts")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const Catalog catalog = arguments->catalog.load();
        ServerLayout layout =
            within(arguments->path, [&] { return readServerLayout(decodeText(readFile(arguments->path))); });
        const Part part = partOfLayout(layout, catalog.part(arguments->like, PartKind::Server), arguments->id, catalog,
                                       arguments->gpuNics);
        checkOwnParts({part}, catalog);
        if (!arguments->output.empty()) {
            addToParts(arguments->output, part, catalog);
        }
        printNotes(layout.notes);
        const ServerSpec& spec = part.server();
        TextTable table = {{"Port", "Device", "NIC", "Network", "GPU"}};
        Json ports = Json::array();
        for (int slot = 0; slot < std::ssize(layout.ports); ++slot) {
            const NicSlot& own = spec.slots[slot];
            const bool isRail = slot < spec.gpuSlots();
            table.push_back({own.port, own.device, own.nic, roleTitle(own.network),
                             isRail ? std::to_string(spec.gpuNear(slot)) : ""});
            ports.push_back({{"port", own.port},
                             {"device", own.device},
                             {"nic", own.nic},
                             {"network", networkRoles.of(own.network)},
                             {"gpu", isRail ? Json(spec.gpuNear(slot)) : Json()}});
        }
        arguments->json ? printJson({{"id", part.id},
                                     {"gpus", spec.gpus()},
                                     {"nic_ports", layout.ports.size()},
                                     {"ports", ports},
                                     {"notes", layout.notes}})
                        : printTable(table);
    });
}

} // namespace railyard::cli
