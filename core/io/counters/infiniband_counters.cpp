// The counters that perfquery, ibqueryerrors and UFM print.
#include "core/base/json_fields.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/cell_numbers.h"
#include "core/io/counters/counter_files.h"
#include "core/io/csv_table.h"
#include "core/io/runs/trace_rows.h"
#include "core/model/spellings.h"

#include <nlohmann/json.hpp>

namespace railyard {
namespace {

const std::vector<std::pair<Signal, std::vector<std::string>>>& infinibandNames() {
    static const std::vector<std::pair<Signal, std::vector<std::string>>> names = {
        {Signal::Sent, {"PortXmitData", "Infiniband_MBOut"}},
        {Signal::Received, {"PortRcvData", "Infiniband_MBIn"}},
        {Signal::SymbolErrors, {"SymbolErrorCounter", "Infiniband_SymbolErrors"}},
        {Signal::ReceiveErrors, {"PortRcvErrors", "Infiniband_RcvErrors"}},
        {Signal::LinkDowns, {"LinkDownedCounter", "Infiniband_LinkDowned"}},
        {Signal::Discards, {"PortXmitDiscards", "Infiniband_XmtDiscards"}},
        {Signal::Waits, {"PortXmitWait", "Infiniband_XmitWait"}}};
    return names;
}

/// The signal that one of InfiniBand's counters stands for, whichever tool spells its name.
std::optional<Signal> infinibandSignal(std::string_view name) {
    const std::string lower = lowercased(name);
    for (const auto& [signal, stems] : infinibandNames()) {
        for (const std::string& stem : stems) {
            const std::string_view ending = std::string_view(lower).substr(std::min(lower.size(), stem.size()));
            if (lower.starts_with(lowercased(stem)) &&
                (ending.empty() || ending == "ext" || ending == "extended" || ending.starts_with("_u_"))) {
                return signal;
            }
        }
    }
    return std::nullopt;
}

/// The word that follows `lead`; empty if that is not there.
std::string_view wordAfter(std::string_view line, std::string_view lead) {
    const std::size_t at = line.find(lead);
    const std::string_view rest = at == std::string_view::npos ? "" : trimmed(line.substr(at + lead.size()));
    return rest.substr(0, rest.find_first_of(" :]["));
}

/// perfquery and ibqueryerrors count data in words of 4 bytes, whatever the link's width.
void addWords(const CounterSource& port, std::string_view name, std::string_view value, const char* tool, double time,
              Counters& into) {
    const std::optional<Signal> signal = infinibandSignal(name);
    if (!signal || port.port.empty()) {
        return;
    }
    if (!toNumber(value)) {
        fail("the {} of {} is '{}', which is no number", name, port.text(), excerpt(value));
    }
    into.add({port, *signal, tool}, {time, toNumber(value).value_or(0) * (*signal <= Signal::Received ? 4 : 1)});
}

/// "Link info: 2 5[ ] ==( 4X 106.25 Gbps Active/ LinkUp)==> …" gives the lanes' signalling rate.
void addLinkState(const CounterSource& port, std::string_view line, double time, Counters& into) {
    const std::string_view width = wordAfter(line, "==(");
    const double lane = toNumber(wordAfter(line, "X ")).value_or(0);
    const double gbps =
        toNumber(width.substr(0, width.find('X'))).value_or(0) * (lane >= 25 ? 25 * std::floor(lane / 25) : lane);
    into.add({port, Signal::Speed, "ibqueryerrors"}, {time, gbps * 1.25e8});
    into.add({port, Signal::Up, "ibqueryerrors"},
             {time, line.substr(0, line.find(")==")).find(" Down/") == std::string_view::npos ? 1.0 : 0.0});
}

/// The cells are by their columns' names, in small letters.
void addUfmRow(const std::map<std::string, std::string>& cells, double usualTime, Counters& into) {
    const auto cell = [&](std::initializer_list<const char*> names) {
        const auto* const found = std::ranges::find_if(names, [&](const char* name) { return cells.contains(name); });
        return found == names.end() ? std::string() : cells.at(*found);
    };
    const CounterSource port{cell({"node_description"}), toGuid(lowercased(cell({"node_guid"}))).value_or(0), 0, "",
                             cell({"port_num", "port_number"})};
    if (port.guid == 0 || port.port.empty()) {
        fail("a row of UFM's counters needs a node_guid and a port_num");
    }
    double time = cell({"timestamp"}).empty() ? usualTime : parseTimestamp(cell({"timestamp"})).whole;
    // UFM writes microseconds, and some of its plug-ins milliseconds.
    time /= time > 1e14 ? 1e6 : (time > 1e11 ? 1e3 : 1);
    for (const auto& [name, value] : cells) {
        if (const std::optional<Signal> signal = infinibandSignal(name)) {
            const std::optional<double> count = toNumber(value) ? toNumber(value) : wholeNumberIn(value);
            if (!count && value.find_first_of("0123456789") != std::string::npos) {
                fail("'{}' is not a count", excerpt(value));
            }
            into.add({port, *signal, name}, {time, count.value_or(NAN)});
        }
    }
    into.note("UFM's counters of data are taken to be in bytes, as its own dashboards take them.");
}

} // namespace

bool readPerfquery(std::string_view text, const SnapshotDefaults& defaults, Counters& into) {
    if (text.find("counters: Lid ") == std::string_view::npos) {
        return false;
    }
    CounterSource port;
    const char* tool = "";
    for (const std::string_view line : splitLines(text)) {
        if (trimmed(line).starts_with('#') && line.find("counters: ") != std::string_view::npos) {
            const double lid = toNumber(wordAfter(line, "Lid ")).value_or(0);
            checkRange("a LID", lid, 1, limits::largestLid);
            // Port 255 is the sum of all.
            port = {.lid = static_cast<int>(lid),
                    .port = std::string(wordAfter(line, " port ") == "255" ? "" : wordAfter(line, " port "))};
            tool = line.find("extended") == std::string_view::npos ? "perfquery" : "perfquery -x";
        } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
            addWords(port, trimmed(line.substr(0, colon)),
                     trimmed(line.substr(std::min(line.size(), line.find_first_not_of('.', colon + 1)))), tool,
                     defaults.time, into);
        }
    }
    return true;
}

bool readIbqueryerrors(std::string_view text, const SnapshotDefaults& defaults, Counters& into) {
    if (text.find("Errors for ") == std::string_view::npos && text.find("Counters for ") == std::string_view::npos &&
        text.find(" nodes checked") == std::string_view::npos) {
        return false;
    }
    CounterSource port;
    for (const std::string_view padded : splitLines(text)) {
        const std::string_view line = trimmed(padded);
        if (const std::size_t quote = line.find('"');
            line.substr(0, quote).find(" for ") != std::string_view::npos && quote < line.rfind('"')) {
            port = {.device = std::string(line.substr(quote + 1, line.rfind('"') - quote - 1))};
        } else if (line.starts_with("GUID ")) {
            port.guid = toGuid(wordAfter(line, "GUID ")).value_or(0);
            port.port = wordAfter(line, " port ") == "ALL" ? "" : wordAfter(line, " port ");
            // It leaves out each count of errors that is zero.
            for (const char* name : {"SymbolErrorCounter", "PortRcvErrors", "LinkDownedCounter", "PortXmitDiscards"}) {
                addWords(port, name, "0", "ibqueryerrors", defaults.time, into);
            }
            for (std::size_t at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1)) {
                addWords(port, wordAfter(line.substr(at, 80), "["), wordAfter(line.substr(at, 80), "=="),
                         "ibqueryerrors", defaults.time, into);
            }
        } else if (line.starts_with("Link info:") && !port.port.empty()) {
            addLinkState(port, line, defaults.time, into);
        }
    }
    return true;
}

bool readUfm(std::string_view text, const SnapshotDefaults& defaults, Counters& into) {
    bool isRead = false;
    if (trimmed(text).starts_with('{') || trimmed(text).starts_with('[')) {
        parseJson(text, [&](int /*depth*/, const std::string& /*topKey*/, const Json& row) {
            std::map<std::string, std::string> cells;
            for (auto cell = row.begin(); row.is_object() && cell != row.end(); ++cell) {
                cells[lowercased(cell.key())] =
                    cell->is_string() ? cell->get<std::string>() : (cell->is_number() ? cell->dump() : "");
            }
            const bool isRow = cells.contains("node_guid");
            if (isRow) {
                addUfmRow(cells, defaults.time, into);
                isRead = true;
            }
            return isRow;
        });
        return isRead;
    }
    std::vector<CsvColumn> columns = {
        {"node_guid"}, {"port_num", true, {"port_number"}}, {"timestamp", false}, {"node_description", false}};
    if (!hasCsvHeader(text, columns)) {
        return false;
    }
    for (const auto& [signal, stems] : infinibandNames()) {
        for (const std::string& name : {stems[0], stems[0] + "Extended", stems[0] + "Ext", stems[1]}) {
            columns.push_back({name, false});
        }
    }
    readCsv(text, columns, [&](const CsvRow& row) {
        std::map<std::string, std::string> cells;
        for (std::size_t column = 0; column < row.size(); ++column) {
            cells[lowercased(columns[column].name)] = row[column];
        }
        addUfmRow(cells, defaults.time, into);
        isRead = true;
    });
    return isRead;
}

} // namespace railyard
