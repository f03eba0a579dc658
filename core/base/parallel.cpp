#include "core/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace railyard {

void forEachInParallel(int count, const std::function<void(int)>& work) {
    std::vector<std::exception_ptr> errors(count);
    std::atomic<int> next = 0;
    const auto drain = [&] {
        for (int index = next++; index < count; index = next++) {
            try {
                work(index);
            } catch (...) {
                errors[index] = std::current_exception();
                next = count;
            }
        }
    };
    std::vector<std::jthread> helpers(
        std::clamp<int>(static_cast<int>(std::thread::hardware_concurrency()), 1, std::max(1, count)) - 1);
    for (std::jthread& helper : helpers) {
        helper = std::jthread(drain);
    }
    drain();
    helpers.clear();
    for (const std::exception_ptr& error : errors) {
        if (error) {
            std::rethrow_exception(error);
        }
    }
}

} // namespace railyard
