// Independent pieces of work, on all cores.
#pragma once

#include <functional>

namespace railyard {

/// Calls `work` with each index below `count`. If any throws, the exception of the lowest index is thrown again here.
void forEachInParallel(int count, const std::function<void(int)>& work);

} // namespace railyard
