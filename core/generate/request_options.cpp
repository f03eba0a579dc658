#include "core/generate/request_options.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <set>

namespace railyard {
namespace {

template <class Field, class Parse>
auto into(Field FabricRequest::*field, Parse parse) {
    return [=](FabricRequest& request, const std::string& text) { request.*field = parse(text); };
}

template <class Field>
RequestOption count(const char* id, Field FabricRequest::*field, const char* help,
                    std::optional<Option> particular = {}) {
    return {id, "N", help, particular, into(field, parseCount)};
}

RequestOption part(const char* id, std::string FabricRequest::*field, const char* help,
                   std::optional<Option> particular = {}) {
    return {id, "ID", help, particular, into(field, std::identity())};
}

RequestOption flag(const char* id, bool FabricRequest::*field, const char* help,
                   std::optional<Option> particular = {}) {
    return {id, "", help, particular, into(field, [](const std::string& text) { return onOrOff.parse(text); })};
}

} // namespace

const std::vector<RequestOption>& requestOptions() {
    static const std::vector<RequestOption> table = [] {
        using Request = FabricRequest;
        std::vector<RequestOption> options;
        const auto addGroup = [&](const char* group, std::initializer_list<RequestOption> members) {
            for (const RequestOption& member : members) {
                options.emplace_back(member).group = group;
            }
        };

        addGroup(
            "Options",
            {part("server", &Request::server, "The servers' type; by default one GPU with one NIC"),
             {"gbps",
              "G",
              "The speed of plain NICs and switches; by default the server's, or 400",
              {},
              into(&Request::speed, parseBandwidth)},
             count("nvlink-domain", &Request::nvlinkDomain,
                   "Servers that share NVLink; by default as many as their type allows"),
             {"storage",
              "WHERE",
              "none, separate or shared: storage servers, and their network",
              {},
              into(&Request::storage, [](const std::string& text) { return storageNetworks.parse(text); })},
             count("storage-servers", &Request::storageServers, "By default enough for 12.5 GB/s to every GPU server"),
             flag("gateway", &Request::gateway, "Add an inference gateway, on the front-end network"),
             flag("outside", &Request::outside, "Add a link to the outside, on the front-end network"),
             flag("management", &Request::management, "Add a management network"),
             part("switch", &Request::switchType, "The switches' type; by default a plain one", Option::Switch),
             count("radix", &Request::radix, "The ports of a plain switch; by default 64", Option::Radix),
             flag("sharp", &Request::sharp, "Allow reduction in the switches", Option::Sharp)});
        addGroup(
            "rail-optimized, rail-only and leaf-spine",
            {count("servers", &Request::servers, "How many GPU servers", Option::Servers),
             count("servers-per-leaf", &Request::serversPerLeaf,
                   "The size of a unit; by default as many as the ports allow", Option::ServersPerLeaf),
             {"oversubscription", "RATIO", "Down:up at the leaves, such as 3 or 3:1", Option::Oversubscription,
              into(&Request::oversubscription, parseRatio)},
             count("planes", &Request::planes, "Split each NIC over this many copies of the fabric", Option::Planes),
             count("tiers", &Request::tiers, "2 or 3; by default the fewest that will do", Option::Tiers),
             count("spines", &Request::leastSpines, "At least this many spines in each plane of two tiers",
                   Option::Spines),
             part("spine-switch", &Request::spineType, "The type of spines and cores; by default as the leaves",
                  Option::SpineSwitch),
             count("spine-radix", &Request::spineRadix, "The ports of plain spines and cores", Option::SpineSwitch),
             {"spine-oversubscription", "RATIO", "Down:up at the spines, under a core", Option::SpineOversubscription,
              into(&Request::spineOversubscription, parseRatio)},
             count("leaves-per-pod", &Request::leavesPerPod, "By default as many as a spine's ports allow",
                   Option::LeavesPerPod)});
        addGroup("dragonfly and dragonfly-plus",
                 {count("groups", &Request::groups, "How many groups", Option::Groups),
                  count("routers-per-group", &Request::routersPerGroup, "In a dragonfly+, its leaves",
                        Option::RoutersPerGroup),
                  count("servers-per-router", &Request::serversPerRouter, "Each has all of its NICs there",
                        Option::ServersPerRouter),
                  count("spines-per-group", &Request::spinesPerGroup, "Of a dragonfly+; by default as many as leaves",
                        Option::SpinesPerGroup),
                  count("links-per-group-pair", &Request::linksPerGroupPair,
                        "By default 1; in a dragonfly+, one a spine", Option::LinksPerGroupPair)});
        addGroup("torus",
                 {{"shape", "SIDES", "Such as 16x16 or 4x4x8", Option::Shape, into(&Request::shape, parseShape)},
                  flag("mesh", &Request::mesh, "Leave out the wrap-around links", Option::Mesh)});
        return options;
    }();
    return table;
}

Design generateFrom(std::string_view topologyId, const std::map<std::string, std::string>& options,
                    const Catalog& catalog) {
    static const std::set needed = {Option::Servers, Option::Shape, Option::Groups, Option::RoutersPerGroup,
                                    Option::ServersPerRouter};
    const Topology& chosen = topology(topologyId);
    FabricRequest request;
    for (const auto& given : options) {
        const RequestOption& option = entryWithId(requestOptions(), "option", given.first);
        if (option.particular && !chosen.takes(*option.particular)) {
            fail("--{} does not apply to {}", option.id, chosen.id);
        }
        within("--" + option.id, [&] { option.set(request, given.second); });
    }

    for (const RequestOption& option : requestOptions()) {
        if (option.particular && needed.contains(*option.particular) && chosen.takes(*option.particular) &&
            !options.contains(option.id)) {
            fail("{} needs --{}", chosen.id, option.id);
        }
    }

    if (request.storageServers && request.storage == StorageNetwork::None) {
        fail("--storage-servers needs --storage separate or shared");
    }
    return chosen.build(request, catalog);
}

} // namespace railyard
