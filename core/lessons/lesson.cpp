#include "core/lessons/lesson.h"

#include "core/base/limits.h"
#include "core/catalog/embedded.h"
#include "core/generate/topologies.h"
#include "core/io/files.h"
#include "core/scenarios/scenarios.h"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <iomanip>
#include <sstream>

namespace railyard {
namespace {

using Yaml = YAML::Node;

template <class Work>
auto at(const Yaml& node, Work&& work) {
    return within(fmt::format("line {}", node.Mark().line + 1), std::forward<Work>(work));
}

void checkMap(const Yaml& node, std::initializer_list<std::string> known) {
    at(node, [&] {
        if (!node.IsMap()) {
            fail("expected keys such as '{}:'", *known.begin());
        }
    });
    std::set<std::string> seen;
    for (const auto& entry : node) {
        at(entry.first, [&] {
            if (std::ranges::count(known, entry.first.Scalar()) == 0) {
                failUnknown("key", entry.first.Scalar(), known);
            }
            if (!seen.insert(entry.first.Scalar()).second) {
                fail("'{}' is given twice", entry.first.Scalar());
            }
        });
    }
}
std::string textOf(const Yaml& node) {
    return at(node, [&] {
        if (!node.IsScalar()) {
            fail("expected text; put it in quotes if it starts with a brace or holds a colon");
        }
        std::string text(trimmed(node.Scalar()));
        if (text.empty()) {
            fail("expected some words");
        }
        std::string oneLine = text;
        std::ranges::replace(oneLine, '\n', ' ');
        checkText(oneLine, limits::noteBytes);
        return text;
    });
}

Yaml needed(const Yaml& map, const char* key) {
    if (!map[key] || map[key].IsNull()) {
        fail("line {}: '{}' is missing", map.Mark().line + 1, key);
    }
    return map[key];
}

std::string optionalText(const Yaml& map, const char* key) {
    return map[key] ? textOf(needed(map, key)) : "";
}

void checkLength(const Yaml& node) {
    if (node.size() > limits::lessonSteps) {
        fail("line {}: a list of a lesson holds at most {} entries", node.Mark().line + 1, limits::lessonSteps);
    }
}

bool isYes(const Yaml& node) {
    bool value = false;
    if (node && !YAML::convert<bool>::decode(node, value)) {
        fail("line {}: expected true or false", node.Mark().line + 1);
    }
    return value;
}

/// One text, or a list of them.
std::vector<std::string> textsOf(const Yaml& node) {
    if (!node || !node.IsSequence()) {
        return node ? std::vector{textOf(node)} : std::vector<std::string>();
    }
    checkLength(node);
    std::vector<std::string> texts;
    for (const Yaml& entry : node) {
        texts.push_back(textOf(entry));
    }
    return texts;
}

std::vector<std::pair<Yaml, Yaml>> entriesOf(const Yaml& node) {
    std::vector<std::pair<Yaml, Yaml>> entries;
    if (!node) {
        return entries;
    }
    if (!node.IsMap()) {
        fail("line {}: expected 'name: value' lines", node.Mark().line + 1);
    }
    checkLength(node);
    for (const auto& entry : node) {
        entries.emplace_back(entry.first, entry.second);
    }
    return entries;
}

template <class Value>
std::vector<std::string> namesIn(const std::map<std::string, Value>& named) {
    std::vector<std::string> names;
    names.reserve(named.size());
    for (const auto& entry : named) {
        names.push_back(entry.first);
    }
    return names;
}

class Reader {
public:
    Lesson run(const Yaml& root) {
        if (!root.IsMap() || !root["format"] || root["format"].Scalar() != "railyard-lesson") {
            fail("this is not a lesson: it lacks 'format: railyard-lesson'");
        }
        if (const std::string version = textOf(needed(root, "version")); version != "1") {
            fail("this lesson is in format {}; this Railyard reads format 1", excerpt(version));
        }
        checkMap(root,
                 {"format", "version", "title", "summary", "designs", "scenarios", "steps", "recap", "assignment"});
        lesson_.recap = textsOf(root["recap"]);
        lesson_.isAssignment = isYes(root["assignment"]);
        lesson_.title = textOf(needed(root, "title"));
        lesson_.summary = optionalText(root, "summary");
        for (const auto& [name, value] : entriesOf(root["designs"])) {
            readDesign(newName(name), value);
        }
        for (const auto& [name, value] : entriesOf(root["scenarios"])) {
            readScenario(newName(name), value);
        }
        const Yaml steps = needed(root, "steps");
        if (!steps.IsSequence() || steps.size() == 0) {
            fail("line {}: 'steps' is a list, with a dash before each step", steps.Mark().line + 1);
        }
        checkLength(steps);
        for (const Yaml& step : steps) {
            const LessonStep own = readStep(step);
            if (lesson_.isAssignment && own.design.empty() && !lesson_.steps.empty() && lesson_.steps.back().task &&
                lesson_.steps.back().letsChange("design")) {
                fail("line {}: in an assignment, the step after a design task needs a design of its own", own.line);
            }
            lesson_.steps.push_back(own);
        }
        if (lesson_.steps.front().design.empty()) {
            fail("line {}: the first step needs a design", lesson_.steps.front().line);
        }
        return std::move(lesson_);
    }

private:
    std::string newName(const Yaml& node) const {
        std::string name = textOf(node);
        if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos ||
            lesson_.designs.contains(name) || lesson_.scenarios.contains(name)) {
            fail("line {}: '{}' must be a new name, of small letters, digits and hyphens", node.Mark().line + 1,
                 excerpt(name));
        }

        return name;
    }

    template <class Value>
    static std::string nameAmong(const Yaml& map, const char* key, const std::map<std::string, Value>& known,
                                 const char* kind) {
        std::string name = optionalText(map, key);
        if (!name.empty() && !known.contains(name)) {
            at(map[key], [&] { failUnknown(kind, name, namesIn(known)); });
        }
        return name;
    }

    void readDesign(const std::string& name, const Yaml& node) {
        const std::vector<std::string> lines = textsOf(node);
        at(node, [&] {
            if (lines.empty()) {
                fail("a design needs something to start from");
            }
            LessonDesign recipe{.edits = {lines.begin() + 1, lines.end()}};
            recipe.start = commandOf(lines.front(), &recipe.argument);
            std::vector<std::string> plain = namesIn(lesson_.designs);
            plain.insert(plain.end(), {"blank", "sample", "file"});
            std::vector<std::string> known = plain;
            std::ranges::transform(topologies(), std::back_inserter(known), &Topology::id);
            const std::string& word = recipe.start.word;
            if (std::ranges::count(known, name) > 0) {
                fail("a design cannot be named '{}'", name);
            }
            if (std::ranges::count(known, word) == 0) {
                failUnknown("topology or design", word, known);
            }
            if ((word == "sample" || word == "file") == recipe.argument.empty() ||
                (std::ranges::count(plain, word) > 0 && !recipe.start.options.empty())) {
                fail("write 'sample NAME', 'file PATH', 'blank', an earlier design, or a topology and its options");
            }
            lesson_.designs[name] = std::move(recipe);
        });
    }

    void readScenario(const std::string& name, const Yaml& node) {
        const std::string text = textOf(node);
        at(node, [&] {
            Command command = commandOf(text);
            // An earlier one may be amended.
            const auto base = lesson_.scenarios.find(command.word);
            Scenario scenario = base == lesson_.scenarios.end() ? Scenario{.workload = command.word} : base->second;
            command.options.merge(scenario.options);
            checkScenario(lesson_.scenarios[name] = {name, scenario.workload, std::move(command.options)});
        });
    }

    std::set<std::string> readChanges(const Yaml& node, const std::string& scenario) const {
        std::vector<std::string> known = {"design", "nothing"};
        if (!scenario.empty()) {
            known.emplace_back("workload");
            std::ranges::transform(workloadKind(lesson_.scenarios.at(scenario).workload).options,
                                   std::back_inserter(known), &OptionSpec::id);
        }
        const std::vector<std::string> names = textsOf(node);
        for (const std::string& name : names) {
            if (std::ranges::count(known, name) == 0) {
                failUnknown("thing to change", name, known);
            }
        }
        return {names.begin(), names.end()};
    }

    Task readTask(const Yaml& node) const {
        checkMap(node, {"goal", "check", "hint", "solution", "afterwards", "budget", "feedback", "wrong"});
        Task task{textOf(needed(node, "goal")),
                  textsOf(needed(node, "check")),
                  optionalText(node, "hint"),
                  textsOf(lesson_.isAssignment ? node["solution"] : needed(node, "solution")),
                  optionalText(node, "afterwards"),
                  optionalText(node, "budget")};
        for (const auto& [when, words] : entriesOf(node["feedback"])) {
            task.feedback.emplace_back(textOf(when), textOf(words));
        }
        if (const Yaml wrong = node["wrong"]; wrong && wrong.IsSequence()) {
            checkLength(wrong);
            std::transform(wrong.begin(), wrong.end(), std::back_inserter(task.wrong), textsOf);
        } else if (wrong) {
            task.wrong = {textsOf(wrong)};
        }
        return task;
    }

    Question readQuestion(const Yaml& node) const {
        checkMap(node, {"ask", "choices", "answer", "reveal", "explanation"});
        Question question{.ask = textOf(needed(node, "ask")),
                          .reveal = nameAmong(node, "reveal", lesson_.designs, "design"),
                          .explanation = optionalText(node, "explanation")};
        const Yaml choices = needed(node, "choices");
        if (choices.IsMap()) {
            for (const auto& [text, when] : entriesOf(choices)) {
                question.choices.push_back({textOf(text), textOf(when)});
            }
        } else {
            for (const std::string& text : textsOf(choices)) {
                question.choices.push_back({text});
            }
        }
        const auto count = static_cast<double>(question.choices.size());
        at(choices, [&] { checkRange("the number of choices", count, 2, limits::lessonChoices); });
        if (node["answer"] || !lesson_.isAssignment) {
            const std::string answer = textOf(needed(node, "answer"));
            at(node["answer"], [&] {
                checkRange("the answer", parseCount(answer), 1, count);
                question.answer = parseCount(answer) - 1;
            });
        }
        return question;
    }

    LessonStep readStep(const Yaml& node) const {
        checkMap(node, {"title", "text", "design", "scenario", "view", "network", "highlight", "panels", "watch",
                        "task", "question", "may-change", "points"});
        LessonStep step{node.Mark().line + 1, textOf(needed(node, "title")), textOf(needed(node, "text")),
                        nameAmong(node, "design", lesson_.designs, "design"),
                        nameAmong(node, "scenario", lesson_.scenarios, "scenario")};
        step.highlight = textsOf(node["highlight"]);
        const std::string view = optionalText(node, "view");
        const std::string network = optionalText(node, "network");
        const std::vector<std::string> panels = textsOf(node["panels"]);
        at(node, [&] {
            step.view = view.empty() ? LessonView::Fabric : lessonViews.parse(view);
            step.network = network.empty() ? std::nullopt : std::optional(networkRoles.parse(network));
            for (const std::string& panel : panels) {
                step.panels.insert(lessonAids.parse(panel));
            }
            if (node["task"] && node["question"]) {
                fail("a step has a task or a question, not both");
            }
            if (step.scenario.empty() &&
                (step.view == LessonView::Steps || step.panels.contains(LessonAid::Controls))) {
                fail("steps and controls need a scenario");
            }
        });
        for (const auto& [title, text] : entriesOf(node["watch"])) {
            step.watch.emplace_back(textOf(title), textOf(text));
        }
        if (node["may-change"]) {
            step.mayChange = at(node["may-change"], [&] { return readChanges(node["may-change"], step.scenario); });
        }
        // An assignment is marked away from the window, so what its panels offer is spelt out.
        if (!step.mayChange && lesson_.isAssignment && !step.panels.contains(LessonAid::Controls)) {
            step.mayChange = std::set<std::string>{"design"};
        }
        if (node["points"]) {
            step.points = toNumber(textOf(node["points"])).value_or(-1);
            at(node["points"], [&] { checkRange("the points", step.points, 0, 1000); });
        }
        if (node["task"]) {
            step.task = readTask(needed(node, "task"));
        }
        if (node["question"]) {
            step.question = readQuestion(needed(node, "question"));
        }
        return step;
    }

    Lesson lesson_;
};

} // namespace

Lesson readLesson(std::string_view text) {
    if (text.size() > limits::lessonBytes) {
        fail("a lesson is at most {} MiB", limits::lessonBytes >> 20U);
    }
    try {
        return Reader().run(YAML::Load(fmt::format("{}", fmt::join(splitLines(text), "\n"))));
    } catch (const YAML::Exception& error) {
        fail("line {}: this is not valid YAML ({})", error.mark.line + 1, excerpt(error.msg));
    }
}

Lesson loadLesson(const std::filesystem::path& path) {
    Lesson lesson = within(path.string(), [&] { return readLesson(decodeText(readFile(path))); });
    lesson.id = std::filesystem::absolute(path).string();
    lesson.folder = std::filesystem::absolute(path).parent_path();
    for (auto& entry : lesson.scenarios) {
        for (auto& [id, value] : entry.second.options) {
            if (std::error_code ignored;
                entryWithId(workloadKind(entry.second.workload).options, "option", id).kind == OptionKind::File &&
                std::filesystem::exists(lesson.folder / value, ignored)) {
                value = (lesson.folder / value).string();
            }
        }
    }
    return lesson;
}

const std::vector<Lesson>& shippedLessons() {
    static const std::vector<Lesson> lessons = [] {
        std::vector<Lesson> read;
        for (const auto& [name, text] : embedded::lessons()) {
            // The files are named as "01-first-cluster", for their order.
            read.push_back(within(std::string(name), [own = text] { return readLesson(own); }));
            read.back().id = name.substr(name.find('-') + 1);
        }

        return read;
    }();
    return lessons;
}

Lesson findLesson(const std::filesystem::path& name) {
    return name.has_extension() || name.has_parent_path() ? loadLesson(name)
                                                          : entryWithId(shippedLessons(), "lesson", name.string());
}

} // namespace railyard
