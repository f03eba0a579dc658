#include "core/explore/brief.h"

#include "core/base/text.h"
#include "core/physical/plan_edits.h"
#include "core/scenarios/scenarios.h"

#include <bit>
#include <numeric>

namespace railyard {
namespace {

constexpr int mostSketches = 100'000;
/// By default a unit is the largest, a compact one, or a power of two.
constexpr std::size_t usualUnitSizes = 3;
using Texts = std::vector<std::string>;

OptionTable<BriefChoices> declareBrief() {
    using Own = BriefChoices;
    const OptionType<double> amount{OptionKind::Text, "AMOUNT", parseAmount,
                                    [](double value) { return fmt::format("{}", value); }};
    OptionTable<Own> all;
    all.add("gpus", &Own::gpus, option::count(), "GPUs", "The number of GPUs")
        .range(2, 524'288, "the number of GPUs")
        .require()
        .startAt("1024");
    all.add("server", &Own::servers, option::list("IDS"), "Server", "The types of server")
        .require("'railyard-cli catalog' lists the ids")
        .startAt("dgx-h100");
    all.add("budget", &Own::budget, amount, "Budget", "The most that the network may cost").unsetAs("any");
    all.add("max-kw", &Own::mostKilowatts, option::number("KW"), "Network power, in kW",
            "The most that the network may draw")
        .range(0.001, 1e7, "the limit on power")
        .unsetAs("any");
    all.add("max-racks", &Own::mostRacks, option::count(), "Racks", "The most racks, with those of the servers")
        .range(1, 1e6, "the limit on racks")
        .unsetAs("Any");
    all.add("topology", &Own::topologies, option::list("IDS"), "Topologies",
            "The topologies; by default rail-optimized, rail-only and leaf-spine")
        .unsetAs("all three");
    all.add("switch", &Own::switches, option::list("IDS"), "Switches",
            "The types of switch; by default one of each size and protocol that the NICs can join")
        .unsetAs("all that suit");
    all.add("oversubscription", &Own::ratios, option::list("RATIOS"), "Ratios",
            "The ratios at the leaves; by default 1, 1.5, 2, 3, 4 and 8")
        .unsetAs("1 to 8");
    all.add("planes", &Own::planes, option::list("COUNTS"), "Planes",
            "The numbers of planes; by default as the NICs need, 2 and 4")
        .unsetAs("1 to 4");
    all.add(
           "servers-per-leaf", &Own::unitSizes, option::list("COUNTS"), "Servers per leaf",
           "The sizes of a unit; by default the largest, a compact one, and the largest power of two of NVLink domains")
        .unsetAs("sensible ones");
    all.add("years", &Own::years, option::number("YEARS"), "Lifetime, in years", "The cluster's lifetime")
        .range(0.1, 30, "the lifetime in years");
    all.add("gpu-price", &Own::gpuPrice, amount, "Price of a GPU",
            "The price of a GPU with its share of the server, where that has no price; the default is an estimate");
    all.add("kwh-price", &Own::energyPrice, amount, "Price of a kWh", "The price of a kWh; the default is an estimate");
    all.add("price", &Own::prices, option::list("ITEM=AMOUNT"), "Other prices",
            "The unit price of a part, or of a family of cables or modules")
        .unsetAs("qm9700=28k");
    all.add("exhaustive", &Own::exhaustive, option::flag("If it could win", "Always"), "Simulate a design",
            "Also simulate the designs that cannot reach the front");
    return all;
}

Texts orElse(const Texts& given, const Texts& usual) {
    return given.empty() ? usual : given;
}

/// The first switch stands for all that differ from it only in their maker.
Texts usualSwitches(const Catalog& catalog) {
    Texts ids;
    std::set<std::tuple<Protocol, int, double>> kinds;
    for (const Part& part : catalog.parts) {
        if (part.kind == PartKind::Switch && !part.plain && part.ports().cageSpeed.gbps() >= 200 &&
            part.ports().protocol != Protocol::Slingshot &&
            (kinds.emplace(part.ports().protocol, part.ports().cages, part.ports().cageSpeed.gbps()).second ||
             part.price)) {
            ids.push_back(part.id);
        }
    }
    return ids;
}

/// Counts the designs of a brief, and keeps one of each that come out alike.
class Sketcher {
public:
    explicit Sketcher(const Brief& brief) : brief_(brief), catalog_(*brief.catalog) {
        const Texts switches = orElse(brief.switches, usualSwitches(catalog_));
        const Texts planeCounts = orElse(brief.planes, {"", "2", "4"});
        auto combinations = static_cast<double>(brief.unitSizes.empty() ? usualUnitSizes : brief.unitSizes.size());
        for (const Texts& list : {brief.servers, switches, planeCounts, topologies_, ratios_}) {
            combinations *= static_cast<double>(list.size());
        }
        if (combinations > mostSketches) {
            fail("the explorer takes at most {}; give shorter lists", counted(mostSketches, "design"));
        }
        for (const std::string& server : brief.servers) {
            for (const std::string& type : switches) {
                for (const std::string& planes : planeCounts) {
                    addFamily(catalog_.part(server, PartKind::Server), catalog_.part(type, PartKind::Switch), planes);
                }
            }
        }
        if (sketches.empty()) {
            fail("no such fabric can be built: {}", refusal_);
        }
    }

    std::vector<Sketch> sketches;

private:
    /// The workloads that move files need storage to move them to.
    std::string sideNetworks() const {
        const Scenario& job = brief_.scenario;
        if (job.workload == "loading" || job.workload == "ingest") {
            return " --storage separate --outside";
        }
        const auto background = job.options.find("background");
        return job.workload == "checkpoint" || job.options.contains("sample-size") ||
                       (job.workload == "goodput" && !job.options.contains("checkpoint-time")) ||
                       (background != job.options.end() && background->second == "checkpoint")
                   ? " --storage separate"
                   : "";
    }

    void addFamily(const Part& server, const Part& type, const std::string& planes) {
        if (server.server().gpus() == 0) {
            fail("a {} has no GPUs", server.name);
        }
        const std::string parts = fmt::format(" --server {} --servers {} --switch {}{}{}", server.id,
                                              divideRoundingUp(brief_.gpus, server.server().gpus()), type.id,
                                              planes.empty() ? "" : " --planes " + planes, sideNetworks());
        const std::string family =
            fmt::format(" on {}{}{}", type.name, planes.empty() || planes == "1" ? "" : ", " + planes + " planes",
                        brief_.servers.size() > 1 ? ", for " + server.name : "");
        for (const std::string& id : topologies_) {
            const Topology& shape = topology(id);
            if (!shape.takes("oversubscription") || !shape.takes("planes")) {
                fail("the explorer sizes rail-optimized, rail-only and leaf-spine fabrics, and not a {}", id);
            }
            for (const std::string& ratio : ratios_) {
                const double value = within("--oversubscription", [&] { return parseRatio(ratio); });
                const Sketch base{fmt::format("{}{} --oversubscription {}", id, parts, value),
                                  fmt::format("{} {}{}", shape.title, formatRatio(value), family), server.id,
                                  "rail-optimized" + parts + " --oversubscription 1"};
                addUnits(base, type, server.server().domainServers);
            }
        }
    }

    void addUnits(const Sketch& base, const Part& type, int domain) {
        const auto addSized = [&](const std::string& servers) {
            add(base, type, " --servers-per-leaf " + servers, ", units of " + servers);
        };
        std::ranges::for_each(brief_.unitSizes, addSized);
        if (brief_.unitSizes.empty()) {
            const int largest = add(base, type, "", "");
            add(base, type, " --compact", ", compact");
            if (const int unit = largest >= domain ? domain : 1; largest > 0) {
                addSized(std::to_string(std::bit_floor(static_cast<unsigned>(largest / unit)) * unit));
            }
        }
    }

    /// Returns the servers of a unit, or 0 if it has none.
    int add(Sketch sketch, const Part& type, const std::string& option, const std::string& words) {
        const Command command = commandOf(sketch.recipe += option);
        const Topology& shape = topology(command.word);
        const FabricRequest request = shape.requestFrom(command.options);
        FabricPlan plan;
        try {
            plan = shape.plan(request, catalog_);
        } catch (const Error& error) {
            refusal_ = refusal_.empty() ? error.what() : refusal_;
            return 0;
        }
        // With one tier there are no spines to share, so rails are rails alone.
        const bool hasSpines = plan.switchesByTier.size() > 1;
        const std::string kind = !hasSpines && command.word == "rail-optimized" ? "rail-only" : command.word;
        if (seen_
                .emplace(kind + " " + sketch.server + " " + type.id, plan.switchesByTier, plan.linksByTier,
                         plan.serversPerLeaf)
                .second) {
            if (!hasSpines) {
                const std::size_t on = sketch.title.find(" on ");
                sketch.title = topology(kind).title + ", one tier" + sketch.title.substr(on);
            }
            sketch.title += words;
            // A link with its modules costs about as much as a port of a switch.
            sketch.roughCost =
                std::reduce(plan.switchesByTier.begin(), plan.switchesByTier.end()) * type.ports().capacity().gbps() +
                400.0 * std::reduce(plan.linksByTier.begin(), plan.linksByTier.end());
            sketches.push_back(std::move(sketch));
        }
        return plan.serversPerLeaf;
    }

    const Brief& brief_;
    const Catalog& catalog_;
    Texts topologies_ = orElse(brief_.topologies, {"rail-optimized", "rail-only", "leaf-spine"});
    Texts ratios_ = orElse(brief_.ratios, {"1", "1.5", "2", "3", "4", "8"});
    std::set<std::tuple<std::string, std::vector<int>, std::vector<int>, int>> seen_;
    std::string refusal_;
};

} // namespace

const OptionTable<BriefChoices>& briefOptions() {
    static const OptionTable<BriefChoices> table = declareBrief();
    return table;
}

Brief::Brief(const OptionTexts& given, Scenario workload, std::shared_ptr<const Catalog> parts, const Settings& house)
    : BriefChoices(briefOptions().read(given, "explore")), options(given), scenario(std::move(workload)),
      catalog(std::move(parts)),
      settings{.hall = house.hall, .prices = house.prices, .corrections = house.corrections} {
    checkScenario(scenario);
    // The designs have other servers.
    scenario.options.erase("on");
    if (scenario.workload == "schedule") {
        // Jobs that took their durations on each design in turn would hide what its taper costs.
        scenario.options["durations-on"] = "non-blocking";
    }
    scenario.name = scenario.name.empty() ? "The explorer's workload" : scenario.name;
    for (const std::string& text : prices) {
        const std::string item = text.substr(0, text.find('='));
        PriceList& list = settings.prices ? *settings.prices : settings.prices.emplace(indicativePrices());
        if (item == text || (!list.items.contains(item) && catalog->findPart(item) == nullptr)) {
            fail("--price: '{}' is not a part or an item of the price list with its price, such as qm9700=28k",
                 excerpt(text));
        }
        list.items[item] = {parseAmount(text.substr(item.size() + 1)), "given to the explorer"};
    }
}

Design Brief::build(const std::string& recipe, const Context& context) const {
    const Command command = commandOf(recipe);
    const Topology& shape = topology(command.word);
    Design design = shape.build(shape.requestFrom(command.options), *catalog, context);
    design.settings.hall = settings.hall;
    design.settings.prices = settings.prices;
    design.settings.corrections = settings.corrections;
    design.settings.scenarios = {scenario};
    return design;
}

std::vector<Sketch> sketchesFor(const Brief& brief) {
    std::vector<Sketch> sketches = Sketcher(brief).sketches;
    std::ranges::stable_sort(sketches, {}, &Sketch::roughCost);
    return sketches;
}

} // namespace railyard
