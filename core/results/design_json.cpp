// The JSON of the commands that make, compare or list designs and their parts.
#include "core/analysis/analysis.h"
#include "core/analysis/wiring_diff.h"
#include "core/catalog/part_json.h"
#include "core/growth/growth.h"
#include "core/io/survey/guesses.h"
#include "core/results/phases_json.h"

#include <nlohmann/json.hpp>

namespace railyard {

Json savedJson(const std::string& path, const Counts& counts, const std::vector<std::string>& notes) {
    return {{"design", path},        {"servers", counts.servers},
            {"gpus", counts.gpus},   {"switches", counts.switches},
            {"links", counts.links}, {"notes", notes}};
}

Json guessesJson(const std::vector<Guess>& guesses) {
    Json json = Json::array();
    for (const Guess& guess : guesses) {
        json.push_back({{"topic", guessTopics.of(guess.topic)},
                        {"value", guess.value},
                        {"evidence", guess.evidence},
                        {"devices", guess.devices}});
    }
    return json;
}

Json exportJson(const std::string& path, const std::string& format) {
    return {{"file", path}, {"format", format}};
}

Json growJson(const Growth& growth) {
    Json json = {
        {"added_servers", growth.servers.size()}, {"added_switches", growth.switches}, {"added_links", growth.links},
        {"kept_links", growth.keptLinks},         {"moved_links", Json::array()},      {"notes", growth.notes}};
    for (const MovedLink& link : growth.moved) {
        json["moved_links"].push_back(
            {{"stays_at", link.fixedEnd}, {"from", link.from}, {"to", link.to.empty() ? Json() : Json(link.to)}});
    }
    return json;
}

Json phaseJson(const BuildPhase& phase) {
    Json bill = Json::array();
    for (const BillLine& line : phase.bill) {
        bill.push_back({{"category", categories.of(line.category)},
                        {"network", line.network ? Json(networkRoles.of(*line.network)) : Json()},
                        {"item", line.item},
                        {"description", line.description},
                        {"quantity", line.quantity},
                        {"spares", line.spares},
                        {"total", line.price ? jsonNumber(line.total()) : Json()}});
    }
    return {{"servers", phase.servers},
            {"added_switches", phase.switches},
            {"added_links", phase.links},
            {"network_cost", jsonNumber(phase.networkCost)},
            {"bill", bill}};
}

Json phasingJson(const Phasing& phasing) {
    Json json = {{"currency", phasing.currency},
                 {"now", phaseJson(phasing.now)},
                 {"later", phaseJson(phasing.later)},
                 {"recabling", Json()}};
    if (const std::optional<Recabling>& other = phasing.recabling) {
        json["recabling"] = {{"cost_now", jsonNumber(other->costNow)},
                             {"cost_later", jsonNumber(other->costLater)},
                             {"moved_links", other->movedLinks}};
    }
    return json;
}

Json diffJson(const WiringDiff& diff) {
    Json list = Json::array();
    for (const Difference& own : diff.differences) {
        Json entry = {{"change", mismatches.of(own.change)}};
        const auto addSide = [&](const std::string& side, const std::string& text, Bandwidth speed) {
            entry[side] = text.empty() ? Json() : Json(text);
            entry[side + "_gbps"] =
                text.empty() || own.change <= Mismatch::ExtraDevice ? Json() : jsonNumber(speed.gbps());
        };
        addSide("planned", own.planned, own.plannedSpeed);
        addSide("built", own.built, own.builtSpeed);
        list.push_back(std::move(entry));
    }
    return {{"differences", list}, {"same_links", diff.sameLinks}, {"notes", diff.notes}};
}

Json catalogJson(const Catalog& catalog) {
    Json json;
    for (const Part& part : catalog.parts) {
        json["parts"].push_back(partToJson(part));
    }
    for (const LanguageModel& model : builtInModels()) {
        json["models"].push_back(
            {{"id", model.id}, {"name", model.name}, {"parameters", jsonNumber(model.parameters())}});
    }
    return json;
}

} // namespace railyard
