#include "core/sim/simulator.h"

#include "core/base/error.h"

#include <algorithm>
#include <cassert>
#include <limits>

namespace railyard {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// Flows that end within this share of a step of each other end together.
constexpr double simultaneous = 1e-10;

template <class Heap>
Simulator::Action popAction(Heap& heap) {
    std::pop_heap(heap.begin(), heap.end(), std::greater());
    Simulator::Action action = std::move(heap.back().action);
    heap.pop_back();
    return action;
}

} // namespace

ResourceId Simulator::addResource(double bytesPerSecond) {
    trace_.capacities.push_back(bytesPerSecond);
    return static_cast<ResourceId>(trace_.capacities.size()) - 1;
}

RouteId Simulator::addRoute(std::vector<Usage> usages) {
    assert(!usages.empty());
    trace_.routes.push_back({.usages = std::move(usages)});
    routes_.emplace_back();
    return static_cast<RouteId>(routes_.size()) - 1;
}

void Simulator::push(std::vector<Pending>& heap, double due, Action action) {
    heap.push_back({due, scheduled_++, std::move(action)});
    std::push_heap(heap.begin(), heap.end(), std::greater());
}

void Simulator::startFlow(RouteId route, double bytes, Action whenDone) {
    RouteState& state = routes_[route];
    if (state.flows.empty()) {
        state.odometer = 0;
    }
    if (!std::exchange(state.active, true)) {
        active_.push_back(route);
    }
    push(state.flows, state.odometer + bytes, std::move(whenDone));
    ratesStale_ = true;
}

void Simulator::after(double seconds, Action action) {
    push(timers_, now_ + seconds, std::move(action));
}

void Simulator::record(RouteId route) {
    if (traceResolution_ < 0) {
        return;
    }
    std::vector<RateChange>& changes = trace_.routes[route].changes;
    const RouteState& state = routes_[route];
    const RateChange change{now_, state.rate * static_cast<double>(state.flows.size()), state.sent};
    if (!changes.empty() && changes.back().rate == change.rate) {
        return;
    }
    if (changes.size() >= 2 && now_ - changes[changes.size() - 2].time < traceResolution_) {
        changes.pop_back();
        RateChange& start = changes.back();
        start.rate = now_ > start.time ? (change.sent - start.sent) / (now_ - start.time) : 0;
    }
    changes.push_back(change);
}

void Simulator::updateRates() {
    std::erase_if(active_, [&](RouteId route) {
        routes_[route].active = !routes_[route].flows.empty();
        if (!routes_[route].active) {
            record(route);
        }
        return !routes_[route].active;
    });
    demands_.clear();
    for (const RouteId route : active_) {
        demands_.push_back({trace_.routes[route].usages, static_cast<int>(routes_[route].flows.size())});
    }
    const std::vector<double>& rates = solver_.solve(trace_.capacities, demands_);
    for (std::size_t i = 0; i < active_.size(); ++i) {
        routes_[active_[i]].rate = rates[i];
        record(active_[i]);
    }
    ratesStale_ = false;
}

double Simulator::waitForFlow(const RouteState& route) const {
    return route.rate > 0 ? std::max(0.0, route.flows.front().due - route.odometer) / route.rate : never;
}

void Simulator::advance(double seconds, std::vector<Action>& due) {
    for (const RouteId id : active_) {
        RouteState& route = routes_[id];
        const double moved = route.rate * seconds;
        route.sent += moved * static_cast<double>(route.flows.size());
        while (!route.flows.empty() && waitForFlow(route) <= seconds * (1 + simultaneous)) {
            due.push_back(popAction(route.flows));
            ratesStale_ = true;
        }
        route.odometer += moved;
    }
}

int Simulator::run(const std::stop_token& stop) {
    std::vector<Action> due;
    while (true) {
        throwIfStopped(stop);
        if (ratesStale_) {
            updateRates();
        }
        double wait = never;
        for (const RouteId route : active_) {
            wait = std::min(wait, waitForFlow(routes_[route]));
        }
        const bool timerFirst = !timers_.empty() && timers_.front().due - now_ <= wait;
        if (timerFirst) {
            wait = std::max(0.0, timers_.front().due - now_);
        }
        if (wait == never) {
            break;
        }
        advance(wait, due);
        now_ = timerFirst ? std::max(now_, timers_.front().due) : now_ + wait;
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
    for (const RouteId route : active_) {
        stuck += static_cast<int>(routes_[route].flows.size());
    }
    return stuck;
}

} // namespace railyard
