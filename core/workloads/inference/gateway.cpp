#include "core/workloads/inference/gateway.h"

#include <limits>

namespace railyard {

Gateway::Gateway(Policy policy, int replicas, Duration metricsInterval, std::uint64_t seed)
    : policy_(policy), metricsInterval_(metricsInterval), random_(seed), replicas_(replicas) {}

int Gateway::burden(const View& replica, Duration now) const {
    if (policy_ == Policy::LeastRequests) {
        return replica.open;
    }
    return refreshAt(now) > replica.refresh ? replica.waiting : replica.waitingAtRefresh;
}

int Gateway::pick(Duration now) {
    int chosen = static_cast<int>(picks_++ % replicas_.size());
    if (policy_ == Policy::Random) {
        chosen = random_.below(replicas_.size());
    } else if (policy_ != Policy::RoundRobin) {
        int least = std::numeric_limits<int>::max();
        std::vector<int> tied;
        for (int index = 0; index < std::ssize(replicas_); ++index) {
            const int score = burden(replicas_[index], now);
            if (score < least) {
                least = score;
                tied.clear();
            }
            if (score == least) {
                tied.push_back(index);
            }
        }
        chosen = tied[random_.below(tied.size())];
    }
    ++replicas_[chosen].open;
    return chosen;
}

void Gateway::queueChanged(int replica, int waiting, Duration now) {
    View& view = replicas_[replica];
    if (refreshAt(now) > view.refresh) {
        view.refresh = refreshAt(now);
        view.waitingAtRefresh = view.waiting;
    }
    view.waiting = waiting;
}

} // namespace railyard
