#include "core/addressing/site.h"

#include <fmt/format.h>

#include <cmath>

namespace railyard {
namespace {

OptionTable<Site> declareSite() {
    const OptionType<Prefix> pool{OptionKind::Text, "PREFIX", parsePool, [](const Prefix& own) { return own.text(); }};
    OptionType<std::string> pattern = option::text(OptionKind::Text, "PATTERN");
    pattern.parse = [](std::string_view text) {
        std::string rest(text);
        if (const std::size_t place = rest.find("{n}"); place == std::string::npos || place == 0 || rest.size() > 15 ||
                                                        !std::ranges::all_of(rest.erase(place, 3), [](char letter) {
                                                            return (letter >= 'a' && letter <= 'z') ||
                                                                   (letter >= '0' && letter <= '9') || letter == '_';
                                                        })) {
            fail("'{}' is not a short name of small letters and digits with {{n}} in it, such as rail{{n}}",
                 excerpt(text));
        }
        return std::string(text);
    };
    OptionType<double> asn = option::number("N");
    asn.format = [](double value) { return fmt::format("{:.0f}", value); };
    OptionTable<Site> all;
    all.add("rails", &Site::rails, pool, "Pool of the rails",
            "The pool of the GPU network's links to servers, in IPv4 or IPv6");
    all.add("rail-parts", &Site::railParts, option::count(), "Most rails",
            "The number of equal parts of that pool, one for each port of a server; by default 8 or as many as are "
            "needed")
        .range(1, 256, "the number of rails")
        .unsetAs("As needed");
    all.add("front-end", &Site::frontEnd, pool, "Front end",
            "The pool of the front end's links to servers and gateways");
    all.add("management", &Site::management, pool, "Management", "The subnet of the management network");
    all.add("loopbacks", &Site::loopbacks, pool, "Loopbacks", "The pool of the switches' loopbacks, in IPv4");
    all.add("first-asn", &Site::firstAsn, asn, "First AS number", "The first of the switches' AS numbers")
        .range(1, 4'294'967'294, "the first AS number");
    all.add("rail-interfaces", &Site::railInterfaces, pattern, "Rail interfaces",
            "What the servers call their ports on the GPU network, which {n} counts from 0");
    all.add("front-interfaces", &Site::frontInterfaces, pattern, "Front-end interfaces",
            "What the servers call their ports on the front end");
    return all;
}

} // namespace

const OptionTable<Site>& siteOptions() {
    static const OptionTable<Site> table = declareSite();
    return table;
}

Site siteOf(const OptionTexts& texts) {
    Site site = siteOptions().read(texts, "the address plan");
    const auto pools = site.pools();
    for (const auto& [name, pool] : pools) {
        for (const auto& [otherName, other] : pools) {
            if (&pool != &other && pool.contains(other)) {
                fail("the pools --{} {} and --{} {} overlap", name, pool.text(), otherName, other.text());
            }
        }
    }
    if (site.loopbacks.isSix) {
        fail("--loopbacks must be in IPv4, since a loopback is also its switch's router id");
    }
    if (site.firstAsn != std::floor(site.firstAsn) || site.railInterfaces == site.frontInterfaces) {
        fail("--first-asn must be a whole number, and the two patterns of interfaces must differ");
    }
    return site;
}

} // namespace railyard
