#include "core/lessons/hand_in.h"

#include "core/base/error.h"
#include "core/base/json_fields.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/design_file.h"
#include "core/io/files.h"
#include "core/scenarios/scenarios.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace railyard {
namespace {

constexpr const char* handInFormat = "railyard-hand-in";

HandIn::StepWork readWork(const Json& json) {
    HandIn::StepWork work{textField(json, "title")};
    if (json.contains("choice")) {
        work.choice = integerField(json, "choice", 1, limits::lessonChoices) - 1;
    }
    if (json.contains("design")) {
        work.state = {within("its design", [&] { return readDesign(textField(json, "design")); })};
    }
    if (json.contains("workload") && work.state) {
        Scenario& scenario = work.state->scenario.emplace(Scenario{.workload = textField(json, "workload")});
        for (const auto& [id, value] : field(json, "options").items()) {
            scenario.options[id] = asText(value, id);
        }
    }
    return work;
}

/// Returns why the work earns nothing, or nothing if it is right.
std::string faultOf(const Lesson& lesson, int index, const HandIn::StepWork& work, FigureStore& store,
                    const Context& context) {
    const LessonStep& step = lesson.steps[index];
    if (step.question) {
        return !work.choice ? "It was not answered."
                            : (work.choice == step.question->answer ? "" : "The answer is wrong.");
    }
    return work.state ? shortfallOf(lesson, index, *work.state, store, context) : "No design was handed in.";
}

} // namespace

std::string writeHandIn(const HandIn& handIn) {
    Json steps = Json::array();
    for (const auto& [index, work] : handIn.steps) {
        Json& own = steps.emplace_back(Json{{"step", index + 1}, {"title", work.title}});
        if (work.choice) {
            own["choice"] = *work.choice + 1;
        }
        if (work.state && work.state->scenario) {
            own["workload"] = work.state->scenario->workload;
            own["options"] = work.state->scenario->options;
        }
        if (work.state) {
            std::ostringstream design;
            writeDesign(design, work.state->design);
            own["design"] = design.str();
        }
    }
    return Json{{"format", handInFormat},
                {"version", 1},
                {"lesson", handIn.lesson},
                {"student", handIn.student},
                {"steps", steps}}
               .dump(1) +
           "\n";
}

HandIn readHandIn(std::string_view text) {
    if (text.size() > limits::handInBytes) {
        fail("a hand-in is at most {} MiB", limits::handInBytes >> 20U);
    }
    if (text.find(handInFormat) == std::string_view::npos) {
        fail("this is not a hand-in; a student saves one with Hand in, at the end of the lesson");
    }
    const Json json = parseJson(text);
    if (const int version = integerField(json, "version", 1, 1'000'000); version != 1) {
        fail("this hand-in is in format {}; this Railyard reads format 1", version);
    }
    HandIn handIn{textField(json, "lesson"), textField(json, "student")};
    checkText(handIn.student, limits::noteBytes, "the student's name ");
    for (const Json& work : arrayField(json, "steps")) {
        const int step = integerField(work, "step", 1, limits::lessonSteps);
        if (!handIn.steps.emplace(step - 1, within(fmt::format("step {}", step), [&] { return readWork(work); }))
                 .second) {
            fail("step {} is given twice", step);
        }
    }
    return handIn;
}

double Marks::total() const {
    double sum = 0;
    for (const StepMark& step : steps) {
        sum += step.points;
    }
    return sum;
}

std::vector<int> stepsToDo(const Lesson& lesson, const HandIn& work, FigureStore& store, const Context& context) {
    std::vector<int> steps;
    for (int index = 0; index < std::ssize(lesson.steps); ++index) {
        const auto own = work.steps.find(index);
        // An assignment also keeps the work on a task that is not yet met.
        if (own == work.steps.end() ? lesson.steps[index].isMarked()
                                    : own->second.state && lesson.isAssignment &&
                                          !wordsOf(lesson, index, *own->second.state, store, context).isMet) {
            steps.push_back(index);
        }
    }
    return steps;
}

Marks mark(const Lesson& lesson, const HandIn& handIn, FigureStore& store, const Context& context) {
    if (handIn.lesson != lesson.title) {
        fail("it is for the lesson '{}', not for '{}'", excerpt(handIn.lesson), excerpt(lesson.title));
    }
    for (const auto& [index, work] : handIn.steps) {
        if (index >= std::ssize(lesson.steps) || lesson.steps[index].title != work.title) {
            fail("its step {} is '{}', so it is for another version of the lesson", index + 1, excerpt(work.title));
        }
    }
    Marks marks{.student = handIn.student};
    for (int index = 0; index < std::ssize(lesson.steps); ++index) {
        if (lesson.steps[index].isMarked()) {
            const auto work = handIn.steps.find(index);
            const std::string fault =
                faultOf(lesson, index, work == handIn.steps.end() ? HandIn::StepWork() : work->second, store, context);
            marks.steps.push_back({index, fault.empty() ? lesson.steps[index].points : 0, fault});
        }
    }
    return marks;
}

std::vector<Marks> markClass(const Lesson& lesson, const std::vector<std::filesystem::path>& files,
                             const Context& context) {
    if (std::ranges::any_of(lesson.steps,
                            [](const LessonStep& step) { return step.question && !step.question->answer; })) {
        fail("this is the students' copy of the lesson, which has no answers; mark with the teacher's");
    }
    checkLesson(lesson, context.part(0.2));
    FigureStore store;
    std::vector<Marks> all;
    for (const std::filesystem::path& file : files) {
        const Context part = context.part(0.8 / static_cast<double>(files.size()));
        try {
            all.push_back(within(file.string(),
                                 [&] { return mark(lesson, readHandIn(decodeText(readFile(file))), store, part); }));
        } catch (const Error& error) {
            all.push_back({.trouble = error.what()});
        }
        all.back().file = file.filename().string();
    }
    if (!all.empty() && std::ranges::none_of(all, &std::string::empty, &Marks::trouble)) {
        fail("{}", all.front().trouble);
    }
    return all;
}

double mostPointsOf(const Lesson& lesson) {
    double sum = 0;
    for (const LessonStep& step : lesson.steps) {
        sum += step.isMarked() ? step.points : 0;
    }
    return sum;
}

std::vector<std::vector<std::string>> tabulateMarks(const Lesson& lesson, const std::vector<Marks>& marks) {
    std::vector<std::vector<std::string>> rows = {{"Student", "File"}};
    for (int index = 0; index < std::ssize(lesson.steps); ++index) {
        if (lesson.steps[index].isMarked()) {
            rows[0].push_back(fmt::format("Step {}", index + 1));
        }
    }
    rows[0].insert(rows[0].end(), {"Total of " + formatNumber(mostPointsOf(lesson), 2), "Remarks"});
    for (const Marks& own : marks) {
        std::vector<std::string> row = {own.student, own.file};
        std::string remarks = own.trouble;
        if (own.trouble.empty() && std::ranges::count(marks, own.student, &Marks::student) > 1) {
            remarks = "Another file has the same name on it.";
        }
        for (const StepMark& step : own.steps) {
            row.push_back(formatNumber(step.points, 2));
            if (lesson.steps[step.step].task && !step.reason.empty()) {
                remarks += fmt::format("{}Step {}: {}", remarks.empty() ? "" : " ", step.step + 1, step.reason);
            }
        }
        row.resize(rows[0].size() - 2);
        row.insert(row.end(), {own.trouble.empty() ? formatNumber(own.total(), 2) : "", remarks});
        rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace railyard
