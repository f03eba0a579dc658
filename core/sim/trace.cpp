#include "core/sim/trace.h"

#include <algorithm>

namespace railyard {
namespace {

double sentBy(const std::vector<RateChange>& changes, double time) {
    const auto after = std::ranges::upper_bound(changes, time, {}, &RateChange::time);
    if (after == changes.begin()) {
        return 0;
    }
    const RateChange& last = *std::prev(after);
    return last.sent + last.rate * (time - last.time);
}

} // namespace

double Trace::sentBetween(RouteId route, double from, double to) const {
    return sentBy(routes[route].changes, to) - sentBy(routes[route].changes, from);
}

std::vector<float> Trace::loadBetween(double from, double to) const {
    std::vector<float> loads(capacities.size());
    for (RouteId route = 0; route < std::ssize(routes); ++route) {
        const double rate = sentBetween(route, from, to) / (to - from);
        if (rate <= 0) {
            continue;
        }
        for (const Usage& usage : routes[route].usages) {
            loads[usage.resource] += static_cast<float>(rate * usage.share / capacities[usage.resource]);
        }
    }
    return loads;
}

void Trace::stretch(double factor) {
    for (Route& route : routes) {
        for (RateChange& change : route.changes) {
            change.time *= factor;
            change.rate /= factor;
        }
    }
}

} // namespace railyard
