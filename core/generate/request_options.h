// A generator's options as text, as the command line and lessons spell them.
#pragma once

#include "core/generate/topologies.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace railyard {

struct RequestOption {
    std::string id;   ///< Without the dashes.
    std::string type; ///< Empty for a flag.
    std::string help;
    std::optional<Option> particular; ///< If only some topologies take it.
    std::function<void(FabricRequest&, const std::string&)> set;
    std::string group;
};

const std::vector<RequestOption>& requestOptions();
/// Refuses an option that the topology does not take, and the lack of one that it needs.
Design generateFrom(std::string_view topologyId, const std::map<std::string, std::string>& options,
                    const Catalog& catalog);

} // namespace railyard
