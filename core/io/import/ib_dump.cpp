#include "core/io/import/ib_dump.h"

#include "core/base/limits.h"
#include "core/model/spellings.h"

namespace railyard {
namespace {

/// "S-0002c9", "0x2C9" and the like as 16 hex digits, since leading zeros vary; any other id as it is.
std::string normalisedId(std::string_view id) {
    const bool isPrefixed = id.size() >= 10 && (id[1] == '-' || id.starts_with("0x"));
    const std::optional<std::uint64_t> guid = isPrefixed ? toGuid(id.substr(2)) : std::nullopt;
    return guid ? formatGuid(*guid).substr(2) : std::string(id);
}

} // namespace

int IbDumpBuilder::node(std::string_view id, bool isSwitch, std::string_view description) {
    const auto [entry, added] = nodes_.try_emplace(normalisedId(id), dump_.nodes.size());
    if (added) {
        dump_.nodes.push_back({entry->first, isSwitch});
    }
    if (std::ssize(dump_.nodes) > limits::devices) {
        fail("there are more than {}", counted(limits::devices, "node"));
    }
    if (std::string& known = dump_.nodes[entry->second].description; known.empty()) {
        known = trimmed(description);
    }
    return entry->second;
}

void IbDumpBuilder::setLid(const IbDump::DumpedPort& port, int lid, std::uint64_t portGuid) {
    constexpr std::size_t guidDigits = 16;
    IbDump::DumpedNode& own = dump_.nodes[port.node];
    if (const std::optional<std::uint64_t> guid = toGuid(own.id); guid && own.id.size() == guidDigits) {
        IbAddress& address = own.addresses[own.isSwitch ? 0 : port.number];
        address.guid = portGuid != 0 && !own.isSwitch ? portGuid : (address.guid != 0 ? address.guid : *guid);
        address.lid = lid > 0 && lid <= limits::largestLid ? lid : address.lid;
    }
}

void IbDumpBuilder::addCable(const IbDump::DumpedCable& cable) {
    for (const IbDump::DumpedPort& end : {cable.a, cable.z}) {
        const auto used = cableAt_.find(end);
        if (used == cableAt_.end()) {
            continue;
        }
        IbDump::DumpedCable& earlier = dump_.cables[used->second];
        if (std::minmax(earlier.a, earlier.z) != std::minmax(cable.a, cable.z)) {
            const IbDump::DumpedNode& owner = dump_.nodes[end.node];
            fail("port {} of {} has another peer on line {}", end.number,
                 excerpt(owner.description.empty() ? owner.id : owner.description), earlier.line);
        }
        earlier.fromBothEnds = earlier.fromBothEnds || earlier.a != cable.a;
        if (!earlier.speed) {
            earlier.speed = cable.speed;
        }
        return;
    }
    cableAt_[cable.a] = cableAt_[cable.z] = dump_.cables.size();
    dump_.cables.push_back(cable);
}

void readDumpLines(std::string_view text, const std::function<void(std::string_view line, int number)>& read) {
    const std::vector<std::string_view> lines = splitLines(text);
    for (int number = 1; number <= std::ssize(lines); ++number) {
        try {
            read(lines[number - 1], number);
        } catch (const Error& error) {
            fail("line {}: {}{}", number, error.what(),
                 number == std::ssize(lines) ? "; the dump seems to be truncated" : "");
        }
    }
}

} // namespace railyard
