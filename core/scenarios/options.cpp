#include "core/scenarios/options.h"

#include <charconv>
#include <limits>
#include <set>
#include <sstream>

namespace railyard {

const std::vector<OptionSpec>& optionSpecs() {
    static const std::vector<OptionSpec> table = [] {
        using enum OptionSpec::Kind;
        std::vector<OptionSpec> specs;
        const auto addGroup = [&](const char* group, std::initializer_list<OptionSpec> members) {
            for (const OptionSpec& member : members) {
                specs.emplace_back(member).group = group;
            }
        };
        addGroup(
            "Conditions",
            {{"routing", "adaptive|ecmp", "By default adaptive"},
             {.id = "ideal", .help = "Nominal rates, with no latency, headers, PCIe or software limits", .kind = Flag},
             {"seed", "N", "For everything random; by default 1"},
             {"queue-pairs", "N", "Of a connection, each hashed onto a path by ECMP"},
             {"detours", "on|off", "On a dragonfly, whether adaptive routing may go by other groups"},
             {"gpudirect", "on|off", "GPUDirect RDMA, or staging through host memory"},
             {"gpudirect-storage", "on|off", "The same for files"},
             {"pxn", "on|off", "Whether a GPU may send by another's NIC"},
             {"transport", "ID", "ib, roce, tcp, efa, tcpx, tcpxo, slingshot or ici; by default that of the NICs"},
             {"mtu", "BYTES", "By default the least in the network"},
             {"faults-at", "SHARE", "Failed and slow parts become so at this share of the run"},
             {"background", "checkpoint|all-reduce", "Other work that runs throughout"},
             {"placement", "packed|random", "The order of the servers in a job"},
             {.id = "bytes",
              .type = "SIZE",
              .help = "For a collective also a list, or a range that doubles such as 1K..8G",
              .kind = List},
             {.id = "model",
              .type = "ID|FILE",
              .help = "Of the catalogue, or a Hugging Face config.json",
              .kind = File},
             {"precision", "bf16|fp8", "By default bf16"},
             {"tp", "N", "Tensor parallelism; in inference by default the least with room for a KV cache"}});
        addGroup("Collectives",
                 {{"algorithm", "NAME", "auto, ring, tree, nvls, sharp, halving-doubling or torus"},
                  {.id = "each-algorithm",
                   .help = "Also give the bus bandwidth of every algorithm that can run",
                   .kind = Flag},
                  {.id = "on", .type = "DEVICES", .help = "The servers that take part; by default all", .kind = List},
                  {"jobs", "N", "Share the servers among this many jobs, which run at once"},
                  {"seeds", "N", "Give the first size's spread over this many seeds"},
                  {.id = "compare",
                   .type = "FILE",
                   .help = "The output of nccl-tests, to set beside the prediction",
                   .kind = File}});
        addGroup("Traffic",
                 {{.id = "matrix", .type = "FILE", .help = "CSV with the columns src, dst and bytes", .kind = File},
                  {"pattern", "permutation|incast", "With --bytes a flow"}});
        addGroup("Inference",
                 {{"replicas", "N", "By default as many as fit"},
                  {"prefill-replicas", "N", "So many of them only prefill, and send each KV cache to the others"},
                  {"policy", "NAME", "round-robin, random, least-requests, queue-depth or prefix-aware"},
                  {.id = "each-policy", .help = "Also run the same requests under every other policy", .kind = Flag},
                  {.id = "requests", .type = "FILE", .help = "A trace: Azure CSV or Mooncake JSONL", .kind = File},
                  {"speed-up", "FACTOR", "Replay the trace this many times as fast"},
                  {"input-tokens", "N", "The length of each prompt"},
                  {"output-tokens", "N", "The length of each reply"},
                  {"length-spread", "SHARE", "Each length is uniform from (1 - this) of its value up to it"},
                  {"count", "N", "How many requests"},
                  {"rate", "PER_S", "Poisson arrivals a second"},
                  {"burst", "N", "Requests come this many at a time, on average"},
                  {"concurrency", "N", "Users who send again when answered"},
                  {"prefixes", "N", "Each prompt opens with one of this many"},
                  {"prefix-tokens", "N", "Their length; by default three quarters of a prompt"},
                  {"low-priority", "SHARE", "Of the requests, those that are shed when the pool is saturated"},
                  {"fail-replica", "N", "This one, counted from 0, fails in mid-run"},
                  {"scale-from", "N", "Start with this many replicas, and let an autoscaler add the rest"},
                  {"start-up", "TIME", "Of a replica that it adds; by default 60s"},
                  {"target-ttft", "TIME", "Find the highest rate whose p99 time to first token is within this"},
                  {"target-itl", "TIME", "The same for the time between tokens"}});
        addGroup("Training",
                 {{"pp", "N", "Pipeline parallelism"},
                  {"cp", "N", "Context parallelism"},
                  {"ep", "N", "Expert parallelism"},
                  {"virtual-stages", "N", "Chunks of layers on each GPU, interleaved"},
                  {"global-batch", "N", "Sequences a step; by default 8 microbatches a replica, or 4 for each stage"},
                  {"micro-batch", "N", "Sequences a microbatch"},
                  {"sequence", "TOKENS", "By default 8192, or the model's context if that is less"},
                  {"recompute", "none|selective|full", "Of activations"},
                  {"sample-size", "SIZE", "Read from storage for each sequence, during the step before"},
                  {.id = "scaling", .help = "Also run it on half the replicas, a quarter, and so on", .kind = Flag}});
        addGroup("Storage",
                 {{.id = "restore", .help = "Read the checkpoint back", .kind = Flag},
                  {"interconnect-gbps", "G", "Of a link from outside; by default the design's outside links, or 100"},
                  {"interconnect-links", "N", "How many of them"},
                  {"offload", "on|off",
                   "Whether NICs process the packets in place of the CPUs; by default as their types do"},
                  {"dataset", "SIZE", "By default 200TB"},
                  {"demand", "GB/S", "What each GPU consumes; by default 2"},
                  {"cache", "SIZE", "Of each GPU server's drives; by default 30TB"},
                  {"file-system", "SIZE", "What the storage servers hold; by default the whole dataset"},
                  {"sharded", "on|off", "Each server reads only its own part of the dataset"}});
        addGroup("Goodput",
                 {{"interval", "TIME", "Between checkpoints; by default the best"},
                  {"restart", "TIME", "From a failure until the checkpoint is read; by default 10min"},
                  {"checkpoint-time", "TIME", "In place of the simulated one"},
                  {"gpu-failures", "RATE", "Of one GPU in a thousand days; these four are by default Llama 3's"},
                  {"server-failures", "RATE", "Of the rest of a server"},
                  {"switch-failures", "RATE", "Of a switch"},
                  {"link-failures", "RATE", "Of a link"}});
        return specs;
    }();
    return table;
}

bool excludes(std::string_view id, std::string_view other) {
    static const std::map<std::string_view, std::set<std::string_view>> table = {
        {"bytes", {"model"}},
        {"concurrency", {"rate", "burst"}},
        {"requests",
         {"input-tokens", "output-tokens", "count", "length-spread", "rate", "burst", "concurrency", "prefixes",
          "prefix-tokens"}}};
    const auto entry = table.find(id);
    return entry != table.end() && entry->second.contains(other);
}

std::optional<double> Options::number(const char* id) const {
    return read(id, [](std::string_view text) {
        const bool isPercent = trimmed(text).ends_with('%');
        const std::optional<double> value = toNumber(trimmed(isPercent ? text.substr(0, text.rfind('%')) : text));
        if (!value) {
            fail("'{}' is not a number", excerpt(text));
        }
        return *value / (isPercent ? 100 : 1);
    });
}

std::optional<int> Options::count(const char* id) const {
    return read(id, parseCount);
}

std::vector<std::string> Options::list(const char* id) const {
    std::vector<std::string> items;
    std::istringstream stream(text(id));
    for (std::string item; std::getline(stream, item, ',');) {
        items.emplace_back(trimmed(item));
    }
    return items;
}

RunOptions Options::conditions(bool record) const {
    const auto parseSeed = [](std::string_view text) {
        std::uint64_t seed = 0;
        if (const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
            error != std::errc() || end != text.data() + text.size()) {
            fail("'{}' is not a whole number from 0 up", excerpt(text));
        }
        return seed;
    };
    return {.ideal = flag("ideal"),
            .seed = read("seed", parseSeed).value_or(1),
            .record = record,
            .routing = choice("routing", routings).value_or(Routing::Adaptive),
            .queuePairs = count("queue-pairs").value_or(1),
            .detours = choice("detours", onOrOff).value_or(true),
            .gpuDirect = choice("gpudirect", onOrOff).value_or(true),
            .pxn = choice("pxn", onOrOff).value_or(true),
            .transport = text("transport"),
            .mtu = count("mtu").value_or(0),
            .faultsAt = number("faults-at").value_or(0),
            .gpuDirectStorage = choice("gpudirect-storage", onOrOff).value_or(true),
            .background = choice("background", backgrounds).value_or(Background::None)};
}

} // namespace railyard
