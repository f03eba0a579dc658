#include "core/lessons/handout.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/lessons/lesson.h"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

namespace railyard {
namespace {

void stripQuestion(YAML::Node question) {
    if (question["choices"].IsMap()) {
        YAML::Node words;
        for (const auto& choice : question["choices"]) {
            words.push_back(choice.first.Scalar());
        }
        question["choices"] = words;
    }
    for (const char* key : {"answer", "explanation", "reveal"}) {
        question.remove(key);
    }
}

/// Drops the designs and scenarios that only the answers named, since one of them may be a solution.
void dropUnused(YAML::Node root) {
    for (bool hasDropped = true; std::exchange(hasDropped, false);) {
        for (const char* kind : {"designs", "scenarios"}) {
            std::string used = YAML::Dump(root["steps"]) + YAML::Dump(root["recap"]);
            std::vector<std::string> names;
            for (const auto& entry : root[kind]) {
                names.push_back(entry.first.Scalar());
                used += " " + YAML::Dump(entry.second);
            }
            for (const std::string& name : names) {
                hasDropped = (used.find(name) == std::string::npos && root[kind].remove(name)) || hasDropped;
            }
        }
    }
}

} // namespace

std::string handoutOf(const std::filesystem::path& lessonFile) {
    if (!findLesson(lessonFile).isAssignment) {
        fail("only an assignment has a students' copy; add 'assignment: true' to a lesson file of your own");
    }
    YAML::Node root = YAML::Load(fmt::format("{}", fmt::join(splitLines(decodeText(readFile(lessonFile))), "\n")));
    for (YAML::Node step : root["steps"]) {
        if (step["question"]) {
            stripQuestion(step["question"]);
        }
        for (const char* key : {"solution", "wrong"}) {
            if (step["task"]) {
                step["task"].remove(key);
            }
        }
    }
    dropUnused(root);
    return YAML::Dump(root) + "\n";
}

} // namespace railyard
