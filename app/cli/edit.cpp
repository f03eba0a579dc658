// railyard-cli edit: the window's edits to many devices at once.
#include "app/cli/common/catalog_input.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/output.h"
#include "core/base/idle_options.h"
#include "core/fabric/naming.h"
#include "core/growth/named_ends.h"
#include "core/model/copying.h"
#include "core/model/device_edits.h"
#include "core/wiring/port_wiring.h"
#include "core/wiring/wiring_patterns.h"

#include <CLI/CLI.hpp>

namespace railyard::cli {
namespace {

struct EditArguments {
    std::string input;
    std::vector<std::string> devices;
    CatalogInput catalog;
    std::string type;
    std::string gpuDirect;
    std::string tier;
    std::vector<std::string> wireTo;
    std::string pattern = "full-mesh";
    int links = 1;
    std::string network;
    std::string speed;
    bool unplugs = false;
    bool duplicates = false;
    NamePattern names;
    std::string group;
    bool deletes = false;
    std::string output;
    bool json = false;
};

void swapTypes(Draft& draft, const std::vector<DeviceId>& devices, const Catalog& catalog, const std::string& type,
               std::vector<std::string>& notes) {
    std::vector<std::string> leavers;
    for (const DeviceId id : devices) {
        const int domain = draft.design().device(id).domain;
        swapPart(draft, id, catalog.part(type, draft.design().partOf(id).kind));
        if (draft.design().device(id).domain != domain) {
            leavers.push_back(draft.design().device(id).name);
        }
    }
    if (!leavers.empty()) {
        notes.push_back("the new type takes " + listed(leavers) + " out of the NVLink domain");
    }
}

void switchGpuDirect(Draft& draft, const std::vector<DeviceId>& devices, bool enabled,
                     std::vector<std::string>& notes) {
    std::vector<std::string> others;
    for (const DeviceId id : devices) {
        setGpuDirect(draft, id, enabled);
        if (draft.design().partOf(id).kind != PartKind::Server) {
            others.push_back(draft.design().device(id).name);
        }
    }
    if (!others.empty()) {
        notes.push_back("--gpudirect is a setting of servers, and has no effect on " + listed(others));
    }
}

bool namesPorts(const std::vector<Endpoint>& ends) {
    return std::ranges::any_of(ends, [](const Endpoint& end) { return !end.port.empty(); });
}

std::vector<DeviceId> devicesOf(const std::vector<Endpoint>& ends) {
    std::vector<DeviceId> devices;
    std::set<DeviceId> seen;
    for (const Endpoint& end : ends) {
        if (seen.insert(end.device).second) {
            devices.push_back(end.device);
        }
    }
    return devices;
}

void changeLinks(Draft& draft, const EditArguments& arguments, const std::vector<Endpoint>& from,
                 const std::vector<Endpoint>& to) {
    const auto network =
        arguments.network.empty() ? std::nullopt : std::optional(networkRoles.parse(arguments.network));
    const auto speed = arguments.speed.empty() ? std::nullopt : std::optional(parseBandwidth(arguments.speed));
    if (arguments.unplugs) {
        unplug(draft, from, network);
    }
    if (to.empty()) {
        return;
    }
    if (namesPorts(from) || namesPorts(to)) {
        plugInOrder(draft, from, to, speed, network);
    } else {
        wireByPattern(
            draft, {devicesOf(from), devicesOf(to), wiringPatterns.parse(arguments.pattern), arguments.links, network});
    }
}

void edit(const EditArguments& arguments, const CLI::App& command) {
    const Catalog catalog = arguments.catalog.load();
    const Fabric fabric = compileFabric(openDesign(arguments.input, &catalog));
    std::vector<Endpoint> from = endsNamed(fabric, arguments.devices);
    const std::vector<Endpoint> to = endsNamed(fabric, arguments.wireTo);
    std::vector<DeviceId> devices = devicesOf(from);
    for (const char* option : {"--duplicate", "--type", "--gpudirect", "--tier", "--rename", "--group", "--delete"}) {
        if (namesPorts(from) && command.count(option) > 0) {
            fail("{} applies to whole devices; a port is named only for --wire-to and --unplug", option);
        }
    }
    std::set<std::string> given;
    for (const std::string option : {"pattern", "links", "network", "speed"}) {
        if (command.count("--" + option) > 0) {
            given.insert(option);
        }
    }
    const bool byPort = namesPorts(from) || namesPorts(to);
    Draft draft(*fabric.design, catalog);
    std::vector<std::string> notes =
        IdleOptions(given)
            .when(byPort, {"pattern", "links"}, "named ports are wired in pairs")
            .when(!byPort, {"speed"}, "no port is named")
            .when(to.empty() && !arguments.unplugs, {"network"}, "nothing is wired or unplugged")
            .notes();
    if (arguments.duplicates) {
        const Pasted pasted = duplicate(draft, clip(draft.design(), {devices.begin(), devices.end()}));
        for (DeviceId& id : devices) {
            id = pasted.copies.at(id);
            placeDevice(draft, id, std::nullopt);
        }
        for (Endpoint& end : from) {
            end.device = pasted.copies.at(end.device);
        }
        if (!pasted.shortfall.empty()) {
            notes.push_back(pasted.shortfall);
        }
    }
    if (!arguments.type.empty()) {
        swapTypes(draft, devices, catalog, arguments.type, notes);
    }
    if (!arguments.gpuDirect.empty()) {
        switchGpuDirect(draft, devices, onOrOff.parse(arguments.gpuDirect), notes);
    }
    if (!arguments.tier.empty()) {
        setTier(draft, devices, statedTiers.parse(arguments.tier));
    }
    changeLinks(draft, arguments, from, to);
    if (!arguments.names.text.empty()) {
        renameDevices(draft, devices, namesByPattern(compileFabric(draft.design()), devices, arguments.names));
    }
    const std::set<DeviceId> members(devices.begin(), devices.end());
    if (!arguments.group.empty()) {
        draft.add(Note{.kind = NoteKind::Group, .text = arguments.group, .devices = {members.begin(), members.end()}});
    }
    if (arguments.deletes) {
        std::ranges::for_each(members, [&](DeviceId id) { draft.remove(id); });
    }
    if (draft.finish().empty()) {
        notes.emplace_back("nothing has changed");
    }
    saveAndReport(draft.design(), arguments.output, arguments.json, notes);
}

} // namespace

void defineEdit(CLI::App& command) {
    const auto kept = std::make_shared<EditArguments>();
    EditArguments& arguments = *kept;
    addFile(command, "design", arguments.input);
    command
        .add_option(
            "devices", arguments.devices,
            "Names, patterns such as 'leaf*', ranges such as gpu01..gpu08, unit:N or pod:N. To wire or unplug ports, "
            "add :PORT or :FIRST..LAST")
        ->required()
        ->delimiter(',');
    command.add_flag("--duplicate", arguments.duplicates,
                     "Copy them, wired to the same switches; the other options then apply to the copies");
    command.add_option("--type", arguments.type, "Another model, keeping the links")->type_name("ID");
    command.add_option("--gpudirect", arguments.gpuDirect, "GPUDirect RDMA on these servers")->type_name("on|off");
    command.add_option("--tier", arguments.tier, "The tier of these switches, where the wiring is misread")
        ->type_name("leaf|spine|auto");
    CLI::Option* wiring =
        command.add_option("--wire-to", arguments.wireTo, "The devices to wire them to, or DEVICE:PORT")
            ->delimiter(',')
            ->allow_extra_args(false);
    command.add_option("--pattern", arguments.pattern, "The wiring pattern: full-mesh, by-rail or round-robin")
        ->capture_default_str()
        ->needs(wiring);
    command
        .add_option("--links", arguments.links,
                    "The links for each pair of a full mesh, or from each device in a round-robin")
        ->needs(wiring);
    command.add_option("--network", arguments.network, "The network to wire or unplug; storage is the front end")
        ->type_name("gpu|storage|management");
    command.add_option("--speed", arguments.speed, "The speed of links on named ports; by default the most they allow")
        ->needs(wiring);
    command.add_flag("--unplug", arguments.unplugs, "Take out the links of these ports or devices, before any wiring");
    CLI::Option* naming =
        command
            .add_option("--rename", arguments.names.text,
                        "A pattern for new names, with {n}, {n:3}, {name}, {pod}, {unit}, {i} and {rail}")
            ->type_name("PATTERN");
    command.add_option("--first", arguments.names.first, "The number that {n} counts from")->needs(naming);
    command.add_option("--group", arguments.group, "Make them a group with this label")->type_name("TEXT");
    command.add_flag("--delete", arguments.deletes, "Take them out, with their links");
    arguments.catalog.addTo(command);
    addFile(command, "-o,--output", arguments.output, "The design to write; it may be the one that is read");
    command.add_flag("--json", arguments.json, "Print JSON");
    command.callback([kept, &command] { edit(*kept, command); });
}

} // namespace railyard::cli
