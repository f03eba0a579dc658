#include "core/sim/simulator.h"

#include <algorithm>
#include <cassert>

namespace railyard {
namespace {

/// Flows that end within this share of the time of each other end together.
constexpr double simultaneous = 1e-11;
/// A smaller solve is cheap enough to repeat at every ending.
constexpr double leastWorkToEase = 500;

template <class Heap>
Simulator::Action popAction(Heap& heap) {
    std::pop_heap(heap.begin(), heap.end(), std::greater());
    Simulator::Action action = std::move(heap.back().action);
    heap.pop_back();
    return action;
}

} // namespace

ResourceId Simulator::addResource(double bytesPerSecond) {
    if (traceResolution_ >= 0) {
        trace_.capacities.push_back(bytesPerSecond);
    }
    return solver_.addResource(bytesPerSecond);
}

void Simulator::setCapacity(ResourceId resource, double bytesPerSecond) {
    solver_.setCapacity(resource, bytesPerSecond);
    ratesHoldUntil_ = 0;
    ratesStale_ = true;
}

void Simulator::reserve(std::size_t routes, std::size_t uses) {
    progress_.reserve(routes);
    flows_.reserve(routes);
    solver_.reserve(routes, uses);
}

RouteId Simulator::addRoute(std::span<const Usage> usages) {
    assert(!usages.empty());
    if (traceResolution_ >= 0) {
        trace_.routes.push_back({.usages = {usages.begin(), usages.end()}});
    }
    progress_.push_back({.due = never});
    flows_.emplace_back();
    endings_.add();
    return solver_.addRoute(usages);
}

void Simulator::push(std::vector<Pending>& heap, double due, Action action) {
    heap.push_back({due, scheduled_++, std::move(action)});
    std::push_heap(heap.begin(), heap.end(), std::greater());
}

Simulator::RouteProgress& Simulator::catchUp(RouteId route) {
    RouteProgress& progress = progress_[route];
    progress.odometer += progress.rate * (now_ - std::exchange(progress.since, now_));
    return progress;
}

void Simulator::flowsChanged(RouteId route) {
    if (flows_[route].empty()) {
        progress_[route] = {.due = never};
    } else {
        progress_[route].due = flows_[route].front().due;
    }
    solver_.setFlows(route, static_cast<int>(flows_[route].size()));
    ratesStale_ = true;
}

void Simulator::startFlow(RouteId route, double bytes, Action whenDone) {
    push(flows_[route], catchUp(route).odometer + bytes, std::move(whenDone));
    flowsChanged(route);
    ratesHoldUntil_ = 0;
}

void Simulator::reroute(RouteId from, RouteId to) {
    if (from == to) {
        return;
    }
    const double odometer = catchUp(from).odometer;
    for (Pending& flow : std::exchange(flows_[from], {})) {
        startFlow(to, flow.due - odometer, std::move(flow.action));
    }
    flowsChanged(from);
}

void Simulator::after(double seconds, Action action) {
    push(timers_, now_ + seconds, std::move(action));
}

void Simulator::record(RouteId route) {
    std::vector<RateChange>& changes = trace_.routes[route].changes;
    const RateChange last = changes.empty() ? RateChange() : changes.back();
    const RateChange change{now_, progress_[route].rate * static_cast<double>(flows_[route].size()),
                            last.sent + last.rate * (now_ - last.time)};
    if (last.rate == change.rate) {
        return;
    }
    if (changes.size() >= 2 && now_ - changes[changes.size() - 2].time < traceResolution_) {
        changes.pop_back();
        RateChange& start = changes.back();
        start.rate = now_ > start.time ? (change.sent - start.sent) / (now_ - start.time) : 0;
    }
    changes.push_back(change);
}

void Simulator::schedule(RouteId route) {
    const RouteProgress& progress = progress_[route];
    endings_.set(route,
                 progress.rate > 0 ? now_ + std::max(0.0, progress.due - progress.odometer) / progress.rate : never);
    if (traceResolution_ >= 0) {
        record(route);
    }
}

void Simulator::updateRates() {
    const std::span<const RouteId> solved = solver_.solve();
    for (const RouteId route : solved) {
        catchUp(route).rate = solver_.rate(route);
        schedule(route);
    }
    ratesStale_ = false;
    const double work = static_cast<double>(solved.size() * solver_.uses()) / std::max<double>(1, flows_.size());
    exactWork_ -= work;
    ratesHoldUntil_ = exactWork_ < 0 && work >= leastWorkToEase ? now_ * (1 + slack()) : 0;
}

double Simulator::slack() const {
    return std::clamp(2e-8 * static_cast<double>(solver_.uses()), 0.005, 0.02);
}

void Simulator::endFlows(RouteId route, double limit, std::vector<Action>& due) {
    const RouteProgress& progress = catchUp(route);
    std::vector<Pending>& flows = flows_[route];
    const double reached = std::max(progress.due, progress.odometer + progress.rate * (limit - now_));
    while (!flows.empty() && flows.front().due <= reached) {
        due.push_back(popAction(flows));
    }
    flowsChanged(route);
    if (now_ < ratesHoldUntil_) {
        schedule(route);
        hasEased_ = true;
    }
}

int Simulator::run(const Context& context) {
    std::vector<Action> due;
    std::vector<RouteId> ending;
    while (true) {
        context.throwIfStopped();
        if (ratesStale_ && now_ >= ratesHoldUntil_) {
            updateRates();
        }
        const double next = std::min(
            {endings_.time(), timers_.empty() ? never : timers_.front().due, ratesStale_ ? ratesHoldUntil_ : never});
        if (next == never || halted_) {
            break;
        }
        now_ = std::max(now_, next);
        const double limit = now_ * (1 + simultaneous);
        ending.clear();
        endings_.collect(limit, ending);
        for (const RouteId route : ending) {
            endFlows(route, limit, due);
        }
        while (!timers_.empty() && timers_.front().due <= now_) {
            due.push_back(popAction(timers_));
        }
        for (const Action& action : due) {
            if (action) {
                action();
            }
        }
        due.clear();
    }
    int stuck = 0;
    for (const std::vector<Pending>& flows : flows_) {
        stuck += static_cast<int>(flows.size());
    }
    return stuck;
}

} // namespace railyard
