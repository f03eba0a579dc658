#include "core/workloads/inference/requests.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/random.h"

namespace railyard {
namespace {

void checkRange(const char* what, double value, double least, double most) {
    if (value >= least && value <= most) {
        return;
    }
    fail("{} must be from {} to {}, not {}", what, formatNumber(least, 3), formatNumber(most, 3), value);
}

} // namespace

std::vector<Request> poissonRequests(const RequestPattern& pattern, std::uint64_t seed) {
    checkRange("the count of requests", pattern.count, 1, limits::requests);
    checkRange("the input tokens", pattern.inputTokens, 1, limits::tokensPerRequest);
    checkRange("the output tokens", pattern.outputTokens, 1, limits::tokensPerRequest);
    checkRange("the length spread", pattern.lengthSpread, 0, 1);
    checkRange("the rate of requests a second", pattern.perSecond, 1e-3, 1e7);
    Random random(seed);
    const auto length = [&](int nominal) {
        return std::max(1, static_cast<int>(std::lround(nominal * (1 - pattern.lengthSpread * random.uniform()))));
    };
    std::vector<Request> requests;
    requests.reserve(pattern.count);
    Duration arrival;
    for (int i = 0; i < pattern.count; ++i) {
        requests.push_back({arrival, length(pattern.inputTokens), length(pattern.outputTokens)});
        arrival += Duration::fromSeconds(random.exponential(1 / pattern.perSecond));
    }
    return requests;
}

void speedUp(std::vector<Request>& requests, double factor) {
    checkRange("the speed-up", factor, 1e-3, 1e6);
    for (Request& request : requests) {
        request.arrival = request.arrival / factor;
    }
}

} // namespace railyard
