// railyard-cli new and sample: generate a design.
#include "app/cli/catalog_input.h"
#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/generate/samples.h"
#include "core/generate/topologies.h"

#include <CLI/App.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace railyard::cli {
namespace {

struct Arguments {
    std::string topology;
    FabricRequest request;
    CatalogInput catalog;
    std::string output;
    bool json = false;
    std::vector<std::pair<Option, const CLI::Option*>> particular; ///< Options that only some topologies take.
};

/// An option whose text `parse` turns into a field.
template <class Field, class Parse>
CLI::Option* addParsed(CLI::App& command, const char* name, Field& field, Parse parse, const char* help) {
    return command.add_option_function<std::string>(
        name, [&field, parse](const std::string& text) { field = parse(text); }, help);
}

void addShapeOptions(CLI::App& command, Arguments& arguments) {
    FabricRequest& request = arguments.request;
    const auto add = [&](Option option, const char* name, auto& field, const char* help) {
        arguments.particular.emplace_back(option, command.add_option(name, field, help));
    };
    const auto mark = [&](Option option, const CLI::Option* added) {
        arguments.particular.emplace_back(option, added);
    };
    add(Option::Switch, "--switch", request.switchType, "The switches' type; by default a plain one");
    add(Option::Radix, "--radix", request.radix, "The ports of a plain switch; by default 64");
    mark(Option::Sharp, command.add_flag("--sharp", request.sharp, "Allow reduction in the switches"));

    command.option_defaults()->group("rail-optimized, rail-only and leaf-spine");
    add(Option::Servers, "--servers", request.servers, "How many GPU servers");
    add(Option::ServersPerLeaf, "--servers-per-leaf", request.serversPerLeaf,
        "The size of a unit; by default as many as the ports allow");
    mark(Option::Oversubscription, addParsed(command, "--oversubscription", request.oversubscription, parseRatio,
                                             "Down:up at the leaves, such as 3 or 3:1"));
    add(Option::Planes, "--planes", request.planes, "Split each NIC over this many copies of the fabric");
    add(Option::Tiers, "--tiers", request.tiers, "2 or 3; by default the fewest that will do");
    add(Option::Spines, "--spines", request.leastSpines, "At least this many spines in each plane of two tiers");
    add(Option::SpineSwitch, "--spine-switch", request.spineType,
        "The type of spines and cores; by default as the leaves");
    add(Option::SpineSwitch, "--spine-radix", request.spineRadix, "The ports of plain spines and cores");
    mark(Option::SpineOversubscription, addParsed(command, "--spine-oversubscription", request.spineOversubscription,
                                                  parseRatio, "Down:up at the spines, under a core"));
    add(Option::LeavesPerPod, "--leaves-per-pod", request.leavesPerPod, "By default as many as a spine's ports allow");

    command.option_defaults()->group("dragonfly and dragonfly-plus");
    add(Option::Groups, "--groups", request.groups, "How many groups");
    add(Option::RoutersPerGroup, "--routers-per-group", request.routersPerGroup, "In a dragonfly+, its leaves");
    add(Option::ServersPerRouter, "--servers-per-router", request.serversPerRouter, "Each has all of its NICs there");
    add(Option::SpinesPerGroup, "--spines-per-group", request.spinesPerGroup,
        "Of a dragonfly+; by default as many as leaves");
    add(Option::LinksPerGroupPair, "--links-per-group-pair", request.linksPerGroupPair,
        "By default 1; in a dragonfly+, one a spine");

    command.option_defaults()->group("torus");
    mark(Option::Shape, addParsed(command, "--shape", request.shape, parseShape, "Its sides, such as 16x16 or 4x4x8"));
    mark(Option::Mesh, command.add_flag("--mesh", request.mesh, "Leave out the wrap-around links"));
}

void generate(const Arguments& arguments) {
    const Topology& chosen = topology(arguments.topology);
    for (const auto& [option, given] : arguments.particular) {
        if (given->count() > 0 && !chosen.takes(option)) {
            fail("{} does not apply to {}", given->get_name(), chosen.id);
        }
        const bool needed = option == Option::Servers || option == Option::Shape || option == Option::Groups ||
                            option == Option::RoutersPerGroup || option == Option::ServersPerRouter;
        if (given->count() == 0 && chosen.takes(option) && needed) {
            fail("{} needs {}", chosen.id, given->get_name());
        }
    }
    if (arguments.request.storageServers && arguments.request.storage == StorageNetwork::None) {
        fail("--storage-servers needs --storage separate or shared");
    }
    saveAndReport(chosen.build(arguments.request, arguments.catalog.load()), arguments.output, arguments.json);
}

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

void addNewCommand(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    FabricRequest& request = arguments->request;
    CLI::App& command = *app.add_subcommand("new", "Generate a design");
    command.add_option("topology", arguments->topology, idsOf(topologies()))->required();
    command.add_option("-o,--output", arguments->output, "The design to write")->required()->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->catalog.addTo(command);
    command.add_option("--server", request.server, "The servers' type; by default one GPU with one NIC")
        ->type_name("ID");
    addParsed(command, "--gbps", request.speed, parseBandwidth,
              "The speed of plain NICs and switches; by default the server's, or 400");
    command.add_option("--nvlink-domain", request.nvlinkDomain,
                       "Servers that share NVLink; by default as many as their type allows");
    addParsed(
        command, "--storage", request.storage, [](std::string_view text) { return storageNetworks.parse(text); },
        "none, separate or shared: storage servers, and their network");
    command.add_option("--storage-servers", request.storageServers,
                       "By default enough for 12.5 GB/s to every GPU server");
    command.add_flag("--gateway", request.gateway, "Add an inference gateway, on the front-end network");
    command.add_flag("--outside", request.outside, "Add a link to the outside, on the front-end network");
    command.add_flag("--management", request.management, "Add a management network");
    addShapeOptions(command, *arguments);
    command.callback([arguments] { generate(*arguments); });
}

void addSampleCommand(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("sample", "Write one of the sample designs");
    command.add_option("name", arguments->topology, idsOf(samples()))->required();
    command.add_option("-o,--output", arguments->output, "The design to write")->required()->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback(
        [arguments] { saveAndReport(sample(arguments->topology).build(), arguments->output, arguments->json); });
}

} // namespace railyard::cli
