// The two ways that work ends early: a refusal that the user can act on, and cancellation.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace railyard {

/// Bad input or a failed write. The message names the cause and is shown to the user as it is.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `place` (a file's name, say) in front of the message of any Error from it.
template <class Work>
auto within(const std::string& place, Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (const Error& error) {
        fail("{}: {}", place, error.what());
    }
}

class Cancelled : public std::exception {};

} // namespace railyard
