// Connected components of a graph given as a list of edges.
#pragma once

#include <vector>

namespace railyard {

/// For each of `count` items, the lowest item that `edges` connect it to.
std::vector<int> componentsOf(int count, const std::vector<std::pair<int, int>>& edges);

} // namespace railyard
