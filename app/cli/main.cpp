// railyard-cli: everything that the window can compute, without a display. docs/command-line.md is its contract.
#include "app/cli/commands.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <csignal>
#include <functional>

namespace railyard::cli {
namespace {

struct Command {
    const char* name;
    const char* summary;
    std::function<void(CLI::App&)> define;
};

std::vector<Command> commandsThatSet(ExitStatus& status) {
    const auto withStatus = [&](auto define) {
        return [define, &status](CLI::App& command) { define(command, status); };
    };
    return {
        {"new", "Generate a design", defineNew},
        {"sample", "Write one of the sample designs", defineSample},
        {"grow", "Grow a design to more servers, and list the links that must move", defineGrow},
        {"edit", "Duplicate, swap, wire, rename, group or delete devices", defineEdit},
        {"check", "Report counts, oversubscription, bisection and problems", withStatus(defineCheck)},
        {"fix", "Apply the fix that a rule offers", defineFix},
        {"waive", "Accept a rule's findings, for a reason that the design keeps", defineWaive},
        {"path", "Show the paths, hops and max-flow between two GPUs", definePath},
        {"failures", "Rank each kind of single failure by its damage", defineFailures},
        {"plan", "Place it in racks, and count cables, modules, cost and power", definePlan},
        {"simulate", "Run a workload on a design", defineSimulate},
        {"scenarios", "List the scenarios that are saved with a design", defineScenarios},
        {"schedule", "Run days of gang jobs on a design", defineSchedule},
        {"tenants", "List or change a design's tenants, and report what they share", defineTenants},
        {"calibrate", "Fit the predictions to your own nccl-tests log or step time, and keep that in the design",
         defineCalibrate},
        {"compare", "Set designs side by side, under the same workload", defineCompare},
        {"explore", "Search for the best fabrics for a number of GPUs and a workload", defineExplore},
        {"forecast", "Plan what to buy as demand grows, and see what runs out when", defineForecast},
        {"propose", "State a customer's requirements, and judge the design by them", definePropose},
        {"import", "Make a design from a dump, a cable list or an emulator's topology", defineImport},
        {"export", "Write a report, a diagram, a clip, a table or a file for another tool", defineExport},
        {"diff", "List the links that are missing, extra, moved or slow", withStatus(defineDiff)},
        {"addresses", "Choose the pools of addresses, and store the plan so that edits renumber nothing",
         defineAddresses},
        {"observe", "Join a real cluster's counters to its design, and name the bad cables", withStatus(defineObserve)},
        {"part", "Make a server's part from its real layout", definePart},
        {"catalog", "List the parts and language models", defineCatalog},
        {"steps", "Tell a collective, or one inference request, step by step", defineSteps},
        {"lessons", "List the lessons, or play and check one", defineLessons},
        {"glossary", "Explain a term, or all of them", defineGlossary},
        {"mark", "Check the students' hand-ins again, and give a table of scores", defineMark},
    };
}

ExitStatus run(int argc, char** argv) {
    rememberFilesRead();
    ExitStatus status = Done;
    CLI::App app("Designs, checks and simulates GPU-cluster networks.", "railyard-cli");
    app.set_version_flag("--version", "railyard-cli " RAILYARD_VERSION);
    app.require_subcommand(1);
    const std::vector<std::string_view> words(argv, argv + argc);
    std::vector<std::string> names;
    for (const Command& command : commandsThatSet(status)) {
        CLI::App& added = *app.add_subcommand(names.emplace_back(command.name), command.summary);
        // Defining every command's options would take longer than many jobs do.
        if (std::ranges::count(words, command.name) > 0) {
            command.define(added);
        }
    }
    if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0) {
        failUnknown("command", argv[1], names);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        status = app.exit(error) == 0 ? Done : Refused;
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        fail("standard output cannot be written");
    }
    return status;
}

} // namespace
} // namespace railyard::cli

int main(int argc, char** argv) {
#ifdef SIGXFSZ
    // A limit on file size then fails the write, which is reported, rather than ending the program.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    try {
        return railyard::cli::run(argc, argv);
    } catch (const std::bad_alloc&) {
        std::fputs("railyard-cli: there is not enough memory for this job\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "railyard-cli: %s\n", error.what());
    }
    return railyard::cli::Refused;
}
