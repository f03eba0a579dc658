// The figures by which designs are laid side by side.
#pragma once

#include "core/analysis/analysis.h"

#include <optional>
#include <string>
#include <vector>

namespace railyard {

struct ComparedFigure {
    enum Better { Neither, More, Less };
    std::string title;
    std::string text;
    std::optional<double> value; ///< What it is ranked by. None where it has no meaning.
    Better better = Neither;
};

/// Of the GPU network, but for the cost and power of all. Always the same rows. An interval is ranked by its lower end.
std::vector<ComparedFigure> figuresToCompare(const Fabric& fabric, const Analysis& analysis);
/// The row of the bisection for each GPU, in Gb/s. A fabric that blocks nothing has half a NIC's speed there.
constexpr std::size_t bisectionPerGpuRow = 6;

/// For one row across several designs, which of them are the best. None is, if they are all alike.
std::vector<bool> bestOf(const std::vector<ComparedFigure>& row);

/// From a list for each design to a row for each figure. A list that ends early gets dashes.
std::vector<std::vector<ComparedFigure>> sideBySide(const std::vector<std::vector<ComparedFigure>>& designs);

} // namespace railyard
