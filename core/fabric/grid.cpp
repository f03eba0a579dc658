#include "core/fabric/grid.h"

#include <fmt/ranges.h>

#include <functional>
#include <numeric>

namespace railyard {

int Grid::size() const {
    return stride(static_cast<int>(sides.size()));
}

int Grid::stride(int dimension) const {
    return std::accumulate(sides.begin(), sides.begin() + dimension, 1, std::multiplies());
}

int Grid::next(int at, int dimension) const {
    if (coordinate(at, dimension) + 1 < sides[dimension]) {
        return at + stride(dimension);
    }
    return wraps ? at - (sides[dimension] - 1) * stride(dimension) : -1;
}

int Grid::dimensionBetween(int a, int z) const {
    for (int dimension = 0; dimension < std::ssize(sides); ++dimension) {
        if (next(a, dimension) == z || next(z, dimension) == a) {
            return dimension;
        }
    }
    return -1;
}

int Grid::linksAt(int at) const {
    int links = 0;
    for (int dimension = 0; dimension < std::ssize(sides); ++dimension) {
        links += (wraps || coordinate(at, dimension) > 0 ? 1 : 0) + (next(at, dimension) >= 0 ? 1 : 0);
    }
    return links;
}

std::string Grid::title() const {
    return fmt::format("{} {}", fmt::join(sides, " × "), wraps ? "torus" : "mesh");
}

} // namespace railyard
