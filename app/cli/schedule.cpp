// railyard-cli schedule and tenants: a cluster that many jobs and teams share.
#include "app/cli/commands.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/option_arguments.h"
#include "app/cli/common/output.h"
#include "core/analysis/isolation.h"
#include "core/io/design_file.h"
#include "core/network/communicator.h"
#include "core/results/cluster_json.h"
#include "core/scenarios/scenarios.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

struct TenantArguments {
    std::string path;
    std::vector<std::string> owned;
    std::vector<std::string> quotas;
    std::vector<std::string> colours;
    std::vector<std::string> removed;
    std::string output;
    bool json = false;
};

Design withTenantsChanged(const TenantArguments& arguments) {
    Draft draft(openDesign(arguments.path), builtInCatalog());
    const Fabric fabric = compileFabric(draft.design());
    for (const std::string& name : arguments.removed) {
        removeTenant(draft, name);
    }
    for (const std::string& text : arguments.owned) {
        const auto [name, names] = splitAtEquals(text, "TENANT=DEVICES");
        std::vector<DeviceId> servers = serversNamed(fabric, option::list("").parse(names));
        std::erase_if(servers, [&](DeviceId id) { return fabric.nodes[fabric.indexOf(id)].gpus() == 0; });
        giveServers(draft, name, servers);
    }
    for (const std::string& text : arguments.quotas) {
        const auto [name, quota] = splitAtEquals(text, "TENANT=SERVERS[+BORROW]");
        setQuota(draft, name, quota);
    }
    for (const std::string& text : arguments.colours) {
        const std::pair<std::string, std::string> given = splitAtEquals(text, "TENANT=1..8");
        changeTenant(draft, given.first, [&](Tenant& own) { own.colour = parseCount(given.second) - 1; });
    }
    return draft.design();
}

} // namespace

void defineSchedule(CLI::App& command) {
    struct Arguments {
        DesignInput design;
        std::string jobs;
        OptionArguments options;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    arguments->design.addTo(command);
    command.add_option("jobs", arguments->jobs, "The file of jobs, as for --job-file; without one they are drawn")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->options.addTo(command, {{"Scheduling", workloadKind("schedule").options}}, "");
    command.callback([arguments] {
        const Fabric fabric = arguments->design.compile();
        Scenario scenario{"", "schedule", arguments->options.texts()};
        if (!arguments->jobs.empty() && !scenario.options.emplace("job-file", arguments->jobs).second) {
            fail("give the file of jobs once");
        }
        const Report report = resultOfLongJob([&](const Context& context) {
            return runScenario({fabric, scenario, false, context});
        });
        printNotes(report.notes);
        arguments->json ? printJson(simulateJson(scenario, report)) : printReport(report);
    });
}

void defineTenants(CLI::App& command) {
    const auto arguments = std::make_shared<TenantArguments>();
    addFile(command, "design", arguments->path);
    const auto addList = [&](const char* name, std::vector<std::string>& given, const char* type, const char* help) {
        command.add_option(name, given, help)
            ->type_name(type)
            ->expected(1)
            ->allow_extra_args(false)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    };
    addList("--own", arguments->owned, "TENANT=DEVICES",
            "Give a tenant servers of its own; with no tenant, they join the shared pool");
    addList("--quota", arguments->quotas, "TENANT=SERVERS[+BORROW]",
            "Give a tenant a quota of the shared pool instead");
    addList("--colour", arguments->colours, "TENANT=1..8", "Choose a tenant's colour");
    addList("--remove", arguments->removed, "TENANT", "Take a tenant out");
    command.add_option("-o,--output", arguments->output, "Save the design; without this, changes are only tried")
        ->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const Fabric fabric = compileFabric(withTenantsChanged(*arguments));
        const std::vector<SharedFabric> pairs =
            resultOfLongJob([&](const Context& context) { return isolationOf(fabric, true, context); });
        if (!arguments->output.empty()) {
            saveDesign(arguments->output, *fabric.design);
        }
        if (arguments->json) {
            printJson(tenantsJson(fabric, pairs));
        } else if (fabric.design->settings.tenants.empty()) {
            fmt::print("This design has no tenants.\n");
        } else {
            printTable(tabulateTenants(*fabric.design));
            fmt::print("\n");
            printTable(pairs.empty() ? TextTable() : tabulateIsolation(fabric, pairs));
        }
    });
}

} // namespace railyard::cli
