// Spares Boost's DOT parser what it misreads, and what would cost it time or memory out of all proportion to the file.
#pragma once

#include <string>
#include <string_view>

namespace railyard {

/// Where the comment, quoted text or HTML label that starts at `at` ends; `at` itself if there is none.
std::size_t endOfDotAside(std::string_view text, std::size_t at);

/// The graph without its comments, and with its HTML labels as quoted text.
std::string screenDot(std::string_view graph);

} // namespace railyard
