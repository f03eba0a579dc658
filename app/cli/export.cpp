// railyard-cli export: writes a design in another format.
#include "app/cli/common/design_input.h"
#include "app/cli/common/fonts.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/option_arguments.h"
#include "app/cli/common/output.h"
#include "app/cli/common/scenario_input.h"
#include "core/base/context.h"
#include "core/base/error.h"
#include "core/io/configs/configurations.h"
#include "core/scenarios/scenarios.h"
#include "ui/export/exports.h"
#include "ui/theme/text.h"

#include <QMessageLogContext>

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

constexpr const char* clipGroup = "Clips";
constexpr const char* placeGroup = "NetBox";

struct ExportArguments {
    DesignInput design;
    std::string format;
    std::string part;
    std::string network = "gpu";
    std::string theme = "light";
    std::optional<std::string> title;
    std::optional<std::string> since;
    InventoryPlace place;
    ScenarioArguments scenario;
    std::string size;
    std::string length;
    std::string rival;
    std::vector<std::string> rivalOptions;
    std::optional<std::string> templates;
    std::string output;
    bool json = false;
};

void checkOptionsApply(const CLI::App& command, const ExportFormat& format) {
    using Kind = ExportFormat::FormatKind;
    static const std::map<std::string, std::set<Kind>> particular = {
        {"--part", {Kind::Drawing, Kind::Clip}},
        {"--theme", {Kind::Page, Kind::Drawing, Kind::Clip}},
        {"--network", {Kind::Drawing}},
        {"--title", {Kind::Report, Kind::Page, Kind::Drawing}},
        {"--since", {Kind::Report}},
        {"--templates", {}},
        {"--scenario", {Kind::Clip}}};
    for (const CLI::Option* option : command.parse_order()) {
        bool applies = option->get_group() == command.get_option("--format")->get_group() || format.kind == Kind::Clip;
        if (const auto kinds = particular.find(option->get_name()); kinds != particular.end()) {
            applies = kinds->second.contains(format.kind);
        } else if (option->get_group() == placeGroup) {
            applies = format.takesPlace();
        }
        if (!applies) {
            fail("{} does not apply to {}", option->get_name(), format.id);
        }
    }
}

void addClipOptions(ExportOptions& options, ExportArguments arguments, const Design& design) {
    if (arguments.scenario.saved.empty() && arguments.scenario.workload.empty()) {
        const Scenario usual = scenariosToShow(design).front();
        (design.settings.scenarios.empty() ? arguments.scenario.workload : arguments.scenario.saved) =
            design.settings.scenarios.empty() ? usual.workload : usual.name;
    }
    options.scenario = arguments.scenario.resolve(design);
    if (!arguments.rival.empty() || !arguments.rivalOptions.empty()) {
        OptionTexts own;
        for (const std::string& text : arguments.rivalOptions) {
            const std::size_t equals = text.find('=');
            if (equals == std::string::npos) {
                fail("--against-with takes OPTION=VALUE, such as algorithm=tree");
            }
            own[text.substr(0, equals)] = text.substr(equals + 1);
        }
        options.rival = {toQt(std::filesystem::path(arguments.rival).stem().string()),
                         arguments.rival.empty()
                             ? nullptr
                             : std::make_shared<const Fabric>(compileFabric(openDesign(arguments.rival))),
                         amended(*options.scenario, own)};
        checkScenario(options.rival->scenario);
    }
    if (!arguments.length.empty()) {
        options.length = within("--length", [&] { return parseDuration(arguments.length); });
    }
    if (!arguments.size.empty()) {
        const std::size_t by = arguments.size.find('x');
        if (by == std::string::npos) {
            fail("--size is a width and a height, such as 960x540");
        }
        options.size = within("--size", [&] {
            return QSize(parseCount(arguments.size.substr(0, by)), parseCount(arguments.size.substr(by + 1)))
                .expandedTo({0, 0});
        });
    }
}

void printExported(const ExportArguments& arguments, const std::vector<std::string>& notes) {
    printNotes(notes);
    if (arguments.json) {
        Json json = exportJson(arguments.output, arguments.format);
        json["notes"] = notes;
        printJson(json);
    }
}

void exportConfigurations(const ExportArguments& arguments, const CLI::App& command,
                          const std::vector<ConfigTemplate>& templates) {
    for (const CLI::Option* option : command.parse_order()) {
        if (const std::string name = option->get_name();
            !option->get_positional() &&
            !std::set<std::string>{"--format", "--output", "--json", "--templates"}.contains(name)) {
            fail("{} does not apply to {}", name, arguments.format);
        }
    }
    const Fabric fabric = arguments.design.compile();
    Configurations all;
    runLongJob([&](const Context& context) {
        all = configure(fabric, templates, arguments.format, context.part(0.7));
        writeFolder(arguments.output, all.files, arguments.format == "configs", context.part(0.3));
    });
    printExported(arguments, all.notes);
}

} // namespace

void defineExport(CLI::App& command) {
    const auto arguments = std::make_shared<ExportArguments>();
    arguments->design.addTo(command);
    std::vector<std::string> ids(exportFormats().size());
    std::ranges::transform(exportFormats(), ids.begin(), &ExportFormat::id);
    std::ranges::copy(configFormats(loadTemplates()), std::back_inserter(ids));
    command.add_option("--format", arguments->format, "One of " + listed(ids, ids.size()))->required();
    command.add_option("--templates", arguments->templates, "A folder of your own templates of configurations")
        ->type_name("FOLDER");
    command.add_option("--part", arguments->part,
                       "The part that a diagram shows: whole, overview, unit:N, rail:N, server:NAME, racks, floor or "
                       "row:A. A clip shows "
                       "whole, server:NAME or steps");
    command.add_option("--network", arguments->network, "The network of a diagram: gpu, storage or management")
        ->capture_default_str();
    command.add_option("--theme", arguments->theme, "The theme of a diagram, clip or page: light or dark")
        ->capture_default_str();
    command.add_option(
        "--title", arguments->title,
        "The title of a report or diagram; by default the proposal's for a report, and the file's name for a diagram");
    command.add_option("--since", arguments->since, "An earlier revision, for a report to say what has changed")
        ->type_name("FILE");
    addFile(command, "-o,--output", arguments->output,
            "The file to write, or - for standard output; for configurations, a folder");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.add_option("--site", arguments->place.site, "The site that the racks and devices are at")
        ->capture_default_str()
        ->group(placeGroup);
    command
        .add_option("--prefix", arguments->place.prefix,
                    "Text before each name of a device or rack, to keep it apart from those that NetBox has")
        ->group(placeGroup);
    command
        .add_option(
            "--workload", arguments->scenario.workload,
            "The workload of a clip, with the options below; by default the first saved scenario, or an all-reduce")
        ->group(clipGroup);
    command
        .add_option("--size", arguments->size,
                    "The size in pixels; by default 960x540 for a GIF, and 1280x720 for an MP4")
        ->group(clipGroup);
    command.add_option("--length", arguments->length, "The length of a clip, such as 10s")->group(clipGroup);
    command.add_option("--against", arguments->rival, "A second design, which races beside the first on one clock")
        ->type_name("FILE")
        ->group(clipGroup);
    command
        .add_option("--against-with", arguments->rivalOptions,
                    "An option in which the second runner differs, such as algorithm=tree; it may be repeated")
        ->type_name("OPTION=VALUE")
        ->allow_extra_args(false)
        ->group(clipGroup);
    arguments->scenario.addTo(command);
    command.callback([arguments, &command, ids] {
        const std::vector<ConfigTemplate> templates = loadTemplates(arguments->templates);
        if (std::ranges::count(configFormats(templates), arguments->format) > 0) {
            exportConfigurations(*arguments, command, templates);
            return;
        }
        if (std::ranges::count(ids, arguments->format) == 0) {
            failUnknown("format", arguments->format, ids);
        }
        const ExportFormat& format = exportFormat(arguments->format);
        checkOptionsApply(command, format);
        if (arguments->title) {
            checkText(*arguments->title, arguments->title->size(), "the title ");
        }
        arguments->place.check();
        ExportOptions options{
            toQt(arguments->title.value_or(std::filesystem::path(arguments->design.path).stem().string())),
            arguments->part, networkRoles.parse(arguments->network), shades.parse(arguments->theme)};
        options.place = arguments->place;
        options.isTitleChosen = arguments->title.has_value();
        if (arguments->since) {
            options.earlier = std::make_shared<const Design>(openDesign(*arguments->since));
            options.earlierPath = toQt(*arguments->since);
        }
        const Fabric fabric = arguments->design.compile();
        if (format.kind == ExportFormat::Clip) {
            addClipOptions(options, *arguments, *fabric.design);
        }
        const std::shared_ptr<void> fonts = format.isDrawn() ? loadFonts() : nullptr;
        std::vector<std::string> notes;
        runLongJob([&](const Context& context) {
            notes = exportFabric({fabric, options, context}, format, arguments->output);
        });
        const bool isOfWiring = format.kind == ExportFormat::Table || format.kind == ExportFormat::Tool;
        const std::string part = lowercased(arguments->part.substr(0, arguments->part.find(':')));
        std::ranges::copy(
            idleOptionsOf(command)
                .when(isOfWiring, {"fail", "slow"}, "this format lists what is built, whether it works or not")
                .when(part == "overview" || part == "racks" || part == "floor" || part == "row" || part == "server",
                      {"network"}, "this part is the same for every network")
                .notes(),
            std::back_inserter(notes));
        printExported(*arguments, notes);
    });
}

} // namespace railyard::cli
