// Max-min fair rates, kept up to date as flows come and go. The solver sees only capacities and shares.
//
// All rates rise together until some resource is full. The flows that use it stop there, and the rest rise on.
// With resources of 10 and 4, a flow on both, and one more on each: the second resource fills at 2, which fixes two of
// the flows, and the third rises to 10 - 2 = 8.
//
// Rates are max-min fair exactly when each flow has a full resource on which no flow is faster. So after a change only
// a few flows are solved again, with the rest held still, and any flow that this leaves without such a resource joins
// them. Where that spreads far, all are solved again that are not slower than the flows that left.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace railyard {

using ResourceId = int;
/// A class of flows that use the same resources, and so get the same rate.
using RouteId = int;

/// A flow at rate r takes `share` * r of the resource. A share may exceed 1, where a flow passes more than once.
struct Usage {
    ResourceId resource = 0;
    double share = 1;
};

class MaxMinSolver {
public:
    ResourceId addResource(double capacity);
    int resources() const { return static_cast<int>(resources_.size()); }
    void setCapacity(ResourceId id, double capacity);
    /// Makes room for this many routes, which use this many resources between them.
    void reserve(std::size_t routes, std::size_t uses);
    /// With no flows yet. It uses at least one resource.
    RouteId addRoute(std::span<const Usage> usages);
    /// The resources that the routes use, summed over the routes.
    std::size_t uses() const { return uses_.size(); }
    void setFlows(RouteId id, int flows);

    /// Returns the routes whose rate or number of flows may have changed since the last call.
    std::span<const RouteId> solve();
    /// The rate of one flow.
    double rate(RouteId id) const { return routes_[id].rate; }

private:
    struct Resource {
        double left = 0;   ///< By the routes that are not rising.
        double weight = 0; ///< The weight of the routes that are rising.

        unsigned touched = 0; ///< The last solve that it was part of.
        double capacity = 0;
        int firstUser = 0;
        int users = 0;         ///< With flows.
        bool mayLimit = false; ///< False only if it is no route's bottleneck.
    };

    struct Use {
        ResourceId resource = 0;
        int place = 0;     ///< Among the resource's users.
        double weight = 0; ///< Its share, times the route's flows.
    };

    struct User {
        RouteId route = 0;
        int use = 0;
    };

    struct RouteState {
        double rate = 0;
        int firstUse = 0;
        int lastUse = 0;
        ResourceId bottleneck = -1;
        unsigned chosen = 0; ///< The last solve that it was part of.
        int flows = 0;
        int place = -1; ///< Among the active routes.
    };

    std::span<Use> usesOf(const RouteState& route) {
        return {uses_.data() + route.firstUse, uses_.data() + route.lastUse};
    }
    std::span<const User> usersOf(const Resource& resource) const {
        return {users_.data() + resource.firstUser, users_.data() + resource.firstUser + resource.users};
    }
    void indexUsers();
    void enrol(RouteId id);
    void withdraw(RouteId id);
    double applyChanges();
    void touch(ResourceId id);
    void choose(RouteId id);
    /// Progressive filling of the chosen routes.
    void fill();
    std::size_t fix(ResourceId bottleneck, double level);
    void chooseFrom(double rate);
    void chooseUnsettled(std::ptrdiff_t enough);
    bool repairLocally();

    std::vector<Resource> resources_;
    std::vector<RouteState> routes_;
    std::vector<Use> uses_;
    std::vector<double> shares_; ///< By use.
    std::vector<User> users_;
    std::vector<RouteId> active_;
    std::vector<std::pair<RouteId, int>> newFlows_;
    std::vector<ResourceId> resized_;

    unsigned solves_ = 0;
    std::vector<RouteId> chosen_;
    std::vector<RouteId> emptied_;
    std::vector<RouteId> fixing_;
    std::vector<ResourceId> touched_;
    std::vector<std::uint16_t> isRising_; ///< By route.
    std::vector<std::pair<double, ResourceId>> heap_;
    int repairsToSkip_ = 0;
    int failedRepairs_ = 0;
};

} // namespace railyard
