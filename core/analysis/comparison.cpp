#include "core/analysis/comparison.h"

#include "core/analysis/explanation.h"
#include "core/physical/plan.h"

#include <fmt/format.h>

namespace railyard {

std::vector<ComparedFigure> figuresToCompare(const Fabric& fabric, const Analysis& analysis) {
    using enum ComparedFigure::Better;
    const Network& network = fabric.gpuNetwork();
    const NetworkAnalysis& result = analysis.networks.front();
    const double gpus = analysis.counts.gpus;
    std::vector<ComparedFigure> rows;
    const auto count = [&](const char* id, const char* title, double value, ComparedFigure::Better better) {
        rows.push_back({id, title, formatNumber(value), value, better});
    };
    count("gpus", "GPUs", gpus, Neither);
    count("gpu-servers", "GPU servers", analysis.counts.servers - analysis.counts.storageServers, Neither);
    count("switches", "Switches", static_cast<double>(network.switches.size()), Less);
    count("links", "Links", static_cast<double>(network.links.size()), Less);
    // A dragonfly or torus has no tier above, and so no ratio to rank.
    const bool hasRatio = !result.oversubscription.tiers.empty() && !network.structure.hasGroups();
    rows.push_back({"oversubscription", "Oversubscription", explainNetwork(fabric, analysis, 0)[RatioFigure].value,
                    hasRatio ? result.oversubscription.worst : std::nullopt, Less});
    ComparedFigure bisection{"bisection", "Bisection", "–", {}, More, "Gb/s"};
    ComparedFigure perGpu{"bisection-a-gpu", "Bisection per GPU", "–", {}, More, "Gb/s"};
    if (const std::optional<Bisection>& cut = result.bisection; cut && gpus > 0) {
        const auto aGpu = [&](Bandwidth whole) {
            return Bandwidth::fromGbps(std::round(whole.gbps() / gpus * 10) / 10);
        };
        const Bisection each{.lower = aGpu(cut->lower), .upper = aGpu(cut->upper)};
        bisection.text = describeInterval(*cut);
        bisection.value = cut->lower.gbps();
        perGpu.text = describeInterval(each);
        perGpu.value = each.lower.gbps();
    }
    rows.insert(rows.end(), {bisection, perGpu});
    // A torus gives each chip several links, which the other rows do not show.
    Bandwidth injection;
    for (const NodeIndex server : network.servers) {
        for (const Neighbour& peer : network.neighbours(server)) {
            injection += fabric.nodes[server].gpus() > 0 ? fabric.capacity(peer.arc) / gpus : Bandwidth();
        }
    }
    rows.push_back({"links-of-a-gpu", "Bandwidth per GPU",
                    formatBandwidth(Bandwidth::fromGbps(std::round(injection.gbps()))), injection.gbps(), Neither,
                    "Gb/s"});
    const std::optional<Hops>& hops = result.hops;
    rows.push_back(
        hops ? ComparedFigure{"hops", "Hops",
                              fmt::format("{} at most · mean {}", hops->diameter, formatNumber(hops->mean, 2)),
                              hops->mean, Less}
             : ComparedFigure{"hops", "Hops", "–"});
    const PlanTotals& totals = analysis.plan->totals;
    const std::string& currency = pricesOf(*fabric.design).currency;
    // Sums in two currencies cannot be ranked.
    const auto cost = [&](const char* id, const char* title, double amount) {
        rows.push_back({id, title, formatMoney(amount, currency),
                        currency == indicativePrices().currency ? std::optional(amount) : std::nullopt, Less,
                        currency});
    };
    const auto power = [&](const char* id, const char* title, Power drawn) {
        rows.push_back({id, title, formatPower(drawn), drawn.watts(), Less, "W"});
    };
    cost("network-cost-indicative", "Network cost, indicative", totals.networkCost);
    cost("cost-a-gpu", "Network cost per GPU", totals.networkCost / std::max(gpus, 1.0));
    power("network-power", "Network power", totals.networkPower());
    power("power-a-gpu", "Network power per GPU", totals.networkPower() / std::max(gpus, 1.0));
    count("problems", "Problems",
          static_cast<double>(std::ranges::count_if(
              analysis.problems, [](const Problem& problem) { return problem.severity != Severity::Note; })),
          Neither);
    return rows;
}

std::vector<bool> bestOf(const std::vector<ComparedFigure>& row) {
    std::vector<double> merits;
    for (const ComparedFigure& figure : row) {
        const bool ranks = figure.value && figure.better != ComparedFigure::Neither;
        merits.push_back(ranks ? *figure.value * (figure.better == ComparedFigure::More ? 1 : -1) : std::nan(""));
    }
    double most = -HUGE_VAL;
    for (const double merit : merits) {
        most = std::fmax(most, merit);
    }
    // Figures that are closer than they are printed count as alike too.
    const double error = row.empty() ? 0 : std::max(1e-3, std::ranges::max(row, {}, &ComparedFigure::error).error);
    const auto isBest = [&](double merit) { return merit >= most - error * std::abs(most); };
    const bool oneIsWorse =
        std::ranges::any_of(merits, [&](double merit) { return !std::isnan(merit) && !isBest(merit); });
    std::vector<bool> best;
    best.reserve(merits.size());
    for (const double merit : merits) {
        best.push_back(oneIsWorse && isBest(merit));
    }
    return best;
}

std::vector<std::vector<ComparedFigure>> sideBySide(const std::vector<std::vector<ComparedFigure>>& designs) {
    std::vector<std::vector<ComparedFigure>> rows;
    for (std::size_t design = 0; design < designs.size(); ++design) {
        for (std::size_t row = 0; row < designs[design].size(); ++row) {
            if (row == rows.size()) {
                rows.emplace_back(designs.size(), designs[design][row]);
                for (ComparedFigure& lacking : rows.back()) {
                    lacking.text = "–";
                    lacking.value.reset();
                }
            }
            rows[row][design] = designs[design][row];
        }
    }
    return rows;
}

} // namespace railyard
