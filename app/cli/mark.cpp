// railyard-cli mark: a table of scores for a class.
#include "app/cli/commands.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "core/io/csv_table.h"
#include "core/io/files.h"
#include "core/lessons/hand_in.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {

void defineMark(CLI::App& command) {
    struct Arguments {
        std::string lesson;
        std::vector<std::string> files;
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    command.add_option("lesson", arguments->lesson, "The teacher's lesson file, or the id of a lesson")->required();
    command.add_option("hand-ins", arguments->files, "The files that the students saved")
        ->required()
        ->type_name("FILE");
    command.add_option("-o,--output", arguments->output, "Also write the table as CSV")->type_name("FILE");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const Lesson lesson = findLesson(arguments->lesson);
        std::vector<Marks> marks;
        runLongJob([&](const Context& context) {
            marks = markClass(lesson, {arguments->files.begin(), arguments->files.end()}, context);
        });
        const TextTable table = tabulateMarks(lesson, marks);
        if (!arguments->output.empty()) {
            writeFileAtomically(arguments->output, [&](std::ostream& out) {
                for (const CsvRow& row : table) {
                    writeCsvRow(out, row);
                }
            });
        }
        for (const Marks& own : marks) {
            printNotes(own.trouble.empty() ? std::vector<std::string>() : std::vector{"Not marked: " + own.trouble});
        }
        arguments->json ? printJson(marksJson(lesson, marks)) : printTable(table);
    });
}

} // namespace railyard::cli
