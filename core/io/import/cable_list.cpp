// Reads the rows of a cable list. Only the nodes and ports are required.
#include "core/base/limits.h"
#include "core/io/import/cable_columns.h"
#include "core/io/import/readers.h"
#include "core/io/survey/cell_words.h"
#include "core/io/survey/clues.h"
#include "core/io/survey/survey_builder.h"

#include <fmt/ranges.h>

#include <ranges>

namespace railyard {
namespace {

bool startsWithAny(const std::string& text, std::initializer_list<std::string_view> starts) {
    const std::string lower = lowercased(text);
    return std::ranges::any_of(starts, [&](std::string_view start) { return lower.starts_with(start); });
}

/// By the cable's type, by NetBox's name for what it ends in, or by its ports.
bool carriesData(const CsvRow& row) {
    for (const int side : {0, 1}) {
        if (startsWithAny(row[SocketCell + side], {"dcim.frontport", "dcim.rearport", "circuits."}) ||
            (row[TypeCell + side].empty() && startsWithAny(row[NodeCell + side], {"patch", "pp-", "odf"}))) {
            fail("this cable ends at a patch panel or a circuit; list each link from interface to interface");
        }
        if (startsWithAny(row[SocketCell + side], {"dcim.console", "dcim.power"}) ||
            startsWithAny(row[PortCell + side], {"psu", "outlet", "power", "pwr", "console", "con0", "serial"})) {
            return false;
        }
    }
    return !startsWithAny(row[MediumCell], {"power", "console", "serial", "usb"});
}

std::vector<std::string> itemsIn(const std::string& cell) {
    std::vector<std::string> items;
    for (const auto item : std::views::split(cell, ',')) {
        items.emplace_back(trimmed({item.begin(), item.end()}));
    }
    return items;
}

class CableReader {
public:
    explicit CableReader(const ImportSource& source) : survey(source.catalog, source.lineWord) {}

    void read(int line, CsvRow row) {
        line_ = line;
        if (!fillIn(row)) {
            survey.remark(line, "Rows without a cable, such as spare ports and totals, are left out");
        } else if (!carriesData(row)) {
            ++others_;
        } else if (row[PortCell].find(',') == std::string::npos && row[PortCell + 1].find(',') == std::string::npos) {
            readCable(row);
        } else {
            readBranches(row);
        }
    }

    Survey finish() {
        if (megabits_) {
            survey.note("Bare speeds from 1,000 up are taken as Mb/s.");
        }
        if (others_ > 0) {
            survey.note(fmt::format("{} left out.",
                                    counted(others_, "console or power cable is", "console or power cables are")));
        }
        return survey.finish();
    }

    SurveyBuilder survey;

private:
    /// A name that is merged down over its ports is saved in the first row only. Returns whether there are two ends.
    bool fillIn(CsvRow& row) {
        bool isCable = true;
        std::array<bool, 2> isMerged{};
        for (const int side : {0, 1}) {
            std::string& node = row[NodeCell + side];
            const bool lacksPort = isPlaceholder(row[PortCell + side]);
            isMerged[side] = node.empty() && !lacksPort && !above_[side].empty();
            node = isMerged[side] ? above_[side] : node;
            isCable = isCable && !(lacksPort && isPlaceholder(node));
            above_[side] = isPlaceholder(node) ? above_[side] : node;
        }
        for (const int side : {0, 1}) {
            if (isCable && (row[NodeCell + side].empty() || isPlaceholder(row[PortCell + side]))) {
                fail("{}-{} is empty", "AZ"[side], row[NodeCell + side].empty() ? "Node" : "Port");
            }
            if (isCable && isMerged[side]) {
                survey.remark(line_, "An empty name is taken for the one above it, as in merged cells");
            }
        }
        return isCable;
    }

    /// NetBox joins the several ends of a splitter cable with commas. The one port that they share is broken out.
    void readBranches(CsvRow row) {
        const std::array ports = {itemsIn(row[PortCell]), itemsIn(row[PortCell + 1])};
        const std::array nodes = {itemsIn(row[NodeCell]), itemsIn(row[NodeCell + 1])};
        const std::size_t branches = std::max(ports[0].size(), ports[1].size());
        for (const int side : {0, 1}) {
            if ((ports[side].size() != 1 && ports[side].size() != branches) ||
                (nodes[side].size() != 1 && nodes[side].size() != ports[side].size())) {
                fail("its devices and ports do not pair up; give each branch of the cable a row");
            }
        }
        for (std::size_t branch = 0; branch < branches; ++branch) {
            for (const int side : {0, 1}) {
                const std::string& trunk = ports[side].front();
                row[NodeCell + side] = nodes[side][branch % nodes[side].size()];
                row[PortCell + side] = ports[side].size() > 1
                                           ? ports[side][branch]
                                           : (styleOf(trunk) == "swp#" ? fmt::format("{}s{}", trunk, branch)
                                                                       : fmt::format("{}/{}", trunk, branch + 1));
            }
            readCable(row);
        }
        survey.remark(line_, "A cable with several ends is read as a link for each, at any speed that its row gives");
    }

    void readCable(const CsvRow& row) {
        Survey::SurveyedCable cable{.ends = {readEnd(row, 0), readEnd(row, 1)},
                                    .speed = readSpeed(row),
                                    .network = networkInCell(row[NetworkCell]),
                                    .protocol = protocolInCell(row[ProtocolCell]),
                                    .line = line_};
        for (const auto& [cell, isKnown] :
             {std::pair(NetworkCell, cable.network.has_value()), {ProtocolCell, cable.protocol.has_value()}}) {
            if (!isKnown && !isPlaceholder(row[cell])) {
                survey.remark(line_, fmt::format("'{}' names no {} that Railyard knows, so that is inferred",
                                                 excerpt(row[cell]), cell == NetworkCell ? "network" : "protocol"));
            }
        }
        cable.protocol = cable.protocol ? cable.protocol : protocolInCell(row[SpeedCell]);
        if (row[NetworkCell] == networkRoles.of(NetworkRole::Gpu)) {
            survey.confirmGpus(cable);
        }
        survey.add(std::move(cable));
    }

    Survey::End readEnd(const CsvRow& row, int side) {
        const std::string name = withoutFormulaGuard(row[NodeCell + side]);
        std::string port = withoutFormulaGuard(row[PortCell + side]);
        if (name.starts_with('#')) {
            survey.remark(line_, fmt::format("'{}' is taken for a device, since a comment has a space after its #",
                                             excerpt(name)));
        }
        if (looksLikeDate(port)) {
            survey.remark(
                line_, "Some ports look like dates, which a spreadsheet makes of names such as 1/2. They are kept as "
                       "they stand; to get the names back, format the column as text and enter them again");
        }
        // A column of numbers may have been saved with a decimal point.
        if (port.ends_with(".0") && toNumber(port)) {
            port.resize(port.size() - 2);
        }
        const int node = survey.node(name);
        survey.setType(node, row[TypeCell + side]);
        // UFM writes a host's port as "HOST ibp11s0f0", and a switch's as "Port 7".
        for (const std::string& prefix : {lowercased(name) + " ", std::string("port ")}) {
            if (lowercased(port).starts_with(prefix)) {
                port = std::string(trimmed(std::string_view(port).substr(prefix.size())));
            }
        }
        survey.setMtu(node, row[MtuCell + side]);
        if (!row[DomainCell + side].empty()) {
            survey.setDomain(node, row[DomainCell + side]);
        }
        survey[node].tier =
            std::max(survey[node].tier,
                     row[TierCell + side].empty() ? StatedTier::Inferred : clueInName(row[TierCell + side]).tier);
        if (!isPlaceholder(row[RackCell + side])) {
            const std::string unit = lowercased(row[UnitCell + side]);
            const double number = toNumber(unit.substr(unit.starts_with('u') ? 1 : 0)).value_or(0);
            survey[node].rack = std::max(survey[node].rack, lowercased(row[RackCell + side]));
            survey[node].rackUnit = std::max(survey[node].rackUnit,
                                             number >= 1 && number <= limits::rackUnits ? static_cast<int>(number) : 0);
        }
        return SurveyBuilder::end(node, port);
    }

    std::optional<Bandwidth> readSpeed(const CsvRow& row) {
        for (const LinkCell cell : {GbpsCell, MbpsCell, SpeedCell}) {
            if (isPlaceholder(row[cell])) {
                continue;
            }
            const std::optional<double> number = numberInCell(row[cell]);
            if (!number) {
                return speedInCell(row[cell]);
            }
            // No link runs at 1,600 or 3,200 Mb/s.
            const bool seemsMegabits = cell == SpeedCell && *number >= 1000 && *number != 1600 && *number != 3200;
            megabits_ = megabits_ || seemsMegabits;
            if (cell == GbpsCell && *number > 3200 && row[cell].find(',') != std::string::npos) {
                fail("'{}' Gb/s may have a decimal comma, or be in Mb/s; write it like 400", excerpt(row[cell]));
            }
            return checkedLinkSpeed(Bandwidth::fromGbps(*number / (seemsMegabits || cell == MbpsCell ? 1000 : 1)));
        }
        return std::nullopt;
    }

    std::array<std::string, 2> above_;
    int line_ = 0;
    int others_ = 0;
    bool megabits_ = false;
};

} // namespace

Survey readCableList(const ImportSource& source) {
    CableReader reader(source);
    readEveryCsvRow(
        source.text, cableColumns(source.text, source.options), clarifyCableHeader,
        [&](int line, const CsvRow& row) { reader.read(line, row); },
        [&](int line, const std::string& cause) { reader.survey.complain(line, cause); });
    Survey survey = reader.finish();
    if (!looksLikeCableList(source.text)) {
        if (const std::optional<ColumnPreview> preview = previewCableList(source.text, source.options);
            preview && !preview->rows.empty()) {
            survey.notes.push_back(fmt::format("The row '{}' is taken for the header, and not for a link.",
                                               excerpt(fmt::format("{}", fmt::join(preview->rows.front(), ", ")))));
        }
    }
    return survey;
}

} // namespace railyard
