#include "core/model/spellings.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <unordered_map>

namespace railyard {
namespace {

/// An address or a name such as "rack1.2" has no domain, since that starts with a letter.
std::string withoutDomain(const std::string& name) {
    const std::size_t dot = name.find('.');
    const bool hasDomain = dot != std::string::npos && dot > 0 && name[dot + 1] >= 'a' && name[dot + 1] <= 'z';
    return hasDomain ? name.substr(0, dot) : name;
}

} // namespace

std::vector<int> firstOfEachHost(const std::vector<std::string>& names, std::size_t distinct) {
    std::vector<std::string> lower(names.size());
    std::ranges::transform(names, lower.begin(), lowercased);
    std::unordered_map<std::string, std::vector<int>> byShortName;
    for (int i = 0; i < std::ssize(names); ++i) {
        byShortName[withoutDomain(lower[i])].push_back(i);
    }
    std::vector<int> first(names.size());
    for (const auto& entry : byShortName) {
        const std::vector<int>& group = entry.second;
        const std::string longest =
            lower[std::ranges::max(group, {}, [&](int name) { return lower[name].size(); })] + ".";
        const auto earlier = std::ranges::count_if(group, [&](int name) { return std::cmp_less(name, distinct); });
        const bool isOneHost =
            (distinct == 0 || (earlier == 1 && group.size() == 2)) &&
            std::ranges::all_of(group, [&](int name) { return longest.starts_with(lower[name] + "."); });
        std::map<std::string_view, int> exact;
        for (const int name : group) {
            first[name] = isOneHost ? group.front() : exact.try_emplace(lower[name], name).first->second;
        }
    }
    return first;
}

std::string portKey(std::string_view port) {
    static const std::map<std::string, std::string, std::less<>> shortForms = {
        {"port", ""},          {"ethernet", "et"},        {"ethernet-", "et"},

        {"management", "ma"},  {"gigabitethernet", "gi"}, {"tengigabitethernet", "te"},
        {"tengige", "te"},     {"twentyfivegige", "twe"}, {"fortygige", "fo"},
        {"hundredgige", "hu"}, {"fourhundredgige", "fh"}};
    std::string key = lowercased(port);
    std::erase(key, ' ');
    const std::size_t digits = key.find_first_of("0123456789");
    if (digits == std::string::npos) {
        return key;
    }
    // Cisco's Eth1/1 is Ethernet1/1, but SONiC has both eth0 and Ethernet0.
    if (key.substr(0, digits) == "eth" && key.find('/') != std::string::npos) {
        return key.erase(2, 1);
    }
    const auto shorter = shortForms.find(std::string_view(key).substr(0, digits));
    std::string number = key.substr(digits);
    while (number.size() > 1 && number[0] == '0' && number.find_first_not_of("0123456789") == std::string::npos) {
        number.erase(0, 1);
    }
    return (shorter == shortForms.end() ? key.substr(0, digits) : shorter->second) + number;
}

std::optional<std::uint64_t> toGuid(std::string_view text) {
    text.remove_prefix(text.starts_with("0x") ? 2 : 0);
    std::uint64_t guid = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), guid, 16);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(guid) : std::nullopt;
}

std::string formatGuid(std::uint64_t guid) {
    return fmt::format("0x{:016x}", guid);
}

} // namespace railyard
