// The keys of a model's configuration. Each family of models has its own names for them, and what is never asked for
// is kept track of, since it may be what gives the model its size.
#pragma once

#include "core/base/json_fields.h"

#include <optional>
#include <regex>
#include <set>
#include <vector>

namespace railyard {

class ModelKeys {
public:
    /// The names of one thing. The first that is there, and not null, counts.
    using KeyNames = std::initializer_list<const char*>;

    explicit ModelKeys(const Json& config);

    /// Null if there is none.
    const Json* find(KeyNames names);
    /// Without `otherwise` it must be there. It may be 0 only if `otherwise` is.
    int count(KeyNames names, std::optional<int> otherwise = {});
    bool flag(const char* name, bool otherwise = false);
    /// In lower case, and empty if there is none.
    std::string text(KeyNames names);
    /// An entry for each layer, as text; none if there is no such list.
    std::vector<std::string> byLayer(const char* name, int layers);

    /// The keys that nobody has asked for, whose names hold a match of `wanted`, and that are not 0, false or empty.
    std::vector<std::string> unread(const std::regex& wanted) const;

private:
    std::vector<const Json*> objects_;
    std::set<std::string> asked_;
    std::string found_; ///< The name under which the last one was found.
};

} // namespace railyard
