#include "core/explore/findings.h"

#include "core/physical/bill.h"

namespace railyard {
namespace {

std::string timeOf(const Candidate& own) {
    return formatDuration(Duration::fromSeconds(own.seconds));
}

std::string workOf(const Candidate& own) {
    return own.tokensPerSecond > 0 ? "a million tokens" : "a run";
}

std::string costOfWork(const Exploration& found, const Candidate& own) {
    if (own.costOfWork >= 100 || own.costOfWork <= 0) {
        return formatMoney(own.costOfWork, found.currency);
    }
    const std::string zero = formatMoney(0, found.currency);
    return fmt::format("{}{:.{}f}", zero.substr(0, zero.size() - 1), own.costOfWork,
                       std::max(2, 2 - static_cast<int>(std::floor(std::log10(own.costOfWork)))));
}

/// "3.2%", for two amounts that differ by that share of the second.
std::string apart(double one, double other) {
    const double share = std::abs(one / other - 1);
    return formatNumber(100 * share, share < 0.001 ? 2 : (share < 0.1 ? 1 : 0)) + "%";
}

/// "saves $1.2M on the network but takes 30% longer", against the recommended design.
std::string tradeOf(const Exploration& found, const Candidate& own, const Candidate& best) {
    const bool saves = own.networkCost < best.networkCost;
    const bool isFaster = own.seconds < best.seconds * (1 - 1e-4);
    const bool isSlower = own.seconds > best.seconds * (1 + 1e-4);
    const std::string money = formatMoney(std::abs(own.networkCost - best.networkCost), found.currency);
    const std::string cost = saves ? "saves " + money + " on the network"
                                   : (own.networkCost == best.networkCost ? "has a network of the same cost"
                                                                          : "costs " + money + " more for the network");
    const std::string time =
        isFaster ? "takes " + apart(own.seconds, best.seconds) + " less time"
                 : (isSlower ? "takes " + apart(own.seconds, best.seconds) + " longer" : "is no faster");
    return cost + (saves == isFaster ? " and " : " but ") + time;
}

std::string bindingLimit(const Exploration& found) {
    // The limits are tried in order, so the last that any design reached is the one that binds.
    const Candidate* nearest = nullptr;
    const auto need = [](const Candidate& own) {
        return own.leftOut == LeftOut::Budget ? own.networkCost
                                              : (own.leftOut == LeftOut::Power ? own.networkWatts : own.racks);
    };
    for (const Candidate& own : found.candidates) {
        const bool isNearer = nearest == nullptr || own.leftOut > nearest->leftOut ||
                              (own.leftOut == nearest->leftOut && need(own) < need(*nearest));
        nearest = isNearer && own.networkCost > 0 ? &own : nearest;
    }
    switch (nearest == nullptr ? LeftOut::No : nearest->leftOut) {
    case LeftOut::Budget:
        return fmt::format("No design meets the limits, and the budget binds: the cheapest network, {}, costs {}.",
                           nearest->title, formatMoney(nearest->networkCost, found.currency));
    case LeftOut::Power:
        return fmt::format(
            "No design meets the limits, and the power binds: within the budget, the least is {}, of {}.",
            formatPower(Power::fromWatts(nearest->networkWatts)), nearest->title);
    case LeftOut::Racks:
        return fmt::format(
            "No design meets the limits, and the racks bind: within the other limits, the fewest are {}, of {}.",
            formatNumber(nearest->racks), nearest->title);
    case LeftOut::Refused:
        return fmt::format("No design can run the workload: {}.", nearest->remark);
    default:
        return "No design has been weighed.";
    }
}

std::string cautionOn(const Candidate& candidate) {
    return candidate.relayCost == 0
               ? ""
               : fmt::format(
                     " Its rails do not meet, so expert traffic is relayed inside the servers. That adds up to {} to "
                     "an exchange where it is not overlapped, and rules out kernels that send straight to any GPU.",
                     formatPercent(candidate.relayCost));
}

} // namespace

bool ties(const Exploration& found, const Candidate& candidate) {
    const Candidate* best = found.recommended();
    return best != nullptr && &candidate != best && candidate.leftOut == LeftOut::No &&
           std::abs(candidate.seconds / best->seconds - 1) <= std::max({1e-4, best->error, candidate.error});
}

std::string summaryOf(const Exploration& found) {
    const Candidate* best = found.recommended();
    if (best == nullptr) {
        return bindingLimit(found);
    }
    std::string words = fmt::format("{} has the lowest cost of {}: {}, with the GPUs and their power counted.",
                                    best->title, workOf(*best), costOfWork(found, *best));
    if (!found.isComplete()) {
        return "Among the designs weighed so far, " + words;
    }
    words += cautionOn(*best);
    const auto cheapest = std::ranges::find_if(found.candidates, &Candidate::isOnFront);
    const auto fastest =
        std::find_if(found.candidates.rbegin(), found.candidates.rend(), std::mem_fn(&Candidate::isOnFront));
    if (cheapest->networkCost < best->networkCost) {
        words += fmt::format(" The cheapest {}{}.", tradeOf(found, *cheapest, *best),
                             ties(found, *cheapest) ? ", which is within the error" : "");
    }
    words += fastest->seconds < best->seconds * (1 - 1e-4)
                 ? fmt::format(" The fastest {}.", tradeOf(found, *fastest, *best))
                 : " No design is faster.";
    return words;
}

std::string verdictOn(const Exploration& found, const Candidate& candidate) {
    const Candidate* best = found.recommended();
    switch (candidate.leftOut) {
    case LeftOut::Budget:
        return "Its network is over the budget.";
    case LeftOut::Power:
        return "Its network draws too much power.";
    case LeftOut::Racks:
        return "It takes too many racks.";
    case LeftOut::Refused:
        return fmt::format("It cannot run the workload: {}.", candidate.remark);
    case LeftOut::Beaten:
        return fmt::format("It cannot take less than {}, which a cheaper design reaches, so it was not simulated.",
                           timeOf(candidate));
    default:
        break;
    }
    if (best == nullptr) {
        return "No other design meets the limits.";
    }
    if (&candidate == best) {
        return "It is the recommended design.";
    }
    const bool isAlike = std::abs(candidate.costOfWork / best->costOfWork - 1) < 1e-4;
    return fmt::format("Against the recommended design it {}, so {} {}.{}{}", tradeOf(found, candidate, *best),
                       workOf(candidate),
                       isAlike ? "costs the same"
                               : fmt::format("costs {} {}", apart(candidate.costOfWork, best->costOfWork),
                                             candidate.costOfWork > best->costOfWork ? "more" : "less"),
                       ties(found, candidate) && best->error > 0 ? " Their times tie within the expected error." : "",
                       cautionOn(candidate));
}

std::string assumptionsOf(const Brief& brief) {
    const auto mark = [&](const char* id) { return brief.options.contains(id) ? "" : " (an estimate)"; };
    return fmt::format(
        "The cluster is taken to run only this for {} years, at {} per GPU{} where a server has no price, "
        "and {} {} per kWh{}.",
        formatNumber(brief.years, 1), formatMoney(brief.gpuPrice, brief.currency()), mark("gpu-price"),
        brief.currency(), formatNumber(brief.energyPrice, 3), mark("kwh-price"));
}

std::vector<std::pair<std::string, std::string>> factsOf(const Exploration& found, const Candidate& candidate) {
    const bool hasRun = candidate.leftOut == LeftOut::No;
    const Candidate* best = found.recommended();
    return {{"Network", (candidate.lacksPrices ? "over " : "") + formatMoney(candidate.networkCost, found.currency)},
            {found.timeTitle, (hasRun ? "" : "at least ") + timeOf(candidate)},
            {"Cost of " + workOf(best != nullptr ? *best : candidate), hasRun ? costOfWork(found, candidate) : "–"},
            {"Network power", formatPower(Power::fromWatts(candidate.networkWatts))},
            {"Racks", formatNumber(candidate.racks)},
            {"Bisection", candidate.bisection},
            {"Worst failure", candidate.worstFailure}};
}

std::vector<std::vector<std::string>> tabulateOptions(const Exploration& found, bool all) {
    std::vector<std::vector<std::string>> rows;
    for (const Candidate* own : plottedOf(found)) {
        const bool isBest = own == found.recommended();
        if (own->leftOut != LeftOut::No || (!all && !own->isOnFront && !isBest && !own->recipe.empty())) {
            continue;
        }
        std::vector<std::string> header = {"Design"};
        std::vector<std::string> row = {own->title + (isBest ? " (recommended)" : (ties(found, *own) ? " (tie)" : ""))};
        for (const auto& [title, text] : factsOf(found, *own)) {
            header.push_back(title);
            row.push_back(text);
        }
        if (rows.empty()) {
            rows.push_back(header);
        }
        rows.push_back(row);
    }
    return rows;
}

std::vector<const Candidate*> plottedOf(const Exploration& found) {
    std::vector<const Candidate*> plotted;
    const Candidate* best = found.recommended();
    for (const Candidate& own : found.candidates) {
        // The dearest designs would squeeze the front into a corner.
        if (own.leftOut <= LeftOut::Beaten &&
            (own.isOnFront || (own.networkCost <= 3 * best->networkCost + 1 && own.seconds <= 5 * best->seconds))) {
            plotted.push_back(&own);
        }
    }
    if (found.own) {
        plotted.push_back(&*found.own);
    }
    return plotted;
}

Plot plotOptions(const Exploration& found) {
    using Dot = Plot::Dot;
    const std::vector<const Candidate*> plotted = plottedOf(found);
    const Candidate* best = found.recommended();
    const bool isBrief = best != nullptr && best->seconds < 1;
    Plot plot{.title =
                  fmt::format("{} of {}", formatNumber(found.candidates.size()), counted(found.sketched, "design")),
              .xTitle = fmt::format("network cost, in millions of {}", found.currency),
              .yTitle = fmt::format("{} ({})", found.timeTitle, isBrief ? "ms" : "s"),
              .series = {{}},
              .kinds = {"not simulated", "slower", "tie", "front", "recommended", "yours"}};
    for (const Candidate* own : plotted) {
        Dot& dot = plot.dots.emplace_back(Dot{{own->networkCost / 1e6, own->seconds * (isBrief ? 1e3 : 1)}});
        for (const auto& [isSo, kind] : {std::pair(own->leftOut == LeftOut::Beaten, Dot::Bound),
                                         {own->isOnFront, Dot::Front},
                                         {ties(found, *own), Dot::Tie},
                                         {own == best, Dot::Chosen},
                                         {own->recipe.empty(), Dot::Own}}) {
            dot.kind = isSo ? kind : dot.kind;
        }
        if (own->isOnFront) {
            plot.series.front().points.push_back(dot.at);
        }
    }
    return plot;
}

Design adopt(const Brief& brief, const Exploration& found, const Candidate& candidate, const Context& context) {
    constexpr std::size_t mostRows = 40;
    Design design = brief.build(candidate.recipe, context);
    OptionsConsidered considered{
        fmt::format("This design began as {}, one of {} that were weighed for {} and {}. {} {}{}", candidate.title,
                    formatNumber(found.candidates.size()), counted(candidate.gpus, "GPU"), brief.scenario.workload,
                    summaryOf(found), assumptionsOf(brief),
                    &candidate == found.recommended() ? "" : " " + verdictOn(found, candidate)),
        tabulateOptions(found)};
    considered.rows.resize(std::min(considered.rows.size(), mostRows));
    design.settings.considered = std::move(considered);
    return design;
}

} // namespace railyard
