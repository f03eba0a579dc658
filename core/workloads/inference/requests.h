// Inference requests, and a source that makes them up.
#pragma once

#include "core/base/quantities.h"

#include <cstdint>
#include <vector>

namespace railyard {

struct Request {
    Duration arrival; ///< From the first request.
    int inputTokens = 1;
    int outputTokens = 1;
};

struct RequestPattern {
    int count = 0;
    int inputTokens = 0;
    int outputTokens = 0;
    double lengthSpread = 0; ///< Each length is uniform from (1 - spread) of its nominal value up to it.
    double perSecond = 1;    ///< The mean of Poisson arrivals.
};

std::vector<Request> poissonRequests(const RequestPattern& pattern, std::uint64_t seed);
/// Makes the same requests arrive `factor` times as fast.
void speedUp(std::vector<Request>& requests, double factor);

} // namespace railyard
