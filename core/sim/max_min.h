// Max-min fair rates by progressive filling. The solver sees only capacities and shares.
//
// All rates rise together until some resource is full. The flows that use it stop there, and the rest rise on.
// With resources of 10 and 4, a flow on both, and one more on each: the second resource fills at 2, which fixes two of
// the flows, and the third rises to 10 - 2 = 8.
#pragma once

#include <span>
#include <vector>

namespace railyard {

using ResourceId = int;

/// A flow at rate r takes `share` * r of the resource. A share may exceed 1, where a flow passes more than once.
struct Usage {
    ResourceId resource = 0;
    double share = 1;
};

/// `count` flows that use the same resources, and so get the same rate.
struct Demand {
    std::span<const Usage> usages;
    int count = 1;
};

/// Keeps its scratch space between calls, so a solve costs what the demands use and not what exists.
class MaxMinSolver {
public:
    /// The rate of one flow of each demand. A demand that uses nothing gets an infinite rate.
    const std::vector<double>& solve(std::span<const double> capacities, std::span<const Demand> demands);

private:
    struct Resource {
        double left = 0;
        double weight = 0; ///< The shares of the flows that are still rising.
        int rising = 0;
        int firstUser = 0;
        int users = 0;
    };

    void gather(std::span<const double> capacities, std::span<const Demand> demands);

    std::vector<Resource> resources_;
    std::vector<ResourceId> inUse_;
    std::vector<int> users_;
    std::vector<std::pair<double, ResourceId>> heap_;
    std::vector<double> rates_;
};

} // namespace railyard
