// Constants that describe a protocol or a serving engine. resources/catalog/calibration.json gives their sources.
#pragma once

#include "core/catalog/part.h"

namespace railyard {

struct Transport {
    double payloadBytes = 0; ///< Per packet.
    double headerBytes = 0;
    double efficiency() const { return payloadBytes / (payloadBytes + headerBytes); }
};

/// One of NCCL's wire protocols, as a ring uses it.
struct RingProtocol {
    std::string name;
    double efficiency = 1; ///< The share of the links' rate that carries data.
    Duration base;
    Duration nvlinkHop;
    Duration networkHop;
    Duration leastLocalHopAcrossServers;
    double allReduceLatencyFactor = 1; ///< Across servers only.
    Bandwidth capInOneServer;          ///< A cap on bus bandwidth; zero for none.
    Bandwidth capInTwoServers;
    Bandwidth capInMoreServers;
};

struct ServingEngine {
    int tokensPerIteration = 0;
    int sequences = 0;
    double memoryShare = 0; ///< Of a GPU's memory, for weights and KV cache.
    double computeEfficiency = 0;
    double fp8ComputeEfficiency = 0;
    double memoryEfficiency = 0;
    Duration perLayer;    ///< The fixed cost of a layer's small kernels.
    Duration perSequence; ///< Scheduling and sampling, each iteration.
    Duration perAllReduce;
    Duration perRequest; ///< Tokenising and admission.
    Duration metricsInterval;
    Duration perHop; ///< Through one front-end link.
    double promptBytesPerToken = 0;
    double replyBytesPerToken = 0;
};

struct Calibration {
    std::map<Protocol, Transport> transports;
    std::vector<RingProtocol> ringProtocols;
    ServingEngine serving;
};

} // namespace railyard
