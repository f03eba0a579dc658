// The files of resources/catalog/, which the build turns into source.
#pragma once

#include <string_view>

namespace railyard::embedded {

std::string_view parts();
std::string_view models();
std::string_view calibration();
std::string_view prices();

} // namespace railyard::embedded
