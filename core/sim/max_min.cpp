#include "core/sim/max_min.h"

#include <algorithm>
#include <limits>

namespace railyard {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

} // namespace

void MaxMinSolver::gather(std::span<const double> capacities, std::span<const Demand> demands) {
    for (const ResourceId id : inUse_) {
        resources_[id] = {};
    }
    resources_.resize(capacities.size());
    inUse_.clear();
    for (const Demand& demand : demands) {
        for (const Usage& usage : demand.usages) {
            Resource& resource = resources_[usage.resource];
            if (resource.rising++ == 0) {
                inUse_.push_back(usage.resource);
            }
            resource.weight += usage.share * demand.count;
        }
    }
    int total = 0;
    for (const ResourceId id : inUse_) {
        resources_[id].left = capacities[id];
        resources_[id].firstUser = total;
        total += resources_[id].rising;
    }
    users_.resize(total);
    for (int index = 0; index < std::ssize(demands); ++index) {
        for (const Usage& usage : demands[index].usages) {
            Resource& resource = resources_[usage.resource];
            users_[resource.firstUser + resource.users++] = index;
        }
    }
}

const std::vector<double>& MaxMinSolver::solve(std::span<const double> capacities, std::span<const Demand> demands) {
    gather(capacities, demands);
    rates_.assign(demands.size(), unlimited);
    const auto levelOf = [&](ResourceId id) {
        const Resource& resource = resources_[id];
        return resource.weight > 0 ? std::max(0.0, resource.left) / resource.weight
                                   : std::numeric_limits<double>::max();
    };
    heap_.clear();
    for (const ResourceId id : inUse_) {
        heap_.emplace_back(levelOf(id), id);
    }
    std::ranges::make_heap(heap_, std::greater());
    // A resource's level only rises as flows are fixed, so a stale entry is corrected when it comes to the top.
    for (std::size_t rising = demands.size(); rising > 0 && !heap_.empty();) {
        std::ranges::pop_heap(heap_, std::greater());
        const auto [listed, id] = heap_.back();
        heap_.pop_back();
        if (resources_[id].rising == 0) {
            continue;
        }
        const double level = levelOf(id);
        if (level > listed) {
            heap_.emplace_back(level, id);
            std::ranges::push_heap(heap_, std::greater());
            continue;
        }
        for (const int index : std::span(users_).subspan(resources_[id].firstUser, resources_[id].users)) {
            if (rates_[index] != unlimited) {
                continue;
            }
            rates_[index] = level;
            --rising;
            for (const Usage& usage : demands[index].usages) {
                Resource& resource = resources_[usage.resource];
                resource.left -= level * usage.share * demands[index].count;
                resource.weight -= usage.share * demands[index].count;
                --resource.rising;
            }
        }
    }
    return rates_;
}

} // namespace railyard
