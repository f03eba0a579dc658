#include "core/catalog/model_keys.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

namespace railyard {

ModelKeys::ModelKeys(const Json& config) : objects_{&config} {
    if (!config.is_object()) {
        fail("a model's configuration is a JSON object");
    }
    // A model that also sees keeps its language part one level down.
    if (const Json* part = find({"text_config", "llm_config", "language_config"}); part && part->is_object()) {
        objects_ = {part};
    }
    for (const char* name : {"attn_config", "ffn_config"}) {
        if (const Json* part = find({name}); part != nullptr && part->is_object()) {
            objects_.push_back(part);
        }
    }
}

const Json* ModelKeys::find(KeyNames names) {
    asked_.insert(names.begin(), names.end());
    for (const char* name : names) {
        for (const Json* object : objects_) {
            if (const auto value = object->find(name); value != object->end() && !value->is_null()) {
                found_ = name;
                return &*value;
            }
        }
    }
    return nullptr;
}

int ModelKeys::count(KeyNames names, std::optional<int> otherwise) {
    if (const Json* value = find(names)) {
        return asInteger(*value, found_, otherwise == 0 ? 0 : 1, 10'000'000);
    }
    if (!otherwise) {
        fail("this is not the configuration of a transformer: it lacks '{}'", *names.begin());
    }
    return *otherwise;
}

bool ModelKeys::flag(const char* name, bool otherwise) {
    const Json* value = find({name});
    return value == nullptr ? otherwise : flagField({{name, *value}}, name);
}

std::string ModelKeys::text(KeyNames names) {
    const Json* value = find(names);
    return value == nullptr ? "" : lowercased(asText(*value, found_));
}

std::vector<std::string> ModelKeys::byLayer(const char* name, int layers) {
    const Json* list = find({name});
    std::vector<std::string> entries;
    if (list != nullptr && list->is_string()) {
        for (const char letter : list->get_ref<const std::string&>()) {
            entries.emplace_back(1, letter);
        }
    } else if (list != nullptr && list->is_array()) {
        for (const Json& entry : *list) {
            entries.push_back(entry.is_string() ? entry.get<std::string>() : entry.dump());
        }
    }
    if (!entries.empty() && std::ssize(entries) != layers) {
        fail("'{}' tells of {} layers, and the model has {}", name, entries.size(), layers);
    }
    return entries;
}

std::vector<std::string> ModelKeys::unread(const std::regex& wanted) const {
    std::vector<std::string> names;
    for (const Json* object : objects_) {
        for (const auto& [name, value] : object->items()) {
            const bool isSet = !value.empty() && value != 0 && (!value.is_boolean() || value.get<bool>());
            if (isSet && !asked_.contains(name) && std::regex_search(excerpt(name), wanted)) {
                names.push_back("'" + excerpt(name) + "'");
            }
        }
    }
    return names;
}

} // namespace railyard
