// The event loop: flows at max-min fair rates, which change only when a flow starts or ends, or a capacity changes.
// Units are bytes and seconds. It knows nothing of GPUs; a workload is a producer of flows and timers.
#pragma once

#include "core/base/context.h"
#include "core/sim/earliest_times.h"
#include "core/sim/trace.h"

#include <functional>

namespace railyard {

class Simulator {
public:
    using Action = std::function<void()>;

    /// With `traceResolution` seconds, a route's rate changes that are closer than that are kept as their mean.
    /// A negative one keeps no trace.
    explicit Simulator(double traceResolution = 0) : traceResolution_(traceResolution) {}

    ResourceId addResource(double bytesPerSecond);
    int resources() const { return solver_.resources(); }
    /// The trace keeps the first.
    void setCapacity(ResourceId resource, double bytesPerSecond);
    /// See `MaxMinSolver::reserve`. It only saves time.
    void reserve(std::size_t routes, std::size_t uses);
    /// Flows on one route form a class, which is solved and traced as one. A route uses at least one resource.
    RouteId addRoute(std::span<const Usage> usages);

    void startFlow(RouteId route, double bytes, Action whenDone = {});
    /// What is left of each flow on one route goes on by another.
    void reroute(RouteId from, RouteId to);
    void after(double seconds, Action action);
    /// Where many unequal flows meet, each ending changes all their rates, and the work grows with their square. Once
    /// this much `work` is done, what an ending frees may lie idle for `slack` of the time so far. Solving a rate is
    /// one unit of work for each resource that its route uses.
    void easeAfter(double work) { exactWork_ = work; }
    /// From 0.5% to 2%, in proportion to the work of solving every rate once.
    double slack() const;
    bool hasEased() const { return hasEased_; }

    /// Runs until nothing is left to happen. Returns the number of flows that are stuck at a rate of zero.
    int run(const Context& context = {});
    /// Ends the run once the present moment has been dealt with, whatever is still under way.
    void halt() { halted_ = true; }
    /// By each flow of a route, since it was last without one.
    double sentOn(RouteId route) { return catchUp(route).odometer; }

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

    /// All flows of a route move at one rate, so one odometer serves them. It is read only when the rate changes.
    struct RouteProgress {
        double odometer = 0;
        double since = 0;
        double rate = 0; ///< The rate of one flow.
        double due = 0;  ///< The odometer's reading at which the first flow ends.
    };

    void push(std::vector<Pending>& heap, double due, Action action);
    RouteProgress& catchUp(RouteId route);
    void flowsChanged(RouteId route);
    void updateRates();
    void schedule(RouteId route);
    void record(RouteId route);
    void endFlows(RouteId route, double limit, std::vector<Action>& due);

    double traceResolution_;
    Trace trace_;
    std::vector<RouteProgress> progress_;
    std::vector<std::vector<Pending>> flows_; ///< A heap for each route.
    std::vector<Pending> timers_;
    MaxMinSolver solver_;
    EarliestTimes endings_;
    double now_ = 0;
    double exactWork_ = std::numeric_limits<double>::infinity(); ///< The part of it that is left.
    double ratesHoldUntil_ = 0;                                  ///< If flows do nothing but end.
    std::uint64_t scheduled_ = 0;
    bool ratesStale_ = false;
    bool halted_ = false;
    bool hasEased_ = false;
};

} // namespace railyard
