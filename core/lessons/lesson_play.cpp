#include "core/lessons/lesson_play.h"

#include "core/base/parallel.h"
#include "core/catalog/catalog.h"
#include "core/fabric/naming.h"
#include "core/scenarios/walkthrough.h"

#include <fmt/ranges.h>

namespace railyard {
namespace {

/// A budget is at the lesson's prices, in its hall, and with real parts.
void holdToThePrices(Design& design, const Design& start) {
    design.settings.prices = start.settings.prices;
    design.settings.hall = start.settings.hall;
    for (const auto& [id, part] : design.parts()) {
        const Part* known = start.parts().contains(id) ? &start.parts().at(id) : builtInCatalog().findPart(id);
        if (known == nullptr || *known != part) {
            fail("the part '{}' is neither the catalogue's nor the lesson's, so the budget cannot count it",
                 excerpt(id));
        }
    }
}

/// The step's start, with those of the student's changes that it allows.
LessonState asJudged(const LessonStep& step, const LessonState& start, const LessonState& state) {
    LessonState judged{step.letsChange("design") ? state.design : start.design, start.scenario};
    if (step.task && !step.task->budget.empty()) {
        holdToThePrices(judged.design, start.design);
    }
    if (!start.scenario || !state.scenario) {
        return {judged.design, state.scenario && !step.mayChange ? state.scenario : start.scenario};
    }
    Scenario own = *state.scenario;
    if (own.workload != start.scenario->workload && !step.letsChange("workload")) {
        return judged;
    }
    OptionTexts fixed = start.scenario->options;
    std::erase_if(own.options, [&](const auto& option) { return !step.letsChange(option.first); });
    std::erase_if(fixed, [&](const auto& option) { return step.letsChange(option.first); });
    own.options.merge(fixed);
    return {judged.design, own};
}

std::string budgetOf(const Task& task, LessonFigures& figures) {
    const std::optional<double> amount = figures.evaluate(task.budget).value;
    if (!amount) {
        fail("the budget '{}' is not an amount", excerpt(task.budget));
    }
    return "$" + formatNumber(*amount);
}

std::string unmetCheckOf(const Task& task, LessonFigures& figures) {
    for (const std::string& check : task.checks) {
        if (!figures.holds(check)) {
            return fmt::format("The check '{}' does not hold.", check);
        }
    }
    if (!task.budget.empty() && !figures.holds("network-cost-indicative <= " + task.budget)) {
        return figures.fill("The network costs {network-cost-indicative}, ") + "which is over the budget.";
    }
    return {};
}

void checkMethods(const Lesson& lesson, int index, FigureStore& store, const Context& context) {
    const Task& task = *lesson.steps[index].task;
    const LessonState start = stateAt(lesson, index);
    LessonFigures given(lesson, start, store, context);
    if (unmetCheckOf(task, given).empty()) {
        fail("its task is met before anything is done");
    }
    for (const auto& [when, words] : task.feedback) {
        given.holds(when);
        given.fill(words);
    }
    for (const std::vector<std::string>& method : task.wrong) {
        LessonState state = start;
        applyEdits(state, lesson, method);
        if (shortfallOf(lesson, index, state, store, context).empty()) {
            fail("the wrong method '{}' meets its task", excerpt(fmt::format("{}", fmt::join(method, ", "))));
        }
    }
}

void checkQuestion(const Question& question, LessonFigures& figures) {
    for (int choice = 0; choice < std::ssize(question.choices); ++choice) {
        const std::string& when = question.choices[choice].when;
        if (!when.empty() && question.answer && figures.holds(when) != (choice == question.answer)) {
            fail("choice {} is marked {}, but the simulator finds it {}", choice + 1,
                 choice == question.answer ? "right" : "wrong", choice == question.answer ? "false" : "true");
        }
    }
}

StepWords checkStep(const Lesson& lesson, int index, FigureStore& store, const Context& context) {
    const LessonStep& step = lesson.steps[index];
    const LessonState start = stateAt(lesson, index);
    const LessonState end = stateAfter(lesson, index);
    highlightOf(step, compileFabric(start.design));
    LessonFigures before(lesson, start, store, context);
    before.all();
    if (step.view == LessonView::Steps) {
        walkThrough({compileFabric(start.design), *start.scenario, false, context});
    }
    if (step.question) {
        checkQuestion(*step.question, before);
    }
    if (step.task) {
        checkMethods(lesson, index, store, context);
    }
    StepWords words = wordsOf(lesson, index, end, store, context);
    if (!words.trouble.empty()) {
        fail("{}", words.trouble);
    }
    if (step.task && !step.task->solution.empty() && !words.isMet) {
        fail("its solution does not meet its task");
    }
    return words;
}

} // namespace

LessonState stateAt(const Lesson& lesson, int step) {
    const LessonStep& own = lesson.steps[step];
    return {own.design.empty() ? stateAfter(lesson, step - 1).design : buildDesign(lesson, own.design),
            own.scenario.empty() ? std::nullopt : std::optional(lesson.scenarios.at(own.scenario))};
}

LessonState stateAfter(const Lesson& lesson, int step) {
    const LessonStep& own = lesson.steps[step];
    LessonState state = stateAt(lesson, step);
    if (own.task) {
        applyEdits(state, lesson, own.task->solution);
    } else if (own.question && !own.question->reveal.empty()) {
        state.design = buildDesign(lesson, own.question->reveal);
    }
    return state;
}

StepWords wordsOf(const Lesson& lesson, int step, const LessonState& state, FigureStore& store,
                  const Context& context) {
    const LessonStep& own = lesson.steps[step];
    const LessonState start = stateAt(lesson, step);
    LessonFigures given(lesson, start, store, context);
    StepWords words{given.fill(own.text)};
    if (own.question) {
        words.prompt = given.fill(own.question->ask);
        words.outcome = given.fill(own.question->explanation);
        for (const Question::Alternative& choice : own.question->choices) {
            words.choices.push_back(given.fill(choice.text));
        }
    } else if (own.task) {
        words.prompt = given.fill(own.task->goal);
        words.prompt +=
            own.task->budget.empty() ? "" : fmt::format(" The network may cost {}.", budgetOf(*own.task, given));
        words.hint = given.fill(own.task->hint);
    }

    const auto attempt = [&](auto work) {
        try {
            work();
        } catch (const Error& error) {
            words.trouble = error.what();
        }
    };

    LessonState judged = start;
    attempt([&] { judged = asJudged(own, start, state); });
    LessonFigures live(lesson, judged, store, context);
    for (const auto& watched : own.watch) {
        words.watch.emplace_back(watched.first, "–");
        attempt([&] { words.watch.back().second = live.fill(watched.second); });
    }

    attempt([&] {
        if (!own.task) {
            return;
        }
        const std::string unmet = unmetCheckOf(*own.task, live);
        words.isMet = unmet.empty();
        words.outcome = words.isMet ? live.fill(own.task->afterwards) : "";
        words.feedback = unmet.ends_with("budget.") ? unmet : "";
        for (const auto& [when, said] : own.task->feedback) {
            words.feedback =
                !words.isMet && words.feedback.empty() && live.holds(when) ? live.fill(said) : words.feedback;
        }
    });
    return words;
}

std::string shortfallOf(const Lesson& lesson, int step, const LessonState& state, FigureStore& store,
                        const Context& context) {
    try {
        const LessonState judged = asJudged(lesson.steps[step], stateAt(lesson, step), state);
        LessonFigures figures(lesson, judged, store, context);
        return unmetCheckOf(*lesson.steps[step].task, figures);
    } catch (const Error& error) {
        return fmt::format("It cannot be checked: {}.", error.what());
    }
}

std::vector<std::string> recapOf(const Lesson& lesson, FigureStore& store, const Context& context) {
    const LessonState last = stateAfter(lesson, static_cast<int>(lesson.steps.size()) - 1);
    LessonFigures figures(lesson, last, store, context);
    std::vector<std::string> lines(lesson.recap.size());
    std::ranges::transform(lesson.recap, lines.begin(), [&](const std::string& line) { return figures.fill(line); });
    return lines;
}

Highlight highlightOf(const LessonStep& step, const Fabric& fabric) {
    std::vector<std::string> names = step.highlight;
    Highlight highlight{.cut = std::erase(names, "cut") > 0, .limit = std::erase(names, "limit") > 0};
    if (!names.empty()) {
        highlight.devices = devicesNamed(fabric, names);
    }
    return highlight;
}

std::vector<StepWords> checkLesson(const Lesson& lesson, const Context& context) {
    FigureStore store;
    std::vector<StepWords> words;
    words.reserve(lesson.steps.size());
    for (int index = 0; index < std::ssize(lesson.steps); ++index) {
        words.push_back(within(fmt::format("step {}, at line {}", index + 1, lesson.steps[index].line), [&] {
            return checkStep(lesson, index, store, context.part(1.0 / std::ssize(lesson.steps)));
        }));
    }

    within("the recap", [&] { recapOf(lesson, store, context.part(0)); });
    return words;
}

void checkOverSeeds(const Lesson& lesson, int seeds, const Context& context) {
    checkRange("the number of seeds", seeds, 1, 1000);
    forEachInParallel(seeds, context, [&](int index, const Context& part) {
        Lesson drawn = lesson;
        for (auto& entry : drawn.scenarios) {
            entry.second.options["seed"] = std::to_string(index + 1);
        }
        within(fmt::format("with the seed {}", index + 1), [&] { checkLesson(drawn, part); });
    });
}

} // namespace railyard
