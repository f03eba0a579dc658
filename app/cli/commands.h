// The subcommands of railyard-cli. Each function gives one its options and its callback; main.cpp names them.
#pragma once

#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): the library's name
namespace CLI {
class App;
}

namespace railyard::cli {

enum ExitStatus { Done = 0, DesignHasErrors = 1, Refused = 2 };

/// Adds an argument that names a file, and must be given.
void addFile(CLI::App& command, const char* name, std::string& path, const char* help = "A .railyard file");

void defineNew(CLI::App& command);
void defineSample(CLI::App& command);
void defineGrow(CLI::App& command);
void defineEdit(CLI::App& command);
void defineCheck(CLI::App& command, ExitStatus& status);
void defineFix(CLI::App& command);
void defineWaive(CLI::App& command);
void definePath(CLI::App& command);
void defineFailures(CLI::App& command);
void definePlan(CLI::App& command);
void defineSimulate(CLI::App& command);
void defineScenarios(CLI::App& command);
void defineSchedule(CLI::App& command);
void defineTenants(CLI::App& command);
void defineCalibrate(CLI::App& command);
void defineCompare(CLI::App& command);
void defineExplore(CLI::App& command);
void defineForecast(CLI::App& command);
void definePropose(CLI::App& command);
void defineImport(CLI::App& command);
void defineExport(CLI::App& command);
void defineDiff(CLI::App& command, ExitStatus& status);
void defineAddresses(CLI::App& command);
void defineObserve(CLI::App& command, ExitStatus& status);
void definePart(CLI::App& command);
void defineCatalog(CLI::App& command);
void defineSteps(CLI::App& command);
void defineLessons(CLI::App& command);
void defineGlossary(CLI::App& command);
void defineMark(CLI::App& command);

} // namespace railyard::cli
