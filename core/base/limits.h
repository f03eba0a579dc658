// Sizes past which input is refused, before memory is spent on it. docs/files.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace railyard::limits {

constexpr std::uintmax_t fileBytes = 512ULL << 20U;
constexpr std::ptrdiff_t lines = 20'000'000;
constexpr int jsonDepth = 16;
/// The keys of an object, or the objects of a list, that are held at once. The library's time grows with their square.
constexpr int jsonMembers = 20'000;
constexpr int jsonValues = 5'000'000;
constexpr int dotDepth = 32;
/// DOT and YAML are read as trees, which take some sixty times the file's size.
constexpr std::uintmax_t treeFileBytes = 32ULL << 20U;
constexpr std::uintmax_t lessonBytes = 1ULL << 20U;
constexpr int lessonSteps = 200;
constexpr int pageLinks = 100'000; ///< The links of a design in a page for a browser.
constexpr int lessonChoices = 6;
constexpr std::size_t handInBytes = std::size_t{32} << 20U;
constexpr int devices = 1'000'000;
constexpr int links = 4'000'000;
constexpr int largestId = 50'000'000;
constexpr int portsPerDevice = 4096;
constexpr int cpus = 8;
constexpr int nameBytes = 255;
constexpr int ownParts = 2000;
constexpr int reasonBytes = 2000;
constexpr int notes = 10'000;
constexpr int noteBytes = 4000;
constexpr int scenarios = 1000;
constexpr int prices = 10'000;
constexpr int quoteRows = 1'048'576; ///< A spreadsheet has no more.
constexpr double price = 1e12;
constexpr int rackUnits = 100;
constexpr int racksPerRow = 10'000;
constexpr int rackRows = 1'000'000;
constexpr int optionBytes = 1'000'000;
constexpr int leastMtu = 256;
constexpr int largestMtu = 65536;
constexpr int largestLid = 65535;
/// Less than this is a failure in all but name, and would only make times overflow.
constexpr double leastHealth = 1e-6;
constexpr int requests = 2'000'000;
constexpr int flows = 2'000'000;
/// Summed over all flows.
constexpr double flowHops = 20e6;
constexpr double hashedPaths = 20e6;
constexpr int packetConnections = 300'000;
constexpr int packetSends = 1'000'000;
constexpr double packetRoutes = 30e6; ///< The switches times the leaves that traffic goes to.
constexpr int tenants = 1000;
constexpr std::size_t readings = 50'000'000;
constexpr std::size_t counterSeries = 2'000'000;
constexpr int templateDepth = 16;
constexpr std::size_t configurationBytes = std::size_t{128} << 20U;
constexpr int jobs = 2'000'000;
constexpr int tokensPerRequest = 10'000'000;
constexpr double promptBlocks = 50e6;
/// The passes of a microbatch through a stage, in one training step.
constexpr double passes = 4e6;
constexpr double outputTokens = 2e9;
constexpr double slowestGbps = 0.001;
constexpr double fastestGbps = 1e6;
constexpr double coordinate = 1e8;

} // namespace railyard::limits
