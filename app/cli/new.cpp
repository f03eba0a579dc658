// railyard-cli new: generates a design.
#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "core/generate/topologies.h"

#include <CLI/App.hpp>

namespace railyard::cli {

void addNewCommand(CLI::App& app) {
    struct Arguments {
        std::string topology;
        FabricRequest request;
        std::string ratio = "1";
        std::string speed = "400";
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    FabricRequest& request = arguments->request;
    CLI::App& command = *app.add_subcommand("new", "Generate a design");
    command.add_option("topology", arguments->topology, "rail-optimized")->required();
    command.add_option("--servers", request.servers, "How many GPU servers");
    command.add_option("--server", request.server, "Their type; by default one GPU with one NIC")->type_name("ID");
    command.add_option("--switch", request.switchType, "The switches' type; by default a plain one")->type_name("ID");
    command.add_option("--servers-per-leaf", request.serversPerLeaf,
                       "The size of a unit; by default as many as the ports allow");
    command.add_option("--oversubscription", arguments->ratio, "Down:up at the leaves, such as 3 or 3:1")
        ->capture_default_str();
    command.add_option("--spines", request.leastSpines, "At least this many spines in a two-tier fabric");
    command.add_option("--radix", request.radix, "The ports of a plain switch")->capture_default_str();
    command.add_option("--gbps", arguments->speed, "The speed of plain NICs and switches")->capture_default_str();
    command.add_flag("--gateway", request.gateway, "Add an inference gateway, on a front-end network");
    command.add_option("-o,--output", arguments->output, "The design to write")->required()->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const Topology& chosen = topology(arguments->topology);
        arguments->request.oversubscription = parseRatio(arguments->ratio);
        arguments->request.speed = parseBandwidth(arguments->speed);
        saveAndReport(chosen.build(arguments->request, builtInCatalog()), arguments->output, arguments->json);
    });
}

} // namespace railyard::cli
