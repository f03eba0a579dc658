// What NCCL knows of a job: the inside of its islands, and nothing of the switches. From that it picks an algorithm and
// a protocol, and from that come the latencies and software limits that are laid over the flow model's rate.
#pragma once

#include "core/network/schedule.h"

namespace railyard {

/// What NCCL reaches on one generation of GPU. Caps are on bus bandwidth, in one, two and more servers.
struct NcclOnGpu {
    double nvlsEfficiency = 0; ///< The share of NVLink's nominal rate; 0 where the switch does not reduce.
    Duration nvlsFill;
    double startFactor = 1; ///< The factors on the latencies of NCCL's own tuning model.
    double hopFactor = 1;
    double insideEfficiency = 1; ///< What a job within one island reaches of its links' rate.
    double exchangeEfficiency = 1;
    Duration insideFill;
    /// GPUs without NVLink share the host's path: each doubling from two divides their rate by 2 to this power.
    double crowding = 0;
    std::array<Bandwidth, 3> lowLatencyCaps;
    std::array<Bandwidth, 3> treeChannelCaps;
};

struct Timing {
    Duration time;
    Duration latency; ///< The part that the wire's rate does not explain.
    std::string protocol;
    std::string limit; ///< The software's, where that is tighter than the wire's.
};

/// Bus bandwidth over algorithm bandwidth.
double busFactorOf(Collective collective, int ranks);

class Tuning {
public:
    Tuning(const Fabric& fabric, const Communicator& communicator, Collective collective, const RunOptions& options);

    /// Why an algorithm cannot run this job; empty if it can.
    std::string objectionTo(Algorithm algorithm) const;
    /// The fastest on a fabric with no congestion and no faults.
    Algorithm choose(Bytes size) const;
    /// Under its best protocol. `wire` is the size over the time that the flows take.
    Timing timeOf(Algorithm algorithm, Bytes size, Bandwidth wire) const;

    double busFactor() const { return busFactorOf(collective_, ranks_); }
    int stepsOf(Algorithm algorithm) const;
    bool hasNvls() const { return generation_.nvlsEfficiency > 0 && spec_.scaleUp == ScaleUp::Switched; }
    double nvlsCost() const {
        return options_.ideal || !hasNvls() ? 1 : spec_.nvlinkEfficiency / generation_.nvlsEfficiency;
    }

private:
    /// The hops that the first chunk makes, and the bytes that the busiest GPU and island send, for each of the
    /// buffer's.
    struct Profile {
        double localHops = 0;
        double networkHops = 0;
        double nvlinkLoad = 0;
        double nicLoad = 0;
    };

    Profile profileOf(Algorithm algorithm) const;
    double efficiencyOf(Algorithm algorithm) const;
    Bandwidth nominalRate(Algorithm algorithm) const;
    Bandwidth ceilingOf(Algorithm algorithm, const NcclProtocol& protocol) const;
    Timing timeUnder(Algorithm algorithm, const NcclProtocol& protocol, Bytes size, Bandwidth wire) const;
    Timing bestTime(Algorithm algorithm, Bytes size, Bandwidth wire) const;

    const Fabric* fabric_;
    Collective collective_;
    RunOptions options_;
    int ranks_;
    int islands_;
    int lanes_;
    const ServerSpec& spec_;
    NcclOnGpu generation_;
    Transport transport_;
    bool gpuDirect_;
    bool fillsGrid_ = false;
    Bandwidth nics_; ///< The NICs of one island, as they are meant to run.
};

} // namespace railyard
