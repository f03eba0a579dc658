#include "app/cli/common/output.h"

#include "core/analysis/analysis.h"
#include "core/io/design_file.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

std::size_t widthOf(const std::string& text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace

void printTable(const TextTable& rows, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], widthOf(row[i]));
        }
    }
    for (const auto& row : rows) {
        std::string line(indent);
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += row[i] + std::string(widths[i] - widthOf(row[i]) + 2, ' ');
        }
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

void printJson(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void printNotes(const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
        fmt::print(stderr, "note: {}\n", note);
    }
}

void saveAndReport(const Design& design, const std::string& path, bool asJson, const std::vector<std::string>& notes,
                   const std::vector<Guess>& guesses) {
    saveDesign(path, design);
    printNotes(notes);
    const Counts counts = countParts(compileFabric(design));
    if (asJson) {
        Json json = savedJson(path, counts, notes);
        if (!guesses.empty()) {
            json["guesses"] = guessesJson(guesses);
        }
        printJson(json);
    } else {
        fmt::print("{}: {}, {}, {}, {}\n", path, counted(counts.servers, "server"), counted(counts.gpus, "GPU"),
                   counted(counts.switches, "switch", "switches"), counted(counts.links, "link"));
    }
}

} // namespace railyard::cli
