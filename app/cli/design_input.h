// The design that a command reads, with the parts that --fail and --slow name.
#pragma once

#include "app/cli/commands.h"
#include "core/fabric/fabric.h"

namespace railyard::cli {

struct DesignInput {
    std::string path;
    std::vector<std::string> failed;
    std::vector<std::string> slowed;

    void addTo(CLI::App& command);
    Fabric compile() const;
};

} // namespace railyard::cli
