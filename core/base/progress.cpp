#include "core/base/progress.h"

#include <algorithm>
#include <utility>

namespace railyard {
namespace {

thread_local std::atomic<double>* watched = nullptr;

} // namespace

ProgressWatch::ProgressWatch(std::atomic<double>& share) : outer_(std::exchange(watched, &share)) {}

ProgressWatch::~ProgressWatch() {
    watched = outer_;
}

void reportProgress(double share) {
    if (watched != nullptr) {
        watched->store(std::clamp(share, 0.0, 1.0), std::memory_order_relaxed);
    }
}

} // namespace railyard
