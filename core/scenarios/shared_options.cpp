#include "core/scenarios/shared_options.h"

#include "core/base/limits.h"

#include <charconv>

namespace railyard {
namespace {

std::uint64_t parseSeed(std::string_view text) {
    std::uint64_t seed = 0;
    if (const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
        error != std::errc() || end != text.data() + text.size()) {
        fail("'{}' is not a whole number from 0 up", excerpt(text));
    }
    return seed;
}

OptionType<std::string> transportType() {
    const std::map<std::string, std::string> titles = {
        {"ib", "InfiniBand"}, {"roce", "RoCE"}, {"uet", "Ultra Ethernet"}, {"slingshot", "Slingshot"}};
    OptionType<std::string> type = option::text(OptionKind::Choice, "");
    for (const Transport& transport : builtInCalibration().transports) {
        std::string capitals = transport.id;
        std::ranges::transform(capitals, capitals.begin(), [](unsigned char letter) { return std::toupper(letter); });
        type.choices.push_back({transport.id, titles.contains(transport.id) ? titles.at(transport.id) : capitals});
        type.caption += (type.caption.empty() ? "" : "|") + transport.id;
    }
    return type;
}

} // namespace

OptionTable<RunOptions> conditionOptions() {
    using Run = RunOptions;
    const OptionType<std::uint64_t> seed{OptionKind::Count, "N", parseSeed,
                                         [](std::uint64_t own) { return std::to_string(own); }};
    OptionTable<Run> all;
    all.add("routing", &Run::routing, option::choice(routings, {"Adaptive", "ECMP", "Sprayed"}), "Routing",
            "Adaptive routing spreads a flow over all shortest paths by their load, spraying does so blindly, and ECMP "
            "hashes it onto one");
    all.add("ideal", &Run::ideal, option::flag("With overheads", "Ideal links"), "Overheads",
            "Ideal parts have their nominal rates, with no latency, headers, PCIe or software limits");
    all.add("seed", &Run::seed, seed, "Seed", "The seed for ECMP's hashing, and for whatever else is random")
        .range(0, 999'999'999);
    all.add("queue-pairs", &Run::queuePairs, option::count(), "Queue pairs",
            "Queue pairs per connection, each of which ECMP hashes onto a path")
        .range(1, 128, "a connection has {0} to {1} queue pairs, not {2}");
    all.add("detours", &Run::detours, option::choice(onOrOff, {"Never", "Where they help"}), "Detours",
            "Adaptive routing on a dragonfly may go by way of other groups");
    all.add("gpudirect", &Run::gpuDirect, option::choice(onOrOff, {"Off: through the host", "RDMA"}), "GPUDirect",
            "GPUDirect RDMA, without which data also crosses the PCIe uplink and host memory");
    all.add("gpudirect-storage", &Run::gpuDirectStorage,
            option::choice(onOrOff, {"Through the host", "GPUDirect Storage"}), "GPUDirect Storage",
            "GPUDirect Storage, without which a CPU copies each file through host memory");
    all.add("pxn", &Run::pxn, option::choice(onOrOff, {"Off", "On"}), "PXN",
            "PXN lets a GPU send by another's NIC, over NVLink");
    all.add("transport", &Run::transport, transportType(), "Transport",
            "The transport sets the latency and the share that headers take; by default it is that of the NICs")
        .unsetAs("As the NICs");
    all.add("mtu", &Run::mtu, option::count("BYTES"), "MTU",
            "The MTU in bytes; by default the least of the devices on the way")
        .range(limits::leastMtu, limits::largestMtu, "an MTU is from {0} to {1} bytes, not {2}")
        .unsetAs("As the devices");
    all.add("faults-at", &Run::faultsAt, option::share(), "Faults come",
            "The share of the run, such as 50%, after which failed and slow parts become so")
        .range(0, std::nextafter(1, 0), "faults come at a share of the run from {0} to below {1}, not {2}")
        .unsetAs("at the start");
    all.add("background", &Run::background, option::choice(backgrounds, {"Nothing", "A checkpoint", "An all-reduce"}),
            "Beside it", "Other work that runs throughout, and contends for the fabric");
    return all;
}

std::vector<std::string> basicConditions(std::vector<std::string> more) {
    more.insert(more.begin(), {"routing", "ideal", "seed"});
    return more;
}

std::vector<std::string> gpuConditions(std::vector<std::string> more) {
    more.insert(more.begin(), {"queue-pairs", "gpudirect", "gpudirect-storage", "transport", "mtu", "background"});
    return basicConditions(std::move(more));
}

OptionType<Precision> precisionType() {
    return option::choice(precisions, {"BF16", "FP8", "FP4"});
}

std::vector<std::string> notesOn(const LanguageModel& model) {
    std::vector<std::string> notes = model.notes;
    for (std::string& note : notes) {
        note.insert(0, model.name + ": ");
    }
    return notes;
}

OptionType<std::string> modelType() {
    OptionType<std::string> type = option::text(OptionKind::File, "ID|FILE");
    for (const LanguageModel& model : builtInModels()) {
        type.choices.push_back({model.id, model.name});
    }
    return type;
}

} // namespace railyard
