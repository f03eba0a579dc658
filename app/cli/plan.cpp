// railyard-cli plan: racks, cables, cost and power, and the edits that change them.
#include "core/physical/plan.h"

#include "app/cli/commands.h"
#include "app/cli/common/design_input.h"
#include "app/cli/common/option_arguments.h"
#include "app/cli/common/output.h"
#include "core/analysis/explanation.h"
#include "core/base/error.h"
#include "core/fabric/naming.h"
#include "core/io/design_file.h"
#include "core/io/files.h"
#include "core/io/quotes/quotes.h"
#include "core/physical/plan_edits.h"

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

namespace railyard::cli {
namespace {

struct PlanArguments {
    std::string input;
    std::map<std::string, std::optional<std::string>> hall;
    bool placesAutomatically = false;
    std::vector<std::string> mounts;
    std::vector<std::string> rackMoves;
    std::vector<std::string> rowMoves;
    bool resetsPrices = false;
    std::string currency;
    std::vector<std::string> prices;
    std::vector<std::string> quotes;
    std::string date;
    bool listsRacks = false;
    std::string output;
    bool json = false;
};

void editRacks(Draft& draft, const PlanArguments& arguments) {
    Hall hall = draft.design().settings.hall;
    for (const HallSetting& setting : hallSettings()) {
        if (const std::optional<std::string>& text = arguments.hall.at(setting.id)) {
            within("--" + setting.id, [&] { setting.write(hall, *text); });
        }
    }

    checkHall(hall);
    draft.set(&Settings::hall, hall);
    if (arguments.placesAutomatically) {
        placeAutomatically(draft);
    }
    const auto forEach = [&](const std::vector<std::string>& moves, const char* form, auto move) {
        for (const std::string& text : moves) {
            const auto [from, to] = splitAtEquals(text, form);
            const Fabric fabric = compileFabric(draft.design());
            move(fabric, planPhysically(fabric).layout, from, to);
        }
    };
    forEach(arguments.mounts, "DEVICES=RACK[:U]",
            [&](const Fabric& fabric, const RackLayout& layout, const std::string& names, const std::string& to) {
                std::vector<NodeIndex> nodes;
                for (const DeviceId id : devicesNamed(fabric, {names})) {
                    nodes.push_back(fabric.indexOf(id));
                }
                mountDevices(draft, fabric, layout, nodes, parseMount(to));
            });
    forEach(arguments.rackMoves, "RACK=RACK",
            [&](const Fabric& fabric, const RackLayout& layout, const std::string& from, const std::string& to) {
                moveRack(draft, fabric, layout, parseRackName(from), parseRackName(to));
            });
    forEach(arguments.rowMoves, "ROW=ROW",
            [&](const Fabric& fabric, const RackLayout& layout, const std::string& from, const std::string& to) {
                moveRow(draft, fabric, layout, parseRowName(from), parseRowName(to));
            });
}

void editPrices(Draft& draft, const PlanArguments& arguments) {
    const std::string date = arguments.date.empty() ? today() : arguments.date;
    if (arguments.resetsPrices) {
        draft.set(&Settings::prices, std::nullopt);
    }
    if (!arguments.currency.empty()) {
        convertPrices(draft, arguments.currency, date);
    }

    if (arguments.prices.empty() && arguments.quotes.empty()) {
        return;
    }
    const std::vector<BillLine> bill = planPhysically(compileFabric(draft.design())).bill;
    for (const std::string& path : arguments.quotes) {
        within(path, [&] { printNotes(applyQuotes(draft, bill, readQuotes(readFile(path)), date)); });
    }
    std::vector<std::string> known;
    for (const BillLine& line : bill) {
        known.push_back(line.item);
        known.insert(known.end(), line.families.begin(), line.families.end());
    }
    for (const auto& item : pricesOf(draft.design()).items) {
        known.push_back(item.first);
    }
    for (const std::string& text : arguments.prices) {
        const auto [item, amount] = splitAtEquals(text, "ITEM=AMOUNT");
        if (std::ranges::count(known, item) == 0) {
            failUnknown("item", item, known);
        }
        setPrice(draft, item, parseAmount(amount), date);
    }
}

void printPlan(const Fabric& fabric, const Analysis& analysis, bool listsRacks) {
    const PhysicalPlan& plan = *analysis.plan;
    for (const Figure& figure : explainPlan(fabric, analysis)) {
        fmt::print("{}: {} ({})\n", figure.title, figure.value, figure.caption);
        for (const WorkingStep& step : figure.working) {
            for (const std::string_view line : splitLines(step.text)) {
                fmt::print("  {}\n", line);
            }
        }

        fmt::print("\n");
    }

    TextTable table = {{"Rack", "U", "Power", "Devices"}};
    for (const Rack& rack : plan.layout.racks) {
        table.push_back({rackName(rack.spot), std::to_string(rack.load.units), formatPower(rack.load.mostPower),
                         listed(fabric.namesOf(rack.devices), 4)});
    }
    printTable(listsRacks ? table : tabulateBill(plan.bill, true));
}

void run(const PlanArguments& arguments) {
    const Design start = openDesign(arguments.input);
    Draft draft(start, builtInCatalog());
    editRacks(draft, arguments);
    editPrices(draft, arguments);
    const Fabric fabric = compileFabric(draft.design());
    const Analysis analysis = analysePlan(fabric);
    if (!arguments.output.empty()) {
        saveDesign(arguments.output, draft.design());
    } else if (draft.design() != start) {
        printNotes({"the changes are not saved; -o saves them"});
    }
    for (const Problem& problem : applyRules(fabric, *analysis.plan)) {
        if (!problem.waiver) {
            printNotes({problem.title + ". " + problem.consequence});
        }
    }

    if (arguments.json) {
        printJson(planJson(fabric, analysis));
    } else {
        printPlan(fabric, analysis, arguments.listsRacks);
    }
}

} // namespace

void definePlan(CLI::App& command) {
    const auto kept = std::make_shared<PlanArguments>();
    PlanArguments& arguments = *kept;
    addFile(command, "design", arguments.input);
    for (const HallSetting& setting : hallSettings()) {
        command.add_option("--" + setting.id, arguments.hall[setting.id], setting.help)->type_name("VALUE");
    }
    const auto addList = [&](const char* name, std::vector<std::string>& list, const char* form, const char* help) {
        command.add_option(name, list, help)->type_name(form)->allow_extra_args(false);
    };
    command.add_flag("--auto-place", arguments.placesAutomatically, "Forget every move made by hand");
    addList("--mount", arguments.mounts, "DEVICES=RACK[:U]", "Move devices, as in gpu01=B07:9");
    addList("--move-rack", arguments.rackMoves, "RACK=RACK", "Move a rack, which trades places with any that is there");
    addList("--move-row", arguments.rowMoves, "ROW=ROW", "Move a row, which trades places with any that is there");
    addList("--price", arguments.prices, "ITEM=AMOUNT", "The unit price of an item of the bill, or of its family");
    addList("--quotes", arguments.quotes, "FILE", "Take unit prices from a CSV or XLSX sheet, by item or part number");
    command.add_option("--currency", arguments.currency, "Convert the list, as in EUR=0.92")->type_name("CODE=RATE");
    command.add_option("--price-date", arguments.date, "The date of those prices; by default today")
        ->type_name("YYYY-MM-DD");
    command.add_flag("--reset-prices", arguments.resetsPrices, "Go back to the indicative prices");
    command.add_flag("--racks", arguments.listsRacks, "List the racks in place of the bill");
    command.add_option("-o,--output", arguments.output, "Save the changes; it may be the design that is read")
        ->type_name("FILE");
    command.add_flag("--json", arguments.json, "Print JSON");
    command.callback([kept, &command] {
        printNotes(idleOptionsOf(command)
                       .when(kept->prices.empty() && kept->quotes.empty() && kept->currency.empty(), {"price-date"},
                             "it dates only the prices that --price, --quotes or --currency set")
                       .when(kept->json, {"racks"}, "the JSON has both the bill and the racks")
                       .notes());
        run(*kept);
    });
}

} // namespace railyard::cli
