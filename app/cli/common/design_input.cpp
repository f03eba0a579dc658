#include "app/cli/common/design_input.h"

#include "app/cli/common/long_job.h"
#include "app/cli/common/output.h"
#include "core/base/limits.h"
#include "core/io/import/import.h"
#include "core/model/faults.h"

#include <CLI/App.hpp>

namespace railyard::cli {

void addFile(CLI::App& command, const char* name, std::string& path, const char* help) {
    command.add_option(name, path, help)->required()->type_name("FILE");
}

Design openDesign(const std::string& path, const Catalog* catalog) {
    Imported opened = resultOfLongJob([&](const Context& context) { return loadOrImport(path, catalog, context); });
    printNotes(opened.allNotes());
    return std::move(opened.design);
}

void DesignInput::addTo(CLI::App& command) {
    addFile(command, "design", path);
    command.add_option("--fail", failed, "Take a device, or one port's link, out")
        ->type_name("NAME[:PORT]")
        ->allow_extra_args(false);
    command.add_option("--slow", slowed, "Scale the rates of a device, or of one link")
        ->type_name("NAME[:PORT]=FRACTION")
        ->allow_extra_args(false);
}

Fabric DesignInput::compile() const {
    Design design = openDesign(path);
    for (const std::string& entry : slowed) {
        const std::size_t equals = entry.rfind('=');
        const std::optional<double> fraction = toNumber(entry.substr(equals + 1));
        if (equals == std::string::npos || !fraction || *fraction < limits::leastHealth || *fraction > 1) {
            fail("--slow takes NAME[:PORT]=FRACTION, with a fraction above 0 and at most 1, not '{}'", excerpt(entry));
        }
        setHealthByName(design, entry.substr(0, equals), *fraction);
    }
    for (const std::string& place : failed) {
        setHealthByName(design, place, 0);
    }
    return compileFabric(design);
}

std::pair<std::string, std::string> splitAtEquals(const std::string& text, const char* form) {
    const std::size_t at = text.rfind('=');
    if (at == std::string::npos) {
        fail("expected {}, not '{}'", form, excerpt(text));
    }
    return {text.substr(0, at), text.substr(at + 1)};
}

} // namespace railyard::cli
