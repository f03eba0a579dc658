#include "core/io/survey/guesses.h"

#include "core/model/design.h"

#include <fmt/format.h>

#include <ranges>

namespace railyard {
namespace {

struct Wording {
    GuessChoice choice;
    std::string one; ///< What one device is taken for.
    std::string many;
};

std::vector<Wording> wordingsOf(GuessTopic topic) {
    std::vector<Wording> all;
    switch (topic) {
    case GuessTopic::Type:
        return {{{"switch", "Switch"}, "for a switch", "for switches"},
                {{"server", "GPU server"}, "for a GPU server", "for GPU servers"},
                {{cpuServerType, "Server without GPUs"}, "for a server without GPUs", "for servers without GPUs"}};
    case GuessTopic::Network:
        for (const auto& [role, title] : {std::pair(NetworkRole::Gpu, "GPU network"),
                                          {NetworkRole::Storage, "Front-end network"},
                                          {NetworkRole::Management, "Management network"}}) {
            const std::string words = fmt::format("to be on the {} network", roleTitle(role));
            all.push_back({{networkRoles.of(role), title}, words, words});
        }
        return all;
    case GuessTopic::Protocol:
        for (const Protocol protocol : {Protocol::InfiniBand, Protocol::Ethernet, Protocol::Slingshot}) {
            const std::string words = "to speak " + protocolTitle(protocol);
            all.push_back({{protocols.of(protocol), protocolTitle(protocol)}, words, words});
        }
        return all;
    case GuessTopic::Tier:
        return {{{"leaf", "Leaf"}, "for a leaf", "for leaves"},
                {{"spine", "Spine or above"}, "to stand above the leaves", "to stand above the leaves"}};
    case GuessTopic::Domains:
        return {{{"none", "No NVLink domain"}, "to share NVLink with no other server", "to be in no NVLink domain"},
                {{"by-rack", "A domain for each rack"}, "to share NVLink in its rack", "to share NVLink by rack"},
                {{"in-order", "Domains in order"}, "to start an NVLink domain", "to fill NVLink domains in order"}};
    case GuessTopic::Racks:
        return {{{"automatic", "Placed by Railyard"},
                 "to stand where Railyard puts it",
                 "to stand where Railyard puts them"},
                {{"from-names", "Racks in the names"},
                 "to be in the rack in its name",
                 "to be in the racks in their names"},
                {{"from-file", "Racks in the file"},
                 "to be in the rack that the file gives",
                 "to be in the racks that the file gives"}};
    }
    return all;
}

} // namespace

std::string Guess::sentence() const {
    std::string taken = fmt::format("for the type {}", value);
    for (const Wording& wording : wordingsOf(topic)) {
        if (wording.choice.value == value) {
            taken = devices.size() == 1 ? wording.one : wording.many;
        }
    }
    return fmt::format("{} {} taken {}, going by {}.", listed(devices, 4), devices.size() == 1 ? "is" : "are", taken,
                       evidence);
}

std::vector<GuessChoice> choicesFor(GuessTopic topic, const Catalog& catalog) {
    std::vector<GuessChoice> choices;
    for (const Wording& wording : wordingsOf(topic)) {
        choices.push_back(wording.choice);
    }
    for (const Part& part : catalog.parts) {
        if (topic == GuessTopic::Type && !part.plain && part.kind != PartKind::Nic) {
            choices.push_back({part.id, part.name});
        }
    }
    return choices;
}

Overrule parseOverrule(GuessTopic topic, std::string_view text) {
    const std::size_t equals = text.rfind('=');
    Overrule overrule{.topic = topic, .value = std::string(trimmed(text.substr(equals + 1)))};
    if (equals == std::string_view::npos) {
        return overrule;
    }
    for (const auto word : std::views::split(text.substr(0, equals), ',')) {
        overrule.devices.emplace_back(trimmed({word.begin(), word.end()}));
    }
    if (overrule.devices.empty()) {
        fail("expected NAMES=VALUE, not '{}'", excerpt(text));
    }
    return overrule;
}

} // namespace railyard
