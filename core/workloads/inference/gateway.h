// The gateway's choice of a replica for each request.
#pragma once

#include "core/base/quantities.h"
#include "core/base/random.h"
#include "core/base/spelling.h"

namespace railyard {

enum class Policy { RoundRobin, Random, LeastRequests, QueueDepth };
constexpr Spelling<Policy, 4> policies{"policy", {"round-robin", "random", "least-requests", "queue-depth"}};

class Gateway {
public:
    /// It sees each replica's queue as it stood at the last multiple of `metricsInterval`.
    Gateway(Policy policy, int replicas, Duration metricsInterval, std::uint64_t seed);

    /// Counts the request as open at the replica that it returns. Ties are broken at random.
    int pick(Duration now);
    void requestEnded(int replica) { --replicas_[replica].open; }
    void queueChanged(int replica, int waiting, Duration now);

private:
    struct View {
        int open = 0;
        int waiting = 0;
        int waitingAtRefresh = 0;
        double refresh = -1; ///< The number of the refresh before the last change.
    };

    double refreshAt(Duration now) const { return std::floor(now / metricsInterval_); }
    int burden(const View& replica, Duration now) const;

    Policy policy_;
    Duration metricsInterval_;
    Random random_;
    std::vector<View> replicas_;
    std::size_t picks_ = 0;
};

} // namespace railyard
