// Collectives over all of a design's GPUs, reported as nccl-tests reports them.
#pragma once

#include "core/workloads/recording.h"

namespace railyard {

enum class Collective { AllReduce, AllGather, ReduceScatter };
constexpr Spelling<Collective, 3> collectives{"collective", {"all-reduce", "all-gather", "reduce-scatter"}};

enum class Algorithm { Auto, Ring };
constexpr Spelling<Algorithm, 2> algorithms{"algorithm", {"auto", "ring"}};

/// The order of the servers in a ring.
enum class Placement { Packed, Random };
constexpr Spelling<Placement, 2> placements{"placement", {"packed", "random"}};

struct CollectiveOptions {
    Collective collective = Collective::AllReduce;
    std::vector<Bytes> sizes; ///< The first is the one recorded.
    Algorithm algorithm = Algorithm::Auto;
    Placement placement = Placement::Packed;
    RunOptions run;
};

struct CollectiveResult {
    Bytes bytes;
    Duration time;
    Duration latency; ///< The part of the time that does not grow with the size.
    Bandwidth algorithmBandwidth;
    Bandwidth busBandwidth;
    Algorithm algorithm = Algorithm::Ring;
    std::string protocol;
    std::string bottleneck;
};

struct CollectiveRun {
    Collective collective = Collective::AllReduce;
    int ranks = 0;
    int channels = 0;
    std::vector<CollectiveResult> results; ///< One a size.
    std::vector<std::string> notes;
    std::optional<Recording> recording;

    int steps() const { return (collective == Collective::AllReduce ? 2 : 1) * (ranks - 1); }
    /// "reduce-scatter · step 98 of 254", at a share of the way through.
    std::string describeStep(double progress) const;
};

CollectiveRun simulateCollective(const Fabric& fabric, const CollectiveOptions& options,
                                 const std::stop_token& stop = {});

} // namespace railyard
