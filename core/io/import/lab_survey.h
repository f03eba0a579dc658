// Gathers a survey from an emulator's topology, which may carry Railyard's own labels.
#pragma once

#include "core/io/import/survey_builder.h"
#include "core/io/lab_labels.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace railyard {

class LabSurvey {
public:
    struct Node {
        std::optional<PartKind> kind;
        LabLabels labels;
    };
    struct End {
        std::string node;
        std::string port;
    };

    explicit LabSurvey(const Catalog& catalog) : survey_(catalog) {}

    void declare(const std::string& name, Node node) { nodes_[name] = std::move(node); }
    /// Both nodes must be declared by the end.
    void link(End a, End z, LabLabels own) { links_.push_back({{std::move(a), std::move(z)}, std::move(own)}); }
    void note(std::string text) { survey_.note(std::move(text)); }
    /// Nodes come in the order of their names. Those with neither a link nor a type are left out.
    Survey finish();

private:
    struct Cable {
        std::array<End, 2> ends;
        LabLabels labels;
    };

    std::map<std::string, int> addNodes();

    SurveyBuilder survey_;
    std::map<std::string, Node> nodes_;
    std::vector<Cable> links_;
};

} // namespace railyard
