// The event loop: flows at max-min fair rates, which change only when a flow starts or ends.
// Units are bytes and seconds. It knows nothing of GPUs; a workload is a producer of flows and timers.
#pragma once

#include "core/sim/trace.h"

#include <cstdint>
#include <functional>
#include <stop_token>

namespace railyard {

class Simulator {
public:
    using Action = std::function<void()>;

    /// With `traceResolution` seconds, a route's rate changes that are closer than that are kept as their mean.
    /// A negative one keeps none.
    explicit Simulator(double traceResolution = 0) : traceResolution_(traceResolution) {}

    ResourceId addResource(double bytesPerSecond);

    /// Flows on one route form a class, which is solved and traced as one. A route uses at least one resource.
    RouteId addRoute(std::vector<Usage> usages);

    void startFlow(RouteId route, double bytes, Action whenDone = {});
    void after(double seconds, Action action);
    /// Runs until nothing is left to happen. Returns the number of flows that are stuck at a rate of zero.
    int run(const std::stop_token& stop = {});

    double now() const { return now_; }
    const Trace& trace() const { return trace_; }
    Trace takeTrace() { return std::move(trace_); }

private:
    /// A timer, due at a time; or a flow, due when each flow of its route has been sent `due` bytes.
    struct Pending {
        double due = 0;
        std::uint64_t order = 0;
        Action action;
        bool operator>(const Pending& other) const { return std::pair(due, order) > std::pair(other.due, other.order); }
    };

    /// All flows of a route move at one rate, so one odometer serves them, and the heap's top ends first.
    struct RouteState {
        std::vector<Pending> flows;
        double odometer = 0;
        double rate = 0; ///< Of one flow.
        double sent = 0; ///< By all of them, ever.
        bool active = false;
    };

    void push(std::vector<Pending>& heap, double due, Action action);
    void updateRates();
    void record(RouteId route);
    double waitForFlow(const RouteState& route) const;
    void advance(double seconds, std::vector<Action>& due);

    double traceResolution_;
    Trace trace_;
    std::vector<RouteState> routes_;
    std::vector<RouteId> active_;
    std::vector<Pending> timers_;
    std::vector<Demand> demands_;
    MaxMinSolver solver_;
    double now_ = 0;
    std::uint64_t scheduled_ = 0;
    bool ratesStale_ = false;
};

} // namespace railyard
