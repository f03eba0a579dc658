// railyard-cli export: writes a design in another format.
#include "app/cli/design_input.h"
#include "app/cli/output.h"
#include "core/base/error.h"
#include "ui/export/exports.h"
#include "ui/theme/text.h"

#include <QApplication>
#include <QMessageLogContext>

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void addExportCommand(CLI::App& app) {
    struct Arguments {
        DesignInput design;
        std::string format;
        std::string part;
        std::string network = "gpu";
        std::string theme = "light";
        std::optional<std::string> title;
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("export", "Write a report, a diagram, a table or a file for another tool");
    arguments->design.addTo(command);
    std::vector<std::string> ids(exportFormats().size());
    std::ranges::transform(exportFormats(), ids.begin(), &ExportFormat::id);
    command.add_option("--format", arguments->format, "One of " + listed(ids, ids.size()))->required();
    CLI::Option* part = command.add_option(
        "--part", arguments->part, "What a diagram shows: whole, unit:N, rail:N, server:NAME, racks, floor or row:A");
    CLI::Option* network =
        command.add_option("--network", arguments->network, "Of a diagram: gpu, storage or management")
            ->capture_default_str();
    CLI::Option* theme =
        command.add_option("--theme", arguments->theme, "Of a diagram: light or dark")->capture_default_str();
    command.add_option("--title", arguments->title, "Of a report or diagram; by default the design's file name");
    command.add_option("-o,--output", arguments->output, "The file to write")->required()->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments, part, network, theme] {
        const ExportFormat& format = exportFormat(arguments->format);
        for (const CLI::Option* option : {part, network, theme}) {
            if (option->count() > 0 && format.kind != ExportFormat::Drawing) {
                fail("{} does not apply to {}", option->get_name(), format.id);
            }
        }
        const ExportOptions options{
            toQt(arguments->title.value_or(std::filesystem::path(arguments->design.path).stem().string())),
            arguments->part, networkRoles.parse(arguments->network), shades.parse(arguments->theme)};
        const Fabric fabric = arguments->design.compile();
        std::string program = "railyard-cli";
        std::array<char*, 2> words = {program.data(), nullptr};
        int wordCount = 1;
        std::optional<QApplication> fonts;
        if (format.isDrawn()) {
            qputenv("QT_QPA_PLATFORM", "offscreen");
            // Qt would warn that a machine without a desktop has no runtime folder.
            qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
                if (type == QtFatalMsg) {
                    printNotes({message.toStdString()});
                }
            });
            fonts.emplace(wordCount, words.data());
        }
        exportFabric({fabric, options}, format, arguments->output);
        if (arguments->json) {
            printJson({{"file", arguments->output}, {"format", format.id}});
        }
    });
}

} // namespace railyard::cli
