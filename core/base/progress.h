// How far a long piece of work has come, for whoever waits for it. It goes beside the work's arguments, since it cannot
// change the result.
#pragma once

#include <atomic>

namespace railyard {

/// While one of these lives, the reports of its thread go to `share`.
class ProgressWatch {
public:
    explicit ProgressWatch(std::atomic<double>& share);
    ~ProgressWatch();
    ProgressWatch(const ProgressWatch&) = delete;
    ProgressWatch& operator=(const ProgressWatch&) = delete;

private:
    std::atomic<double>* outer_;
};

/// From 0 to 1. Does nothing on a thread that is not watched.
void reportProgress(double share);

} // namespace railyard
