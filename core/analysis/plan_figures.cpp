// The cost and power of the physical plan, in words and with their working.
#include "core/analysis/explanation.h"
#include "core/physical/chassis.h"
#include "core/physical/plan.h"

#include <fmt/format.h>

namespace railyard {
namespace {

std::string describeCounts(const PlanTotals& totals) {
    return fmt::format("{} in {}, {} in use, and {}{}.", counted(totals.links, "link"), counted(totals.cables, "cable"),
                       counted(totals.cages, "cage"), counted(totals.modules, "optical module"),
                       totals.twinPortModules > 0
                           ? fmt::format(", of which {} are twin-port", formatNumber(totals.twinPortModules))
                           : "");
}

std::string describeShares(const PhysicalPlan& plan, const std::string& currency) {
    static constexpr std::array titles = {"Switches", "NICs fitted", "Modules", "Cables"};
    std::array<double, titles.size()> costs{};
    std::array<int, titles.size()> counts{};
    for (const BillLine& line : plan.bill) {
        if (line.isNetwork()) {
            costs.at(static_cast<std::size_t>(line.category)) += line.total();
            counts.at(static_cast<std::size_t>(line.category)) += line.quantity + line.spares;
        }
    }
    std::string text;
    for (std::size_t i = 0; i < titles.size(); ++i) {
        if (counts[i] > 0) {
            text += fmt::format("{}: {} for {}\n", titles[i], formatMoney(costs[i], currency), formatNumber(counts[i]));
        }
    }

    return text + "Servers, the NICs that they ship with, racks, labour and tax are left out.";
}

Figure explainCost(const Fabric& fabric, const Analysis& analysis) {
    const PlanTotals& totals = analysis.plan->totals;
    const PriceList& prices = pricesOf(*fabric.design);
    const int gpus = analysis.counts.gpus;
    Figure cost{"Network cost", formatMoney(totals.networkCost, prices.currency),
                gpus > 0 ? formatMoney(totals.networkCost / gpus, prices.currency) + " per GPU · indicative"
                         : "indicative"};
    if (totals.unpricedLines > 0) {
        cost.caption += " · " + counted(totals.unpricedLines, "item has", "items have") + " no price";
    }
    cost.working = {
        {"What is counted", describeCounts(totals)},
        {"What it comes to", describeShares(*analysis.plan, prices.currency)},
        {"Prices",
         fmt::format(
             "{} of {}. Those that you have not entered or read from a quote are indicative, and mostly estimates.",
             fabric.design->settings.prices ? "This design's list" : "Railyard's list", prices.date)}};
    if (const std::optional<double>& ratio = analysis.networks.front().oversubscription.worst;
        ratio && *ratio < 0.9 * fabric.design->settings.targetRatio) {
        cost.working.push_back({"More uplinks than the target needs",
                                fmt::format("The fabric is at {}, and its target is {}. A part-filled unit is built "
                                            "whole, as NVIDIA advises; fewer servers per leaf would cost less.",
                                            formatRatio(*ratio), formatRatio(fabric.design->settings.targetRatio))});
    }

    if (const Cabling& cabling = analysis.plan->cabling; !cabling.misfits.empty()) {
        cost.caption += " · " + counted(cabling.misfits.size(), "link") + " cannot be cabled";
        cost.working.push_back({"No modules suit both ends", describeMisfit(fabric, cabling)});
    }

    return cost;
}

Figure explainPower(const Fabric& fabric, const Analysis& analysis) {
    const PhysicalPlan& plan = *analysis.plan;
    const PlanTotals& totals = plan.totals;
    const int gpus = analysis.counts.gpus;
    Figure power{"Network power", formatPower(totals.networkPower()),
                 gpus > 0 ? formatPower(totals.networkPower() / gpus) + " per GPU · at most" : "at most"};
    power.working = {
        {"The network", fmt::format("Switches without their modules: {}\nModules and copper plugs: {}",
                                    formatPower(totals.switchPower), formatPower(totals.opticsPower))},
        {"The hall",
         fmt::format(
             "Servers, with their NICs, add {}. In all it is {} at most and typically about {}, in {} of up to {}.",
             formatPower(totals.serverPower), formatPower(totals.serverPower + totals.networkPower()),
             formatPower(totals.typicalPower), counted(plan.layout.racks.size(), "rack"),
             formatPower(plan.layout.hall.rackPower))}};
    std::vector<std::string> estimated;
    for (const auto& [id, part] : fabric.design->parts()) {
        if (part.kind != PartKind::Nic && hasEstimatedChassis(part)) {
            estimated.push_back(part.name);
        }
    }

    if (!estimated.empty()) {
        power.caption += " · estimate";
        power.working.push_back(
            {"Estimates",
             fmt::format("The height or power of {} is an estimate. A part of your own can have the data sheet's.",
                         listed(estimated, 5))});
    }

    return power;
}

} // namespace

std::vector<Figure> explainPlan(const Fabric& fabric, const Analysis& analysis) {
    return {explainCost(fabric, analysis), explainPower(fabric, analysis)};
}

} // namespace railyard
