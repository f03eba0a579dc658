// The two grammars of ibnetdiscover's output. ibsim's files share the first.
#include "core/base/error.h"
#include "core/io/import/ib_dump.h"
#include "core/io/import/line_scanner.h"
#include "core/io/import/readers.h"

#include <algorithm>

namespace railyard {
namespace {

constexpr auto nowhere = std::string_view::npos;

std::optional<Bandwidth> speedOf(std::optional<int> lanes, std::string_view generation) {
    const Bandwidth speed = infinibandLaneRate(generation) * lanes.value_or(0);
    return speed.positive() ? std::optional(checkedLinkSpeed(speed)) : std::nullopt;
}

/// Finds a word such as "4xNDR" after the comment's description.
std::optional<Bandwidth> speedInComment(std::string_view comment) {
    for (Scanner words(comment.substr(comment.rfind('"') + 1)); !words.rest().empty();) {
        Scanner word(words.word());
        const std::optional<int> lanes = word.number();
        if (word.take("x") || word.take("X")) {
            return speedOf(lanes, word.rest());
        }
    }
    return std::nullopt;
}

/// The number after the first "lid" in a comment, outside its description.
int lidIn(std::string_view text) {
    for (Scanner words(text); !words.rest().empty();) {
        if (words.word() == "lid") {
            return words.number().value_or(0);
        }
    }
    return 0;
}

/// The GUID in "[1](2c903)", from a text that starts at or within the square brackets; 0 if there is none.
std::uint64_t portGuidIn(std::string_view text) {
    const std::string_view rest = trimmed(text.substr(std::min(text.size(), text.find(']') + 1)));
    return rest.starts_with('(') ? toGuid(rest.substr(1, rest.find(')') - 1)).value_or(0) : 0;
}

enum class LineKind { Other, SwitchHeader, AdapterHeader, Port, PortList };

LineKind classify(std::string_view line) {
    if (Scanner port(line); port.take("[") && port.number() && (port.take("]") || port.rest().empty())) {
        return LineKind::Port;
    }
    for (const char* type : {"Switch", "Rt", "Ca", "Hca"}) {
        if (Scanner header(line); header.take(type) && header.number() && header.take("\"")) {
            return type[0] == 'S' || type[0] == 'R' ? LineKind::SwitchHeader : LineKind::AdapterHeader;
        }
    }
    Scanner list(line);
    const bool typed = list.take("SW") || list.take("CA") || list.take("RT");
    return typed && list.number() && list.number() && list.take("0x") ? LineKind::PortList : LineKind::Other;
}

class Parser {
public:
    void read(std::string_view line, int number) {
        line_ = number;
        const LineKind kind = classify(line);
        if (kind == LineKind::Port) {
            readPort(line);
        } else if (kind == LineKind::PortList) {
            readPortList(line);
        } else if (kind != LineKind::Other) {
            readHeader(line, kind == LineKind::SwitchHeader);
        } else if (trimmed(line).starts_with("vendid=")) {
            current_ = -1;
        } else if (Scanner system(line); system.take("sysimgguid=")) {
            system_ = system.word();
        }
    }

    bool lacksPortGuids() const { return lacksPortGuids_; }
    IbDump take() { return dump_.take(); }

private:
    void readHeader(std::string_view line, bool isSwitch) {
        Scanner scanner(line.substr(line.find_first_of("0123456789")));
        const int ports = *scanner.number();
        const std::optional<std::string_view> id = scanner.between('"', '"');
        if (!id || id->empty()) {
            fail("the node's id is not closed by a quote");
        }
        current_ = dump_.node(*id, isSwitch, outerQuoted(scanner.rest(), '"'));
        IbDump::DumpedNode& found = dump_[current_];
        found.isSwitch = isSwitch;
        found.ports = ports;
        found.hasRecord = true;
        found.system = std::exchange(system_, {});
        dump_.setLid({current_}, isSwitch ? lidIn(line.substr(line.rfind('"'))) : 0);
    }

    void readPort(std::string_view line) {
        if (current_ < 0) {
            fail("a port is listed outside any Switch or Ca record");
        }
        Scanner scanner(line);
        scanner.take("[");
        const int own = *scanner.number();
        const std::optional<std::string_view> peer = scanner.between('"', '"');
        const std::uint64_t peerGuid = portGuidIn(scanner.rest());
        const int peerPort = scanner.take("[") ? scanner.number().value_or(-1) : -1;
        if (!peer || peer->empty() || peerPort < 0 || !scanner.take("]")) {
            fail(R"(expected [port] "peer"[port], not '{}')", excerpt(line));
        }
        const int other =
            dump_.node(*peer, peer->starts_with("S-") || peer->starts_with("R-"), outerQuoted(scanner.rest(), '"'));
        dump_.setLid({current_, own}, lidIn(scanner.rest().substr(0, scanner.rest().find('"'))), portGuidIn(line));
        lacksPortGuids_ = lacksPortGuids_ ||
                          (!dump_[current_].isSwitch && !dump_[current_].addresses.empty() && portGuidIn(line) == 0);
        dump_.setLid({other, peerPort}, lidIn(line.substr(line.rfind('"'))), peerGuid);
        addCable({{current_, own}, {other, peerPort}, speedInComment(scanner.rest())});
    }

    /// "SW 142 36 0x8f1 4x QDR - CA 139 1 0x2c9 ( 'switch' - 'host HCA-1' )", or only its first half for a port that is
    /// down.
    void readPortList(std::string_view line) {
        Scanner scanner(line);
        const auto readEnd = [&](std::string_view description) {
            const std::string_view type = scanner.word();
            const std::optional<int> lid = scanner.number();
            const std::optional<int> port = scanner.number();
            const std::string_view guid = scanner.word();
            if (!lid || !port || !guid.starts_with("0x")) {
                fail("expected a type, LID, port and GUID in '{}'", excerpt(line));
            }
            const IbDump::DumpedPort end{dump_.node(guid, type != "CA", description), *port};
            dump_.setLid(end, *lid);
            return end;
        };
        const std::string_view descriptions = outerQuoted(line, '\'');
        const std::size_t divide = descriptions.find("' - '");
        const IbDump::DumpedPort own = readEnd(descriptions.substr(0, divide));
        IbDump::DumpedNode& found = dump_[own.node];
        found.hasRecord = true;
        found.ports = std::max(found.ports, own.number);
        const std::optional<int> lanes = Scanner(scanner.word()).number();
        const std::optional<Bandwidth> speed = speedOf(lanes, scanner.word());
        if (!scanner.take("-")) {
            return;
        }
        if (divide == nowhere) {
            fail("expected two descriptions in '{}'", excerpt(line));
        }
        addCable({own, readEnd(descriptions.substr(divide + 5)), speed});
    }

    void addCable(IbDump::DumpedCable cable) {
        cable.line = line_;
        dump_.addCable(cable);
    }

    IbDumpBuilder dump_;
    std::string system_;
    int current_ = -1;
    int line_ = 0;
    bool lacksPortGuids_ = false;
};

} // namespace

bool looksLikeIbnetdiscover(std::string_view text) {
    return std::ranges::any_of(splitLines(text), [](std::string_view line) {
        const LineKind kind = classify(line);
        return kind != LineKind::Other && kind != LineKind::Port;
    });
}

Survey readIbnetdiscover(const ImportSource& source) {
    Parser parser;
    readDumpLines(source.text, [&](std::string_view line, int number) { parser.read(line, number); });
    IbDump dump = parser.take();
    if (dump.nodes.empty()) {
        fail("there is no Switch or Ca record, so this is not the output of ibnetdiscover");
    }
    Survey survey = surveyOfDump(std::move(dump));
    if (parser.lacksPortGuids()) {
        survey.notes.emplace_back("Some adapters' ports have no GUID in this dump, so they take their node's. OpenSM "
                                  "leaves such a port out of its partition unless the two are the same.");
    }
    return survey;
}

} // namespace railyard
