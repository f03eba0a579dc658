// railyard-cli export: writes a design in another format.
#include "app/cli/design_input.h"
#include "app/cli/output.h"
#include "ui/export/exports.h"

#include <QApplication>
#include <QMessageLogContext>

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void addExportCommand(CLI::App& app) {
    struct Arguments {
        DesignInput design;
        std::string format;
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("export", "Write a diagram, the cable list or a file for another tool");
    arguments->design.addTo(command);
    std::vector<std::string> ids(exportFormats().size());
    std::ranges::transform(exportFormats(), ids.begin(), &ExportFormat::id);
    command.add_option("--format", arguments->format, "One of " + listed(ids, ids.size()))->required();
    command.add_option("-o,--output", arguments->output, "The file to write")->required()->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const ExportFormat& format = exportFormat(arguments->format);
        const Fabric fabric = arguments->design.compile();
        std::string program = "railyard-cli";
        std::array<char*, 2> words = {program.data(), nullptr};
        int wordCount = 1;
        std::optional<QApplication> fonts;
        if (format.drawn) {
            qputenv("QT_QPA_PLATFORM", "offscreen");
            // Qt would warn that a machine without a desktop has no runtime folder.
            qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
                if (type == QtFatalMsg) {
                    printNotes({message.toStdString()});
                }
            });
            fonts.emplace(wordCount, words.data());
        }
        exportFabric(fabric, format, arguments->output);
        if (arguments->json) {
            printJson({{"file", arguments->output}, {"format", format.id}});
        }
    });
}

} // namespace railyard::cli
