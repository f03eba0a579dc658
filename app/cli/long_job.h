// Work that may take a while: its progress shows on a terminal, and Ctrl+C stops it with nothing left half-written.
#pragma once

#include <functional>
#include <stop_token>

namespace railyard::cli {

void runLongJob(const std::function<void(const std::stop_token&)>& work);

} // namespace railyard::cli
