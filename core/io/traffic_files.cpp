#include "core/io/traffic_files.h"

#include "core/base/limits.h"
#include "core/io/cell_numbers.h"
#include "core/io/csv_table.h"
#include "core/io/files.h"
#include "core/network/flows/flow_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace railyard {
namespace {

int rankIn(const std::string& cell, const char* column) {
    const double rank = toNumber(cell).value_or(-1);
    if (rank < 0 || rank > 1e9 || rank != static_cast<int>(rank)) {
        fail("{} must be a GPU's rank, counted from 0, not '{}'", column, excerpt(cell));
    }
    return static_cast<int>(rank);
}

double bytesIn(const std::string& cell) {
    const std::optional<double> whole = wholeNumberIn(cell);
    if (!whole && toNumber(cell) >= 0) {
        fail("'{}' is a fraction of a byte or has a thousands separator; write it without, or with a unit",
             excerpt(cell));
    }
    return whole && *whole <= 0x1p53 ? *whole : parseBytes(cell).count();
}

} // namespace

std::vector<Message> readTrafficMatrix(std::string_view text) {
    std::vector<Message> messages;
    readCsv(text, {{"src", true, {"source"}}, {"dst", true, {"destination", "dest"}}, {"bytes", true, {"size"}}},
            [&](const CsvRow& row) {
                if (std::ssize(messages) == limits::flows) {
                    fail("traffic holds at most {}", counted(limits::flows, "flow"));
                }
                messages.push_back({rankIn(row[0], "src"), rankIn(row[1], "dst"), bytesIn(row[2])});
            });
    if (messages.empty()) {
        fail("the matrix has no rows");
    }
    return messages;
}

std::vector<Message> loadTrafficMatrix(const std::filesystem::path& path) {
    return within(path.string(), [&] { return readTrafficMatrix(decodeText(readFile(path))); });
}

void saveFlowTrace(const std::filesystem::path& path, const TrafficRun& run) {
    std::string text = R"({"link_gbps": [)";
    const char* separator = "";
    for (const double capacity : run.flows.paths->capacities) {
        fmt::format_to(std::back_inserter(text), "{}{}", std::exchange(separator, ", "), capacity / 1.25e8);
    }
    text += "],\n\"flows\": [";
    std::vector<ResourceId> links;
    for (std::size_t index = 0; index < run.flows.paths->flows.size(); ++index) {
        const Flow& flow = run.flows.paths->flows[index];
        links.clear();
        for (const Usage& usage : flow.usages) {
            if (usage.share != std::floor(usage.share)) {
                fail("a trace needs one path for each flow: ECMP, one queue pair, and one port per GPU");
            }
            links.insert(links.end(), static_cast<std::size_t>(usage.share), usage.resource);
        }
        fmt::format_to(std::back_inserter(text), R"({}{{"bytes": {:.0f}, "links": [{}], "finish_us": {}}})",
                       index == 0 ? "\n" : ",\n", flow.bytes, fmt::join(links, ", "), run.flows.finishes[index] * 1e6);
    }
    within(path.string(), [&] { writeFileAtomically(path, [&](std::ostream& out) { out << text << "\n]}\n"; }); });
}

} // namespace railyard
