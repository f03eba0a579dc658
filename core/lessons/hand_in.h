// What a student hands in, and its marks. It holds answers and designs, and never a score.
#pragma once

#include "core/lessons/lesson_play.h"

namespace railyard {

struct HandIn {
    struct StepWork {
        std::string title;                ///< The title of its step, which tells a lesson that has since changed.
        std::optional<int> choice;        ///< From 0, in the order of the lesson's file.
        std::optional<LessonState> state; ///< What the student made of a task.
    };

    std::string lesson; ///< The lesson's title.
    std::string student;
    std::map<int, StepWork> steps; ///< By step, from 0.
};

std::string writeHandIn(const HandIn& handIn);
HandIn readHandIn(std::string_view text);

/// The questions that have no answer and the tasks that are not met, from 0. It needs none of the lesson's answers.
std::vector<int> stepsToDo(const Lesson& lesson, const HandIn& work, FigureStore& store, const Context& context = {});

struct StepMark {
    int step = 0;
    double points = 0;
    std::string reason; ///< Why the points were not given.
};

struct Marks {
    std::string file;
    std::string student;
    std::vector<StepMark> steps; ///< One for each task and question; none if the file could not be marked.
    std::string trouble;

    double total() const;
};

/// Runs every check again on the student's designs. Refuses a hand-in of another lesson.
Marks mark(const Lesson& lesson, const HandIn& handIn, FigureStore& store, const Context& context = {});
/// A file that cannot be marked gets a row that says why. Refuses a lesson without answers, and a class without one
/// good file.
std::vector<Marks> markClass(const Lesson& lesson, const std::vector<std::filesystem::path>& files,
                             const Context& context = {});
double mostPointsOf(const Lesson& lesson);
/// A header, and a row for each student.
std::vector<std::vector<std::string>> tabulateMarks(const Lesson& lesson, const std::vector<Marks>& marks);

} // namespace railyard
