// Reads a cable list with Railyard's own columns, or those of UFM's .ndt files and SONiC's labs.
// Only the nodes and ports are required.
#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/io/csv_table.h"
#include "core/io/import/readers.h"

#include <unordered_map>

namespace railyard {
namespace {

enum Column { ANode, APort, AType, ZNode, ZPort, ZType, Gbps, NetworkName, ProtocolName, AMtu, ZMtu, Mbps };

const std::vector<CsvColumn>& columns() {
    static const std::vector<CsvColumn> table = {{"A-Node", true, {"StartDevice"}},
                                                 {"A-Port", true, {"StartPort"}},
                                                 {"A-Type", false},
                                                 {"Z-Node", true, {"EndDevice"}},
                                                 {"Z-Port", true, {"EndPort"}},
                                                 {"Z-Type", false},
                                                 {"Gbps", false},
                                                 {"Network", false},
                                                 {"Protocol", false},
                                                 {"A-MTU", false},
                                                 {"Z-MTU", false},
                                                 {"BandWidth", false}};
    return table;
}

class Reader {
public:
    explicit Reader(const Catalog& catalog) : catalog_(catalog) {}

    void read(const CsvRow& row) {
        Survey::Cable cable{{readEnd(row[ANode], row[APort], row[AType]), readEnd(row[ZNode], row[ZPort], row[ZType])}};
        if (!row[Gbps].empty()) {
            cable.speed = parseBandwidth(row[Gbps]);
        } else if (!row[Mbps].empty()) {
            cable.speed = readBandWidth(row[Mbps]);
        }
        setMtu(cable.ends[0].node, row[AMtu]);
        setMtu(cable.ends[1].node, row[ZMtu]);
        if (!row[NetworkName].empty()) {
            cable.network = networkRoles.parse(row[NetworkName]);
        }
        if (!row[ProtocolName].empty()) {
            cable.protocol = lowercased(row[ProtocolName]) == "infiniband" ? Protocol::InfiniBand
                                                                           : protocols.parse(row[ProtocolName]);
        }
        const std::array keys = {keyOf(cable.ends[0]), keyOf(cable.ends[1])};
        if (keys[0] == keys[1]) {
            fail("both ends are the same port");
        }
        for (const int side : {0, 1}) {
            const auto used = cableAt_.find(keys[side]);
            if (used == cableAt_.end()) {
                continue;
            }
            const Survey::Cable& earlier = survey_.cables[used->second];
            const std::string place = survey_.nodes[cable.ends[side].node].name + " " + cable.ends[side].port;
            if (keyOf(earlier.ends[0]) != keys[1 - side] && keyOf(earlier.ends[1]) != keys[1 - side]) {
                fail("{} already has another link", place);
            }
            if (earlier.speed != cable.speed || earlier.network != cable.network) {
                fail("the link on {} is listed again with another speed or network", place);
            }
            ++repeats_;
            return;
        }
        if (std::ssize(survey_.cables) == limits::links) {
            fail("a design holds at most {}", counted(limits::links, "link"));
        }
        cableAt_[keys[0]] = cableAt_[keys[1]] = survey_.cables.size();
        survey_.cables.push_back(std::move(cable));
    }

    Survey finish() {
        guessKinds();
        joinPortsOfOneNic();
        if (megabits_) {
            survey_.notes.emplace_back("Bare numbers from 1,000 up in the column BandWidth are taken as Mb/s.");
        }
        if (repeats_ > 0) {
            survey_.notes.push_back(
                fmt::format("{} a link that is already listed.", counted(repeats_, "row repeats", "rows repeat")));
        }
        return std::move(survey_);
    }

private:
    static std::string keyOf(const Survey::End& end) { return fmt::format("{} {}", end.node, end.port); }

    Survey::End readEnd(const std::string& nodeCell, const std::string& portCell, const std::string& typeCell) {
        const std::string name = withoutFormulaGuard(nodeCell);
        std::string port = withoutFormulaGuard(portCell);
        // UFM writes a host's port as "HOST ibp11s0f0", and a switch's as "Port 7".
        std::optional<PartKind> hint;
        for (const auto& [prefix, kind] :
             {std::pair(lowercased(name) + " ", PartKind::Server), std::pair(std::string("port "), PartKind::Switch)}) {
            if (lowercased(port).starts_with(prefix)) {
                port = std::string(trimmed(std::string_view(port).substr(prefix.size())));
                hint = kind;
            }
        }
        if (!hint && (port.starts_with("swp") || port.starts_with("Ethernet"))) {
            hint = PartKind::Switch;
        }
        checkName(name);
        checkName(port);
        const auto [entry, added] = nodes_.try_emplace(lowercased(name), survey_.nodes.size());
        if (added) {
            survey_.nodes.push_back({name});
            types_.push_back(nullptr);
            hints_.emplace_back();
        }
        if (hint && hints_[entry->second] != PartKind::Server) {
            hints_[entry->second] = hint;
        }
        if (!typeCell.empty()) {
            setType(entry->second, typeCell);
        }
        return {entry->second, port, port};
    }

    Bandwidth readBandWidth(const std::string& cell) {
        const std::optional<double> number = toNumber(cell);
        if (!number || *number < 1000) {
            return parseBandwidth(cell);
        }
        megabits_ = true;
        return checkedLinkSpeed(Bandwidth::fromGbps(*number / 1000));
    }

    void setMtu(int index, const std::string& cell) {
        if (cell.empty()) {
            return;
        }
        const double mtu = toNumber(cell).value_or(0);
        if (mtu < limits::leastMtu || mtu > limits::largestMtu || mtu != static_cast<int>(mtu)) {
            fail("an MTU is a whole number from {} to {}, not '{}'", limits::leastMtu, limits::largestMtu,
                 excerpt(cell));
        }
        Survey::Node& node = survey_.nodes[index];
        if (node.mtu != 0 && node.mtu != mtu) {
            fail("{} has an MTU of {} here, and of {} on an earlier line", node.name, mtu, node.mtu);
        }
        node.mtu = static_cast<int>(mtu);
    }

    /// "nic0/2" is a further port of the NIC "nic0", where the server has that too.
    void joinPortsOfOneNic() {
        for (Survey::Cable& cable : survey_.cables) {
            for (Survey::End& end : cable.ends) {
                const std::string stem = end.port.substr(0, end.port.rfind('/'));
                if (stem != end.port && cableAt_.contains(keyOf({end.node, stem}))) {
                    end.adapter = stem;
                }
            }
        }
    }

    void setType(int index, const std::string& id) {
        const Part* part = catalog_.findPart(id);
        if (part == nullptr || part->kind == PartKind::Nic) {
            std::vector<std::string> known;
            for (const Part& candidate : catalog_.parts) {
                if (candidate.kind != PartKind::Nic) {
                    known.push_back(candidate.id);
                }
            }
            failUnknown("type", id, known);
        }
        Survey::Node& node = survey_.nodes[index];
        if (types_[index] != nullptr && types_[index] != part) {
            fail("{} is a {} here, and a {} on an earlier line", node.name, part->id, types_[index]->id);
        }
        types_[index] = part;
        node.kind = part->kind;
        node.type = part->plain ? "" : part->id;
    }

    /// Without a type, a device is a switch if its or its ports' names say so, or it has more links than a server has
    /// ports.
    void guessKinds() {
        constexpr int mostServerLinks = 16;
        std::vector<int> links(survey_.nodes.size());
        for (const Survey::Cable& cable : survey_.cables) {
            for (const Survey::End& end : cable.ends) {
                ++links[end.node];
            }
        }
        std::array<std::vector<std::string>, 2> guessed;
        for (std::size_t i = 0; i < survey_.nodes.size(); ++i) {
            if (types_[i] != nullptr) {
                continue;
            }
            const std::string name = lowercased(survey_.nodes[i].name);
            const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
            const bool looksLikeSwitch =
                links[i] > mostServerLinks || name.starts_with("sw") || name.starts_with("tor") ||
                std::ranges::any_of(std::array{"leaf", "spine", "core", "switch", "-sw", "-tor"}, mentions);
            const bool isSwitch = hints_[i] ? hints_[i] == PartKind::Switch : looksLikeSwitch;
            survey_.nodes[i].kind = isSwitch ? PartKind::Switch : PartKind::Server;
            guessed[isSwitch ? 1 : 0].push_back(survey_.nodes[i].name);
        }
        for (const int kind : {0, 1}) {
            if (guessed[kind].empty()) {
                continue;
            }
            survey_.notes.push_back(fmt::format("Without a type, these are taken for {} by their names and ports: {}.",
                                                kind == 1 ? "switches" : "servers", listed(guessed[kind], 5)));
        }
    }

    const Catalog& catalog_;
    Survey survey_;
    std::vector<const Part*> types_;
    std::vector<std::optional<PartKind>> hints_; ///< From the names of a device's ports.
    std::unordered_map<std::string, int> nodes_;
    std::unordered_map<std::string, std::size_t> cableAt_;
    int repeats_ = 0;
    bool megabits_ = false;
};

} // namespace

bool looksLikeCableList(std::string_view text) {
    return hasCsvHeader(text, {columns()[ANode]});
}

Survey readCableList(std::string_view text, const Catalog& catalog) {
    Reader reader(catalog);
    readCsv(text, columns(), [&](const CsvRow& row) { reader.read(row); });
    return reader.finish();
}

} // namespace railyard
