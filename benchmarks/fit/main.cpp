// railyard-fit: fits resources/catalog/calibration.json to published runs, or checks that its errors have not grown.
#include "benchmarks/fit/fitting.h"
#include "core/base/series.h"
#include "core/io/csv_table.h"
#include "core/io/files.h"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

namespace railyard::fit {
namespace {

const std::filesystem::path root = RAILYARD_SOURCE;
const std::filesystem::path folder = root / "benchmarks" / "fit";
const std::filesystem::path calibrationFile = root / "resources" / "catalog" / "calibration.json";
const std::filesystem::path resultsFile = folder / "results.json";

double quantileOf(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double place = share * static_cast<double>(values.size() - 1);
    return std::lerp(values[static_cast<std::size_t>(place)], values[static_cast<std::size_t>(std::ceil(place))],
                     std::fmod(place, 1));
}

/// For each figure, the number of runs and the quantiles of their errors. A run's error is its median in that figure.
Json summarise(const std::vector<PublishedRun>& runs, const Misses& misses, bool listsRuns = false) {
    std::map<std::string, std::vector<double>> byFigure;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        std::map<std::string, std::vector<double>> own;
        for (std::size_t measure = 0; measure < misses[run].size(); ++measure) {
            own[runs[run].measures[measure].figure].push_back(std::expm1(misses[run][measure]));
        }
        std::string line;
        for (auto& [figure, errors] : own) {
            line += fmt::format("  {} {:+.0f}%", figure, 100 * quantileOf(errors, 0.5));
            std::ranges::transform(errors, errors.begin(), [](double error) { return std::abs(error); });
            byFigure[figure].push_back(quantileOf(errors, 0.5));
        }
        if (listsRuns) {
            fmt::print("{}{}\n", runs[run].name, line);
        }
    }
    Json json;
    for (const auto& [figure, errors] : byFigure) {
        const auto at = [&own = errors](double share) { return std::round(1000 * quantileOf(own, share)) / 1000; };
        json[figure] = {{"runs", errors.size()}, {"median", at(0.5)}, {"p80", at(0.8)}};
    }
    return json;
}

void print(const std::string& title, const Json& summary) {
    fmt::print("\n| {} | Runs | Median error | 80% are within |\n|---|---|---|---|\n", title);
    for (const auto& [figure, own] : summary.items()) {
        fmt::print("| {} | {} | {:.1f}% | {:.0f}% |\n", figure, own["runs"].get<int>(),
                   100 * own["median"].get<double>(), 100 * own["p80"].get<double>());
    }
}

std::vector<Constant> constantsOf(const std::string& workload) {
    std::vector<Constant> constants;
    readCsv(readFile(folder / "constants.csv"), {{"workload"}, {"constant"}, {"start"}, {"spread"}, {"most"}},
            [&](const CsvRow& row) {
                if (row[0] == workload) {
                    constants.push_back(
                        {Json::json_pointer(row[1]), std::stod(row[2]), std::stod(row[3]), std::stod(row[4])});
                }
            });
    return constants;
}

void save(const std::filesystem::path& path, const Json& json) {
    writeFileAtomically(path, [&](std::ostream& out) { out << json.dump(1) << '\n'; });
}

void refit(const std::string& workload, int rounds, Json& calibration, Json& results) {
    const std::vector<PublishedRun> runs = readRuns(folder / (workload + ".csv"));
    const std::vector<Constant> constants = constantsOf(workload);
    Fitting fitting(calibration, constants, runs);
    fitting.solve(rounds);
    calibration = fitting.calibration();
    Json& own = results[workload] = {
        {"fitted", summarise(runs, fitting.misses())},
        {"source left out", summarise(runs, fitting.missesLeavingOut(&PublishedRun::source))},
        {"generation left out", summarise(runs, fitting.missesLeavingOut(&PublishedRun::generation))}};
    for (const auto& [figure, errors] : own["source left out"].items()) {
        const double usual = errors["p80"];
        calibration["expected_errors"][figure] = usual;
        // The generations that were measured are more alike than one that was not need be.
        calibration["expected_errors"][figure + ".unmeasured"] =
            std::round(1500 * std::max<double>(usual, own["generation left out"][figure]["p80"])) / 1000;
    }
    std::set<std::string> measured;
    for (const PublishedRun& run : runs) {
        measured.insert({run.generation, run.transport});
    }
    measured.erase("");
    calibration["measured"][workload] = measured;
    for (const auto& [title, summary] : own.items()) {
        print(workload + ", " + title, summary);
    }
    for (std::size_t constant = 0; constant < constants.size(); ++constant) {
        own["runs of each constant"][constants[constant].place.to_string()] =
            fmt::format("{}", fmt::join(fitting.runsOf(constant), " "));
    }
    if (const std::filesystem::path unseen = folder / (workload + "_unseen.csv"); std::filesystem::exists(unseen)) {
        const std::vector<PublishedRun> others = readRuns(unseen);
        print(workload + ", never fitted",
              own["never fitted"] = summarise(others, missesOf(others, readCalibration(calibration.dump()))));
    }
}

/// Returns whether no error is larger than the last fit recorded.
bool check(const std::string& workload, const Json& calibration, const Json& results, bool listsRuns) {
    bool holds = true;
    for (const auto& [title, ending] : {std::pair("fitted", ".csv"), {"never fitted", "_unseen.csv"}}) {
        if (!results.at(workload).contains(title)) {
            continue;
        }
        const std::vector<PublishedRun> runs = readRuns(folder / (workload + ending));
        const Json summary = summarise(runs, missesOf(runs, readCalibration(calibration.dump())), listsRuns);
        print(workload + ", " + title, summary);
        for (const auto& [figure, own] : summary.items()) {
            for (const char* quantile : {"median", "p80"}) {
                if (const double before = results[workload][title].at(figure)[quantile];
                    own[quantile] > before + 0.002) {
                    fmt::print(stderr, "The {} error of {} has grown from {} to {}.\n", quantile, figure, before,
                               own[quantile].get<double>());
                    holds = false;
                }
            }
        }
    }
    return holds;
}

int run(int argc, char** argv) {
    std::vector<std::string> workloads = {"collectives", "training", "serving"};
    int rounds = 0;
    bool listsRuns = false;
    CLI::App app("Checks the errors on published runs, or fits the constants again.");
    app.add_option("workloads", workloads, "By default all")->check(CLI::IsMember(workloads));
    app.add_option("--refit", rounds, "Fit for at most this many rounds, and write the constants and their errors");
    app.add_flag("--runs", listsRuns, "List the error of each run");
    CLI11_PARSE(app, argc, argv);
    Json calibration = parseJson(readFile(calibrationFile));
    Json results = parseJson(readFile(resultsFile));
    bool holds = true;
    for (const std::string& workload : workloads) {
        if (rounds > 0) {
            refit(workload, rounds, calibration, results);
            save(calibrationFile, calibration);
            save(resultsFile, results);
        } else {
            holds = check(workload, calibration, results, listsRuns) && holds;
        }
    }
    return holds ? 0 : 1;
}

} // namespace
} // namespace railyard::fit

int main(int argc, char** argv) {
    try {
        return railyard::fit::run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "railyard-fit: %s\n", error.what());
        return 2;
    }
}
