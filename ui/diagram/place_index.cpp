#include "ui/diagram/place_index.h"

// Boost 1.74's Geometry includes a deprecated header of Boost itself, which prints a page of notes.
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include <algorithm>

namespace railyard {
namespace {

namespace geometry = boost::geometry;
using Box = geometry::model::box<geometry::model::point<double, 2, geometry::cs::cartesian>>;
using Entry = std::pair<Box, int>;

Box boxOf(const QRectF& rect) {
    return {{rect.left(), rect.top()}, {rect.right(), rect.bottom()}};
}

} // namespace

struct PlaceIndex::Tree {
    geometry::index::rtree<Entry, geometry::index::linear<32>> entries;
};

PlaceIndex::PlaceIndex(const std::vector<std::pair<QRectF, int>>& places) {
    std::vector<Entry> entries;
    entries.reserve(places.size());
    for (const auto& [rect, number] : places) {
        entries.emplace_back(boxOf(rect), number);
    }
    tree_ = std::make_shared<const Tree>(Tree{{entries.begin(), entries.end()}});
}

std::vector<int> PlaceIndex::meeting(const QRectF& area) const {
    std::vector<Entry> entries;
    if (tree_) {
        tree_->entries.query(geometry::index::intersects(boxOf(area)), std::back_inserter(entries));
    }
    std::vector<int> numbers(entries.size());
    std::ranges::transform(entries, numbers.begin(), &Entry::second);
    std::ranges::sort(numbers);
    return numbers;
}

} // namespace railyard
