#include "core/sim/max_min.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace railyard {
namespace {

/// Rates and loads that differ by less than this share are equal.
constexpr double tolerance = 1e-10;
constexpr double unlimited = std::numeric_limits<double>::max();

/// Moves an entry of a min-heap down to its place. The standard heap cannot raise its top in one pass, which is most of
/// what is asked here.
void sink(std::vector<std::pair<double, ResourceId>>& heap, std::size_t place) {
    const std::pair<double, ResourceId> entry = heap[place];
    const std::size_t last = heap.size() - 1;
    for (std::size_t child = 2 * place + 1; child <= last; child = 2 * place + 1) {
        child += static_cast<std::size_t>(heap[std::min(child + 1, last)].first < heap[child].first);
        if (entry.first <= heap[child].first) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = entry;
}

} // namespace

ResourceId MaxMinSolver::addResource(double capacity) {
    resources_.push_back({.left = capacity, .capacity = capacity, .firstUser = static_cast<int>(users_.size())});
    return static_cast<ResourceId>(resources_.size()) - 1;
}

void MaxMinSolver::setCapacity(ResourceId id, double capacity) {
    Resource& resource = resources_[id];
    if (capacity != resource.capacity) {
        resource.left += capacity - std::exchange(resource.capacity, capacity);
        resized_.push_back(id);
    }
}

void MaxMinSolver::reserve(std::size_t routes, std::size_t uses) {
    uses_.reserve(uses);
    shares_.reserve(uses);
    routes_.reserve(routes);
    newFlows_.reserve(routes);
    chosen_.reserve(routes);
    emptied_.reserve(routes);
}

RouteId MaxMinSolver::addRoute(std::span<const Usage> usages) {
    const int first = static_cast<int>(uses_.size());
    for (const Usage& usage : usages) {
        uses_.push_back({usage.resource});
        shares_.push_back(usage.share);
    }
    routes_.push_back({.firstUse = first, .lastUse = static_cast<int>(uses_.size())});
    isRising_.push_back(0);
    return static_cast<RouteId>(routes_.size()) - 1;
}

void MaxMinSolver::setFlows(RouteId id, int flows) {
    newFlows_.emplace_back(id, flows);
}

void MaxMinSolver::indexUsers() {
    for (Resource& resource : resources_) {
        resource.users = 0;
    }
    for (const Use& use : uses_) {
        ++resources_[use.resource].users;
    }
    // Where routes come in mid-run, spare room keeps this from running again for each.
    const bool isGrowing = !users_.empty();
    int first = 0;
    for (Resource& resource : resources_) {
        resource.firstUser = first;
        const int needed = std::exchange(resource.users, 0);
        first += isGrowing ? 2 * needed + 2 : needed;
    }
    users_.resize(first);
    for (const RouteId id : std::exchange(active_, {})) {
        enrol(id);
    }
}

void MaxMinSolver::enrol(RouteId id) {
    RouteState& route = routes_[id];
    route.place = static_cast<int>(active_.size());
    active_.push_back(id);
    for (int index = route.firstUse; index < route.lastUse; ++index) {
        const ResourceId own = uses_[index].resource;
        Resource& resource = resources_[own];
        if (resource.firstUser + resource.users ==
            (own + 1 < std::ssize(resources_) ? resources_[own + 1].firstUser : std::ssize(users_))) {
            indexUsers();
            return;
        }
        uses_[index].place = resource.firstUser + resource.users++;
        users_[uses_[index].place] = {id, index};
    }
}

void MaxMinSolver::withdraw(RouteId id) {
    RouteState& route = routes_[id];
    routes_[active_.back()].place = route.place;
    active_[route.place] = active_.back();
    active_.pop_back();
    route.place = -1;
    for (const Use& use : usesOf(route)) {
        Resource& resource = resources_[use.resource];
        const User last = users_[resource.firstUser + --resource.users];
        users_[use.place] = last;
        uses_[last.use].place = use.place;
        // An idle resource forgets its rounding errors.
        resource.left = resource.users == 0 ? resource.capacity : resource.left;
    }
}

void MaxMinSolver::touch(ResourceId id) {
    if (std::exchange(resources_[id].touched, solves_) != solves_) {
        touched_.push_back(id);
    }
}

void MaxMinSolver::choose(RouteId id) {
    if (std::exchange(routes_[id].chosen, solves_) != solves_) {
        chosen_.push_back(id);
    }
}

/// Returns the rate below which no route is affected.
double MaxMinSolver::applyChanges() {
    double floor = resized_.empty() ? unlimited : 0;
    for (const ResourceId id : std::exchange(resized_, {})) {
        touch(id);
    }
    for (const auto& [id, flows] : newFlows_) {
        RouteState& route = routes_[id];
        floor = std::min(floor, flows > route.flows ? 0 : route.rate);
        for (int index = route.firstUse; index < route.lastUse; ++index) {
            Use& use = uses_[index];
            resources_[use.resource].left += route.rate * std::exchange(use.weight, shares_[index] * flows);
            touch(use.resource);
        }
        route.rate = 0;
        if ((std::exchange(route.flows, flows) > 0) != (flows > 0)) {
            if (flows > 0) {
                enrol(id);
            } else {
                withdraw(id);
            }
        }
    }
    for (const auto& change : newFlows_) {
        if (routes_[change.first].flows > 0) {
            choose(change.first);
        } else {
            emptied_.push_back(change.first);
        }
    }
    newFlows_.clear();
    return floor;
}

void MaxMinSolver::fill() {
    for (const RouteId id : chosen_) {
        const RouteState& route = routes_[id];
        isRising_[id] = 1;
        for (const Use& use : usesOf(route)) {
            Resource& resource = resources_[use.resource];
            if (resource.touched != solves_) {
                touch(use.resource);
            }
            resource.left += route.rate * use.weight;
            resource.weight += use.weight;
        }
    }
    const auto levelOf = [](const Resource& resource) {
        return resource.weight > 0 ? std::max(0.0, resource.left) / resource.weight : unlimited;
    };

    heap_.clear();
    for (const ResourceId id : touched_) {
        if (resources_[id].weight > 0) {
            heap_.emplace_back(levelOf(resources_[id]), id);
        }
    }
    for (std::size_t place = heap_.size() / 2; place-- > 0;) {
        sink(heap_, place);
    }
    // A resource's level only rises as routes are fixed, so a stale entry is corrected when it comes to the top.
    for (std::size_t rising = chosen_.size(); rising > 0;) {
        auto& [known, id] = heap_.front();
        const double level = levelOf(resources_[id]);
        if (level > known) {
            known = level;
        } else {
            rising -= fix(id, level);
            heap_.front() = heap_.back();
            heap_.pop_back();
        }
        if (!heap_.empty()) {
            sink(heap_, 0);
        }
    }
    // Only rounding errors are left of them.
    for (const ResourceId id : touched_) {
        resources_[id].weight = 0;
    }
}

/// Stops the routes that still rise on a full resource, and returns how many they are.
std::size_t MaxMinSolver::fix(ResourceId bottleneck, double level) {
    const std::span<const User> users = usersOf(resources_[bottleneck]);
    resources_[bottleneck].mayLimit = true;
    fixing_.resize(std::max(fixing_.size(), users.size()));
    std::size_t count = 0;
    for (const User& user : users) {
        fixing_[count] = user.route;
        count += std::exchange(isRising_[user.route], 0);
    }
    for (const RouteId id : std::span(fixing_).first(count)) {
        RouteState& route = routes_[id];
        route.rate = level;
        route.bottleneck = bottleneck;
        for (const Use& use : usesOf(route)) {
            Resource& resource = resources_[use.resource];
            resource.left -= level * use.weight;
            resource.weight -= use.weight;
        }
    }
    return count;
}

/// Chooses the routes held still whose bottleneck is no longer one, or that are too fast for a new bottleneck. It gives
/// up once more than `enough` routes are chosen.
void MaxMinSolver::chooseUnsettled(std::ptrdiff_t enough) {
    for (const ResourceId id : touched_) {
        Resource& resource = resources_[id];
        const bool isFull = std::abs(resource.left) <= resource.capacity * tolerance;
        const bool isOverfull = !isFull && resource.left < 0;
        if (std::ssize(chosen_) > enough) {
            return;
        }
        if (!isOverfull && !std::exchange(resource.mayLimit, false)) {
            continue;
        }
        double fastest = 0;
        double level = unlimited;
        for (const User& user : usersOf(resource)) {
            const RouteState& route = routes_[user.route];
            fastest = std::max(fastest, route.rate);
            resource.mayLimit = resource.mayLimit || route.bottleneck == id;
            level = route.chosen == solves_ && route.bottleneck == id ? std::min(level, route.rate) : level;
        }
        for (const User& user : usersOf(resource)) {
            const RouteState& route = routes_[user.route];
            const bool lostBottleneck = route.bottleneck == id && (!isFull || fastest > route.rate * (1 + tolerance));
            if (lostBottleneck || isOverfull || route.rate * (1 - tolerance) > level) {
                choose(user.route);
            }
        }
    }
}

bool MaxMinSolver::repairLocally() {
    for (std::ptrdiff_t budget = 16 + std::ssize(active_) / 8; budget >= std::ssize(chosen_);) {
        const std::size_t solved = chosen_.size();
        budget -= std::ssize(chosen_);
        fill();
        chooseUnsettled(std::max(budget, std::ssize(chosen_)));
        if (chosen_.size() == solved) {
            return true;
        }
    }
    return false;
}

/// Chooses every route that is at least this fast.
void MaxMinSolver::chooseFrom(double rate) {
    if (16 * active_.size() < routes_.size()) {
        for (const RouteId id : active_) {
            if (routes_[id].rate >= rate) {
                choose(id);
            }
        }
        return;
    }
    // In the order of memory, and with no branch to guess, which is several times as fast.
    std::size_t count = 0;
    chosen_.resize(routes_.size());
    const unsigned solve = solves_;
    RouteId id = 0;
    for (const RouteState& route : routes_) {
        chosen_[count] = id++;
        count += (static_cast<unsigned>(route.rate >= rate) | static_cast<unsigned>(route.chosen == solve)) &
                 static_cast<unsigned>(route.flows > 0);
    }
    chosen_.resize(count);
}

std::span<const RouteId> MaxMinSolver::solve() {
    ++solves_;
    chosen_.clear();
    touched_.clear();
    emptied_.clear();
    const double floor = applyChanges();
    // In dense traffic nearly every repair spreads, so after each that does, more are not even tried.
    bool repaired = false;
    if (repairsToSkip_ > 0) {
        --repairsToSkip_;
    } else {
        repaired = repairLocally();
        failedRepairs_ = repaired ? 0 : std::min(failedRepairs_ + 1, 7);
        repairsToSkip_ = (1 << failedRepairs_) / 4;
    }
    if (!repaired) {
        chooseFrom(floor * (1 - tolerance));
        fill();
    }
    chosen_.insert(chosen_.end(), emptied_.begin(), emptied_.end());
    return chosen_;
}

} // namespace railyard
