#include "core/physical/plan_edits.h"

#include "core/base/limits.h"
#include "core/physical/bill.h"

#include <functional>
#include <regex>

namespace railyard {
namespace {

/// A number, which may be followed by its unit.
double numberIn(const std::string& text, std::string_view unit) {
    std::string words = lowercased(trimmed(text));
    if (words.ends_with(unit)) {
        words.resize(words.size() - unit.size());
    }
    const std::optional<double> number = toNumber(trimmed(words));
    if (!number) {
        fail("'{}' is not a number{}{}", excerpt(text), unit.empty() ? "" : " of ", unit);
    }
    return *number;
}

int countIn(const std::string& text, std::string_view unit) {
    return parseCount(fmt::format("{}", numberIn(text, unit)));
}

bool isAuto(const std::string& text) {
    return lowercased(trimmed(text)) == "auto" || trimmed(text).empty();
}

constexpr Spelling<bool, 2> mediaChoices{"choice of media", {"cheapest", "optical"}};
constexpr Spelling<bool, 2> trunkChoices{"way of cabling", {"direct", "trunks"}};

/// Gives every device a mount of its own: the one that `change` makes of its present one.
void remount(Draft& draft, const Fabric& fabric, const RackLayout& layout,
             const std::function<void(NodeIndex, Mount&)>& change) {
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        Mount mount = layout.mounts[node];
        change(node, mount);
        checkRange("a rack's row", mount.rack.row + 1, 1, limits::rackRows);
        checkRange("a rack's number", mount.rack.column + 1, 1, limits::racksPerRow);
        if (Device device = draft.design().device(fabric.nodes[node].id); device.mount != mount) {
            device.mount = mount;
            draft.replace(std::move(device));
        }
    }
}

template <class Value>
void trade(Value& value, const Value& a, const Value& z) {
    if (value == a || value == z) {
        value = value == a ? z : a;
    }
}

void adoptPrices(Draft& draft, PriceList prices, const std::string& date) {
    prices.date = date;
    checkPrices(prices);
    draft.set(&Settings::prices, std::move(prices));
}

} // namespace

const std::vector<HallSetting>& hallSettings() {
    static const std::vector<HallSetting> table = {
        {"rack-kw", "Power per rack",
         "The most that a rack may draw; auto is 42 kW, or what one server or NVLink rack needs",
         [](const Hall& hall) {
             return hall.rackPower.positive() ? fmt::format("{:g} kW", hall.rackPower.kilowatts()) : "auto";
         },
         [](Hall& hall, const std::string& text) {
             hall.rackPower = Power::fromKilowatts(isAuto(text) ? 0 : numberIn(text, "kw"));
         }},
        {"rack-units", "Height", "The height of a rack, in rack units",
         [](const Hall& hall) { return fmt::format("{}U", hall.rackUnits); },
         [](Hall& hall, const std::string& text) { hall.rackUnits = countIn(text, "u"); }},
        {"rack-kg", "Weight", "The most that a rack may hold",
         [](const Hall& hall) { return fmt::format("{:g} kg", hall.rackKilograms); },
         [](Hall& hall, const std::string& text) { hall.rackKilograms = numberIn(text, "kg"); }},
        {"racks-per-row", "Racks per row", "The racks in a row; auto makes the floor about square",
         [](const Hall& hall) { return hall.racksPerRow > 0 ? std::to_string(hall.racksPerRow) : "auto"; },
         [](Hall& hall, const std::string& text) { hall.racksPerRow = isAuto(text) ? 0 : countIn(text, ""); }},
        {"rack-width", "Rack width", "The width of a rack, in metres",
         [](const Hall& hall) { return fmt::format("{:g} m", hall.rackWidth.metres()); },
         [](Hall& hall, const std::string& text) { hall.rackWidth = Length::fromMetres(numberIn(text, "m")); }},
        {"row-pitch", "Row pitch", "A rack's depth and an aisle, in metres",
         [](const Hall& hall) { return fmt::format("{:g} m", hall.rowPitch.metres()); },
         [](Hall& hall, const std::string& text) { hall.rowPitch = Length::fromMetres(numberIn(text, "m")); }},
        {"media",
         "Media",
         "cheapest uses copper where it reaches; optical never does",
         [](const Hall& hall) { return mediaChoices.of(hall.allOptical); },
         [](Hall& hall, const std::string& text) { hall.allOptical = mediaChoices.parse(text); },
         {mediaChoices.names.begin(), mediaChoices.names.end()}},
        {"between-rows",
         "Between rows",
         "direct runs each fibre whole; trunks runs those between rows through patch panels and trunks",
         [](const Hall& hall) { return trunkChoices.of(hall.hasTrunks); },
         [](Hall& hall, const std::string& text) { hall.hasTrunks = trunkChoices.parse(text); },
         {trunkChoices.names.begin(), trunkChoices.names.end()}},
        {"spares", "Spares", "Modules and cables to buy on top, in percent",
         [](const Hall& hall) { return fmt::format("{:g}%", hall.spares * 100); },
         [](Hall& hall, const std::string& text) { hall.spares = numberIn(text, "%") / 100; }}};
    return table;
}

void checkHall(const Hall& hall) {
    checkRange("a rack's power in kW", hall.rackPower.kilowatts(), 0, 1e4);
    checkRange("a rack's height in units", hall.rackUnits, 1, limits::rackUnits);
    checkRange("a rack's load in kg", hall.rackKilograms, 1, 1e5);
    checkRange("the racks in a row", hall.racksPerRow, 0, limits::racksPerRow);
    checkRange("a rack's width in metres", hall.rackWidth.metres(), 0.3, 5);
    checkRange("the pitch of rows in metres", hall.rowPitch.metres(), 1, 100);
    checkRange("the spares in percent", hall.spares * 100, 0, 100);
}

std::vector<Mount> findRoom(const Fabric& fabric, const RackLayout& layout, const std::vector<NodeIndex>& devices,
                            Mount target) {
    const int top = layout.hall.rackUnits;
    std::vector<NodeIndex> occupant(top + 1, -1);
    if (const Rack* rack = layout.rackAt(target.rack)) {
        for (const NodeIndex node : rack->devices) {
            const int above = std::min(top + 1, layout.mounts[node].unit + layout.heights[node]);
            if (std::ranges::count(devices, node) == 0 && layout.mounts[node].unit < above) {
                std::fill(occupant.begin() + layout.mounts[node].unit, occupant.begin() + above, node);
            }
        }
    }
    std::vector<Mount> mounts;
    int next = target.unit;
    for (const NodeIndex node : devices) {
        const int height = layout.heights[node];
        const auto inTheWay = [&](int unit) { return std::ranges::max(std::span(occupant).subspan(unit, height)); };
        for (int step = 0; target.unit == 0; ++step) {
            if (step + height > top) {
                fail("rack {} has no {}U free for {}", rackName(target.rack), height, fabric.nameOf(node));
            }
            next = fabric.nodes[node].isServer() ? 1 + step : top + 1 - height - step;
            if (inTheWay(next) < 0) {
                break;
            }
        }

        if (next + height > top + 1) {
            fail("the {}U of {} do not fit from U{} in a rack of {}U", height, fabric.nameOf(node), next, top);
        }
        if (inTheWay(next) >= 0) {
            fail("the place is taken by {}", fabric.nameOf(inTheWay(next)));
        }
        std::fill_n(occupant.begin() + next, height, node);
        mounts.push_back({target.rack, std::exchange(next, next + height)});
    }

    return mounts;
}

void mountDevices(Draft& draft, const Fabric& fabric, const RackLayout& layout, const std::vector<NodeIndex>& devices,
                  Mount target) {
    const std::vector<Mount> mounts = findRoom(fabric, layout, devices, target);
    remount(draft, fabric, layout, [&](NodeIndex node, Mount& mount) {
        if (const auto found = std::ranges::find(devices, node); found != devices.end()) {
            mount = mounts[found - devices.begin()];
        }
    });
}

void moveRack(Draft& draft, const Fabric& fabric, const RackLayout& layout, RackSpot from, RackSpot to) {
    if (layout.rackAt(from) == nullptr) {
        fail("there is no rack {}", rackName(from));
    }
    remount(draft, fabric, layout, [&](NodeIndex, Mount& mount) { trade(mount.rack, from, to); });
}

void moveRow(Draft& draft, const Fabric& fabric, const RackLayout& layout, int from, int to) {
    if (std::ranges::none_of(layout.racks, [&](const Rack& rack) { return rack.spot.row == from; })) {
        fail("there are no racks in row {}", rowName(from));
    }
    remount(draft, fabric, layout, [&](NodeIndex, Mount& mount) { trade(mount.rack.row, from, to); });
}

bool isPlacedByHand(const Design& design) {
    for (const Device& device : design.devices()) {
        if (device.mount) {
            return true;
        }
    }

    return false;
}

void placeAutomatically(Draft& draft) {
    const IdTable<DeviceId, Device> devices = draft.design().devices();
    for (Device device : devices) {
        if (std::exchange(device.mount, std::nullopt)) {
            draft.replace(std::move(device));
        }
    }
}

double parseAmount(std::string_view text) {
    // A comma only ever parts thousands, so that "12,50" is refused and not read as 1,250.
    static const std::regex form(R"(\$?([0-9]+|[0-9]{1,3}(?:,[0-9]{3})+)(\.[0-9]+)? ?([km]?))");
    const std::string words = lowercased(trimmed(text));
    std::smatch match;
    if (words.size() > 32 || !std::regex_match(words, match, form)) {
        fail("'{}' is not a price such as 1,250 or 1250.50", excerpt(text));
    }
    std::string digits = match.str(1) + match.str(2);
    std::erase(digits, ',');
    const double thousands = match[3] == "m" ? 1e6 : 1e3;
    return toNumber(digits).value_or(0) * (match[3].length() == 0 ? 1 : thousands);
}

void setPartPrice(Part& part, std::string_view text) {
    static const std::regex code("[A-Z]{3}");
    const std::string words(trimmed(text));
    std::smatch match;
    const bool hasCode = words.size() <= 40 && std::regex_search(words, match, code);
    part.price = words.empty()
                     ? std::nullopt
                     : std::optional(parseAmount(hasCode ? match.prefix().str() + match.suffix().str() : words));
    part.currency = hasCode ? match.str() : Part().currency;
}

void setPrice(Draft& draft, const std::string& item, double amount, const std::string& date) {
    setPrices(draft, {{item, {amount, std::string(enteredSource)}}}, date);
}

void setPrices(Draft& draft, const std::map<std::string, Price>& items, const std::string& date) {
    PriceList prices = pricesOf(draft.design());
    for (const auto& [item, price] : items) {
        prices.items[item] = price;
    }
    adoptPrices(draft, std::move(prices), date);
}

void convertPrices(Draft& draft, const std::string& conversion, const std::string& date) {
    const std::size_t equals = conversion.find('=');
    if (equals == std::string::npos) {
        fail("a conversion is a currency and a rate, such as EUR=0.92, not '{}'", excerpt(conversion));
    }
    const double rate = numberIn(conversion.substr(equals + 1), "");
    checkRange("the rate of exchange", rate, 1e-6, 1e6);
    PriceList prices = pricesOf(draft.design());
    for (const auto& [id, part] : draft.design().parts()) {
        if (part.price && part.currency == prices.currency) {
            prices.items.try_emplace(id, Price{*part.price, "the part's own, converted"});
        }
    }
    prices.currency = trimmed(conversion.substr(0, equals));
    for (auto& item : prices.items) {
        item.second.amount = std::round(item.second.amount * rate * 100) / 100;
    }
    adoptPrices(draft, std::move(prices), date);
}

} // namespace railyard
