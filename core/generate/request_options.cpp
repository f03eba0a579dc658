#include "core/generate/request_options.h"

namespace railyard {

OptionType<double> ratioOption() {
    return {OptionKind::Text, "RATIO", parseRatio, formatRatio};
}

RequestOptions requestOptionsWith(void (*addOwn)(RequestOptions&)) {
    using Request = FabricRequest;
    RequestOptions all;
    all.add("server", &Request::server, option::text(OptionKind::ServerType, "ID"), "Server",
            "The servers' type; by default one GPU with one NIC")
        .unsetAs("Plain, with one GPU");
    addOwn(all);
    all.add("nvlink-domain", &Request::nvlinkDomain, option::count(), "NVLink domain",
            "The servers that share NVLink; by default as many as their type allows")
        .unsetAs("As many servers as it spans");
    if (findOption(all.specs(), "switch") != nullptr) {
        all.add("sharp", &Request::sharp, option::flag(), "Allow SHARP", "Allow reduction in the switches");
    }
    all.add("storage", &Request::storage,
            option::choice(storageNetworks, {"None", "On a network of its own", "On the GPU network"}), "Storage",
            "The network that storage servers are on");
    all.add("storage-servers", &Request::storageServers, option::count(), "Storage servers",
            "The number of storage servers; by default enough for 12.5 GB/s to every GPU server")
        .unsetAs("12.5 GB/s per GPU server");
    all.add("gateway", &Request::gateway, option::flag(), "Inference gateway",
            "Add an inference gateway, on the front-end network");
    all.add("outside", &Request::outside, option::flag(), "Link to the outside",
            "Add a link to the outside, on the front-end network");
    OptionTable<FrontEnd> front;
    front
        .add("front-switch", &FrontEnd::switchType, option::text(OptionKind::SwitchType, "ID"), "Front-end switch",
             "The type of the front end's switches; by default the sn5600")
        .unsetAs("SN5600");
    front
        .add("front-oversubscription", &FrontEnd::oversubscription, ratioOption(), "Front-end ratio",
             "The ratio of down to up at the leaves of a front end with storage")
        .startAt("1:1");
    front.add("single-homed", &FrontEnd::singleHomed, option::flag(), "Single-homed front end",
              "Put all of a server's front-end links on one switch, where it otherwise has two");
    all.include(&Request::frontEnd, front);
    all.add("management", &Request::management, option::flag(), "Management network",
            "Add a management network, for servers and switches");
    return all;
}

void addSpeedOption(RequestOptions& all) {
    all.add("gbps", &FabricRequest::speed, option::speed(), "Speed",
            "The speed of plain NICs and switches; by default the server's, or 400")
        .startAt("400G");
}

void addSwitchOptions(RequestOptions& all) {
    all.add("switch", &FabricRequest::switchType, option::text(OptionKind::SwitchType, "ID"), "Switch",
            "The switches' type; by default a plain one")
        .unsetAs("Plain, of any radix");
    all.add("radix", &FabricRequest::radix, option::count(), "Radix",
            "The number of ports of a plain switch; by default 64")
        .unsetAs("Automatic");
    addSpeedOption(all);
}

} // namespace railyard
