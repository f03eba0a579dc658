// railyard-cli lessons, glossary and steps: what the window teaches, as text.
#include "app/cli/commands.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/fonts.h"
#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "app/cli/common/scenario_input.h"
#include "core/base/error.h"
#include "core/io/files.h"
#include "core/lessons/glossary.h"
#include "core/lessons/handout.h"
#include "core/lessons/lesson_play.h"
#include "core/scenarios/walkthrough.h"
#include "ui/theme/theme.h"
#include "ui/web/web_pages.h"

#include <CLI/App.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

void listLessons(bool asJson) {
    TextTable table;
    for (const Lesson& lesson : shippedLessons()) {
        table.push_back({lesson.id, lesson.title});
    }
    asJson ? printJson(lessonsJson(shippedLessons())) : printTable(table);
}

void printStep(const LessonStep& step, const StepWords& words) {
    fmt::print("{}\n", words.text);
    for (const auto& [title, text] : words.watch) {
        fmt::print("  {}: {}\n", title, text);
    }
    if (!words.prompt.empty()) {
        fmt::print("{}: {}\n", step.task ? "Task" : "Question", words.prompt);
    }
    for (int choice = 0; choice < std::ssize(words.choices); ++choice) {
        fmt::print("  [{}] {}\n", choice == step.question->answer ? 'x' : ' ', words.choices[choice]);
    }
    if (!words.outcome.empty()) {
        fmt::print("{}\n", words.outcome);
    }
}

void playLesson(const std::string& name, bool listsFigures, bool asJson) {
    const Lesson lesson = findLesson(name);
    const std::vector<StepWords> played = within(name, [&] { return checkLesson(lesson); });
    FigureStore store;
    std::vector<std::map<std::string, ComparedFigure>> figures(played.size());
    for (int index = 0; index < std::ssize(played) && listsFigures; ++index) {
        figures[index] = LessonFigures(lesson, stateAt(lesson, index), store).all();
    }
    if (asJson) {
        printJson(lessonJson(lesson, played, figures));
        return;
    }
    for (int index = 0; index < std::ssize(played); ++index) {
        fmt::print("{}\n{}. {}\n", index == 0 ? lesson.title + "\n" : "", index + 1, lesson.steps[index].title);
        printStep(lesson.steps[index], played[index]);
        if (index + 1 == std::ssize(played) && !lesson.recap.empty()) {
            fmt::print("\nRecap\n  {}\n", fmt::join(recapOf(lesson, store), "\n  "));
        }
        TextTable table;
        for (const auto& [id, figure] : figures[index]) {
            table.push_back({id, figure.text, figure.value ? fmt::format("{:g}", *figure.value) : ""});
        }
        printTable(table, "  ");
    }
}

void writeLesson(const std::string& name, const std::string& path, bool asPage, bool asJson) {
    const Lesson lesson = findLesson(name);
    const std::shared_ptr<void> fonts = asPage ? loadFonts() : nullptr;
    runLongJob([&](const Context& context) {
        const DrawingStyle style(Shade::Light);
        within(name, [&] { checkLesson(lesson, context.part(0.1)); });
        const std::string handout = asPage ? "" : handoutOf(name);
        within(path, [&] {
            writeFileAtomically(path, [&](std::ostream& out) {
                if (asPage) {
                    writeLessonPage(out, lesson, context.part(0.9));
                }
                out << handout;
            });
        });
    });
    if (asJson) {
        printJson(exportJson(path, asPage ? "html" : "handout"));
    }
}

} // namespace

void defineLessons(CLI::App& command) {
    struct Arguments {
        std::string name;
        bool listsFigures = false;
        std::optional<int> seeds;
        std::string page;
        std::string handout;
        bool json = false;
    };

    const auto arguments = std::make_shared<Arguments>();
    CLI::Option* named = command.add_option("lesson", arguments->name, "An id, or a file of your own");
    command.add_flag("--figures", arguments->listsFigures, "List the figures that each step can name")->needs(named);
    command.add_option("--seeds", arguments->seeds, "Check it again with each seed from 1 to this one")->needs(named);
    CLI::Option* page =
        command.add_option("--export", arguments->page, "Write it as one HTML file, to take in a browser");
    CLI::Option* handout = command.add_option("--handout", arguments->handout,
                                              "Write the students' copy of an assignment, without its answers");
    for (CLI::Option* option : {page, handout}) {
        option->type_name("FILE")->needs(named)->excludes("--figures");
    }
    handout->excludes(page);
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        if (arguments->seeds) {
            runLongJob([&](const Context& context) {
                const Lesson lesson = findLesson(arguments->name);
                within(arguments->name, [&] { checkOverSeeds(lesson, *arguments->seeds, context); });
            });
        }
        if (arguments->name.empty()) {
            listLessons(arguments->json);
        } else if (!arguments->page.empty() || !arguments->handout.empty()) {
            writeLesson(arguments->name, arguments->page + arguments->handout, arguments->handout.empty(),
                        arguments->json);
        } else {
            playLesson(arguments->name, arguments->listsFigures, arguments->json);
        }
    });
}

void defineGlossary(CLI::App& command) {
    struct Arguments {
        std::string name;
        bool json = false;
    };

    const auto arguments = std::make_shared<Arguments>();
    command.add_option("term", arguments->name, "A term, such as 'bisection bandwidth'");
    command.add_flag("--json", arguments->json, "Print JSON");
    command.callback([arguments] {
        const std::vector<Term> wanted = arguments->name.empty() ? glossary() : std::vector{termNamed(arguments->name)};
        if (arguments->json) {
            printJson(glossaryJson(wanted));
            return;
        }
        for (const Term& term : wanted) {
            fmt::print("{}\n  {}\n", term.id, term.meaning);
        }
    });
}

void defineSteps(CLI::App& command) {
    struct Arguments {
        DesignInput design;
        ScenarioArguments scenario;
        bool json = false;
    };

    const auto arguments = std::make_shared<Arguments>();
    arguments->design.addTo(command);
    command.add_option("workload", arguments->scenario.workload, "A collective, or inference");
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->scenario.addTo(command);
    command.callback([arguments] {
        const Fabric fabric = arguments->design.compile();
        const auto print = [&](const auto& walk) {
            std::vector<std::pair<std::string, std::string>> steps;
            TextTable table;
            for (const auto& frame : walk.frames) {
                table.push_back({std::to_string(steps.size()), frame.title, frame.sentence});
                steps.emplace_back(frame.title, frame.sentence);
            }

            printNotes(walk.note.empty() ? std::vector<std::string>() : std::vector{walk.note});
            printNotes(walk.inputNotes);
            if (arguments->json) {
                Json json = stepsJson(steps, walk.note);
                json["notes"] = walk.inputNotes;
                printJson(json);
            } else {
                printTable(table);
            }
        };

        std::visit(print, walkThrough({fabric, arguments->scenario.resolve(*fabric.design)}));
    });
}

} // namespace railyard::cli
