#include "ui/canvas/tools/layer_menus.h"

#include "core/growth/layer_choices.h"
#include "ui/canvas/tools/server_groups.h"
#include "ui/theme/text.h"

namespace railyard {
namespace {

using ChoicesOfType = std::function<std::vector<DropChoice>(const Part&)>;

void offerByType(DropPlan& plan, const Document& document, const QString& layer, const std::vector<Part>& types,
                 const ChoicesOfType& choicesOf) {
    const auto titleOf = [catalog = document.catalog()](const Part& type) {
        return toQt(type.name + " · " + summaryOf(type, *catalog));
    };
    plan.heading = layer.arg(titleOf(types.front()));
    if (!spareSwitches(document.design(), types.front().id).empty()) {
        plan.heading += "\n" + Words::tr("The unwired ones on the canvas are used first.");
    }
    plan.choices = choicesOf(types.front());
    std::vector<DropChoice> others;
    for (const Part& type : std::span(types).subspan(1)) {
        others.push_back({.label = titleOf(type), .submenu = [choicesOf, type] { return choicesOf(type); }});
    }
    if (!others.empty()) {
        plan.choices.push_back({.label = Words::tr("Another switch"), .submenu = [others] { return others; }});
    }
}

QString labelOfRails(const RailChoice& choice, int servers) {
    const auto [size, railsPerLeaf] = choice.layout;
    const QString unit = countOf(size, Noun::Server);
    QStringList parts = {choice.units == 1
                             ? Words::tr("1 unit of %1").arg(unit)
                             : (servers % size == 0 ? Words::tr("%1 units of %2") : Words::tr("%1 units of up to %2"))
                                   .arg(choice.units)
                                   .arg(unit),
                         countOf(choice.leaves, Noun::Leaf)};
    if (railsPerLeaf > 1) {
        parts.last() +=
            (choice.leaves == 1 ? Words::tr(" for all %1 rails") : Words::tr(" of %1 rails each")).arg(railsPerLeaf);
    }
    if (!choice.bestRatio) {
        parts.append(Words::tr("no ports for spines"));
    } else if (*choice.bestRatio > 1) {
        parts.append(Words::tr("%1 at best under spines").arg(toQt(formatRatio(*choice.bestRatio))));
    }
    return parts.join(" · ");
}

QString labelOfSpines(const SpineChoice& choice) {
    if (!choice.refusal.empty()) {
        return asSentence(toQt(choice.refusal));
    }
    const UpperTiers& tiers = choice.plan.tiers;
    return Words::tr("%1 · %2, and %3 per leaf")
        .arg(toQt(formatRatio(choice.ratio)),
             countOf(tiers.spines, Noun::Spine) +
                 (tiers.cores > 0 ? Words::tr(" under a core of %1").arg(tiers.cores) : ""),
             countOf(tiers.uplinks, Noun::Uplink));
}

} // namespace

void offerRails(DropPlan& plan, const Document& document, const std::vector<DeviceId>& servers, RailCount count) {
    const RailDemand demand = demandOfRails(document.design(), servers, count);
    const std::vector<Part> types = leafTypesFor(document.design(), *document.catalog(), demand);
    const auto editorFor = [servers, count](const Part& type, RailLayout layout) {
        return [servers, count, type, layout](Draft& draft) {
            useUpSpares(draft, addRails(draft, servers, type, count, layout));
            untangle(draft, servers);
        };
    };
    if (demand.servers == 0) {
        plan.choices = {{plan.undoLabel, editorFor(types.front(), {})}};
        return;
    }
    offerByType(plan, document, Words::tr("Leaves: %1"), types, [demand, editorFor](const Part& type) {
        std::vector<DropChoice> choices;
        for (const RailChoice& choice : railChoices(demand, type)) {
            choices.push_back({labelOfRails(choice, demand.servers), editorFor(type, choice.layout)});
        }
        return choices;
    });
}

void offerSpines(DropPlan& plan, const Document& document, const std::vector<DeviceId>& leaves) {
    offerByType(plan, document, Words::tr("Spines: %1"), spineTypesFor(document.design(), *document.catalog(), leaves),
                [design = document.design(), leaves](const Part& type) {
                    std::vector<DropChoice> choices;
                    for (const SpineChoice& choice : spineChoices(design, leaves, type)) {
                        choices.push_back({labelOfSpines(choice),
                                           [leaves, type, ratio = choice.ratio](Draft& draft) {
                                               useUpSpares(draft, addSpineLayer(draft, leaves, ratio, &type));
                                           },
                                           choice.refusal.empty()});
                    }
                    return choices;
                });
}

} // namespace railyard
