#include "core/catalog/catalog.h"

#include "core/catalog/embedded.h"
#include "core/catalog/model_json.h"
#include "core/catalog/part_json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace railyard {
namespace {

std::vector<LanguageModel> readBuiltInModels() {
    std::vector<LanguageModel> models;
    const Json file = parseJson(embedded::models());
    for (const Json& json : arrayField(file, "models")) {
        LanguageModel& model = models.emplace_back(modelFromJson(json));
        model.id = textField(json, "id");
        model.name = textField(json, "name");
    }
    return models;
}

Catalog readBuiltIn() {
    Catalog catalog;
    const Json parts = parseJson(embedded::parts());
    for (const Json& part : arrayField(parts, "parts")) {
        catalog.parts.push_back(partFromJson(part));
    }
    return catalog;
}

} // namespace

const Part* Catalog::findPart(std::string_view id) const {
    const auto found = std::ranges::find(parts, lowercased(id), &Part::id);
    return found == parts.end() ? nullptr : &*found;
}

const Part& Catalog::part(std::string_view id, PartKind kind) const {
    if (const Part* found = findPart(id); found != nullptr && found->kind == kind) {
        return *found;
    }
    std::vector<std::string> known;
    for (const Part& candidate : parts) {
        if (candidate.kind == kind) {
            known.push_back(candidate.id);
        }
    }
    failUnknown(partKinds.of(kind), id, known);
}

Catalog Catalog::with(const std::vector<Part>& others) const {
    Catalog joined = *this;
    for (const Part& other : others) {
        if (const auto same = std::ranges::find(joined.parts, other.id, &Part::id); same != joined.parts.end()) {
            *same = other;
        } else {
            joined.parts.push_back(other);
        }
    }
    return joined;
}

const Catalog& builtInCatalog() {
    static const Catalog catalog = readBuiltIn();
    return catalog;
}

const std::vector<LanguageModel>& builtInModels() {
    static const std::vector<LanguageModel> models = readBuiltInModels();
    return models;
}

const LanguageModel& builtInModel(std::string_view id) {
    return entryWithId(builtInModels(), "model", lowercased(id));
}

std::string summaryOf(const Part& part, const Catalog& catalog) {
    if (part.kind == PartKind::Nic) {
        return formatSpeed(part.nic().speed);
    }
    if (part.kind != PartKind::Server) {
        const SwitchSpec& spec = part.ports();
        return fmt::format("{} × {} {}", spec.portsAt(spec.fastestPort()), formatSpeed(spec.fastestPort()),
                           protocolTitle(spec.protocol));
    }
    const ServerSpec& server = part.server();
    if (part.isStorage()) {
        return formatByteRate(server.storage) + " to read or write";
    }
    const Part* nic = server.slots.empty() ? nullptr : catalog.findPart(server.slots.front().nic);
    const std::string nics = nic != nullptr ? fmt::format("{} × {}", server.gpuSlots(), formatSpeed(nic->nic().speed))
                                            : counted(server.gpuSlots(), "empty slot");
    return fmt::format("{} · {}", counted(server.gpus(), "GPU"), nics);
}

} // namespace railyard
