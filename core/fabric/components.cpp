#include "core/fabric/components.h"

#include <boost/pending/disjoint_sets.hpp>

namespace railyard {

std::vector<int> componentsOf(int count, const std::vector<std::pair<int, int>>& edges) {
    boost::disjoint_sets_with_storage<> sets(count);
    for (const auto& [a, z] : edges) {
        sets.union_set(static_cast<std::size_t>(a), static_cast<std::size_t>(z));
    }
    std::vector<int> lowest(count, -1);
    std::vector<int> components(count);
    for (int item = 0; item < count; ++item) {
        int& first = lowest[sets.find_set(static_cast<std::size_t>(item))];
        if (first < 0) {
            first = item;
        }
        components[item] = first;
    }
    return components;
}

} // namespace railyard
