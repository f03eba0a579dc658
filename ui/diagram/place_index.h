// Finds which of many rectangles meet another, without looking at the rest.
#pragma once

#include <QRectF>

#include <memory>
#include <vector>

namespace railyard {

class PlaceIndex {
public:
    PlaceIndex() = default;
    /// Each rectangle comes with the number to find it by.
    explicit PlaceIndex(const std::vector<std::pair<QRectF, int>>& places);

    /// Ascending.
    std::vector<int> meeting(const QRectF& area) const;

private:
    struct Tree;
    std::shared_ptr<const Tree> tree_;
};

} // namespace railyard
