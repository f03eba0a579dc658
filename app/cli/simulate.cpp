// railyard-cli simulate: the options that workloads share, and which of them runs.
#include "app/cli/workloads.h"
#include "core/base/error.h"
#include "core/workloads/collectives/schedule.h"
#include "ui/diagram/diagram.h"

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace railyard::cli {
namespace {

const std::string betweenGpus = "Collectives and traffic";

void addSwitch(CLI::App& command, const char* name, bool& field, const char* help) {
    command
        .add_option_function<std::string>(
            name, [&field](const std::string& text) { field = onOrOff.parse(text); }, help)
        ->type_name("on|off");
}

void addConditions(CLI::App& command, Simulation& simulation) {
    RunOptions& run = simulation.run;
    command.add_option_function<std::string>(
        "--routing", [&run](const std::string& text) { run.routing = routings.parse(text); },
        "adaptive, the default, or ecmp");
    command.add_flag("--ideal", run.ideal, "Nominal rates, with no latency, headers, PCIe or software limits");
    command.add_option("--seed", run.seed, "For everything random")->capture_default_str();
    command.add_flag("--json", simulation.json, "Print JSON");
    command.option_defaults()->group(betweenGpus);
    command.add_option("--bytes", simulation.sizes, "Sizes, or a range that doubles such as 1K..8G; by default 1GiB")
        ->type_name("SIZE[,SIZE...]")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--queue-pairs", run.queuePairs, "Of a connection, each hashed onto a path by ECMP")
        ->capture_default_str();
    addSwitch(command, "--detours", run.detours, "On a dragonfly, whether adaptive routing may go by other groups");
    addSwitch(command, "--gpudirect", run.gpuDirect, "GPUDirect RDMA, or staging through host memory");
    addSwitch(command, "--pxn", run.pxn, "Whether a GPU may send by another's NIC");
    command.add_option("--transport", run.transport,
                       "ib, roce, tcp, efa, tcpx, tcpxo, slingshot or ici; by default that of the NICs");
    command.add_option("--mtu", run.mtu, "In bytes; by default the least in the design");
    command.add_option("--faults-at", run.faultsAt, "Failed and slow parts become so at this share of a healthy run");
}

} // namespace

void reportLoads(const Fabric& fabric, const std::vector<BusyLink>& links, const std::vector<double>& tiers,
                 Json* json) {
    if (json != nullptr) {
        (*json)["tier_load"] = tiers;
        Json& list = (*json)["busiest_links"] = Json::array();
        for (const BusyLink& link : links) {
            list.push_back(
                {{"from", fabric.portOf(link.arc)}, {"to", fabric.portOf(reversed(link.arc))}, {"load", link.load}});
        }
        return;
    }
    if (links.empty()) {
        return;
    }
    Table table;
    for (int tier = 0; tier < std::ssize(tiers); ++tier) {
        table.push_back({"of " + linkTierName(fabric.gpuNetwork(), tier), formatPercent(tiers[tier])});
    }
    for (const BusyLink& link : std::span(links).first(std::min<std::size_t>(3, links.size()))) {
        table.push_back(
            {fabric.portOf(link.arc) + " → " + fabric.portOf(reversed(link.arc)), formatPercent(link.load)});
    }
    fmt::print("\nThe busiest links\n");
    printTable(table, "  ");
}

void addSimulateCommand(CLI::App& app) {
    const auto simulation = std::make_shared<Simulation>();
    CLI::App& command = *app.add_subcommand("simulate", "Run a workload on a design");
    simulation->design.addTo(command);
    std::vector<std::string> names(collectives.names.begin(), collectives.names.end());
    names.insert(names.end(), {"traffic", "inference"});
    command.add_option("workload", simulation->workload, "One of " + listed(names, names.size()))->required();
    addConditions(command, *simulation);
    std::map<std::string, Workload> byGroup;
    for (const auto& [group, add] : {std::pair("Collectives", &addCollectiveOptions),
                                     {"Traffic", &addTrafficOptions},
                                     {"Inference", &addInferenceOptions}}) {
        command.option_defaults()->group(group);
        byGroup[group] = add(command);
    }
    command.callback([simulation, names, byGroup, &command] {
        const std::string& workload = simulation->workload;
        if (std::ranges::count(names, workload) == 0) {
            failUnknown("workload", workload, names);
        }
        const std::string own =
            workload == "inference" ? "Inference" : (workload == "traffic" ? "Traffic" : "Collectives");
        for (const CLI::Option* option : command.get_options()) {
            const std::string& group = option->get_group();
            if (option->count() > 0 &&
                (byGroup.contains(group) ? group != own : group == betweenGpus && own == "Inference")) {
                fail("{} does not apply to {}", option->get_name(), workload);
            }
        }
        byGroup.at(own)(*simulation);
    });
}

} // namespace railyard::cli
