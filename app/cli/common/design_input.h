// The design that a command reads, with the parts that --fail and --slow name.
#pragma once

#include "app/cli/commands.h"
#include "core/catalog/catalog.h"
#include "core/fabric/fabric.h"

namespace railyard::cli {

/// A design file, or any file that `import` reads, whose guesses are then printed as notes.
Design openDesign(const std::string& path, const Catalog* catalog = nullptr);

struct DesignInput {
    std::string path;
    std::vector<std::string> failed;
    std::vector<std::string> slowed;

    void addTo(CLI::App& command);
    Fabric compile() const;
};

/// At the last one. `form` is what the error asks for.
std::pair<std::string, std::string> splitAtEquals(const std::string& text, const char* form);

} // namespace railyard::cli
