#include "core/generate/request.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace railyard {

std::vector<int> parseShape(std::string_view text) {
    std::string rest = lowercased(text);
    for (std::size_t at = rest.find("×"); at != std::string::npos; at = rest.find("×")) {
        rest.replace(at, std::string_view("×").size(), "x");
    }
    std::vector<int> sides;
    for (std::size_t start = 0; start <= rest.size();) {
        const std::size_t end = std::min(rest.find('x', start), rest.size());
        const std::optional<double> side = toNumber(std::string_view(rest).substr(start, end - start));
        if (!side || *side < 1 || *side > limits::devices || *side != std::floor(*side)) {
            fail("'{}' is not a shape; write it like 16x16 or 4x4x8", excerpt(text));
        }
        sides.push_back(static_cast<int>(*side));
        start = end + 1;
    }
    return sides;
}

} // namespace railyard
