#pragma once

#include <optional>
#include <string_view>

namespace pliant {

// The whole text as a number, as C or Fortran writes it: -1.5e3, +.5, 1.5D3 or 0.15-100. It may be
// infinite or NaN.
std::optional<double> parse_real(std::string_view text);

// The same for one that has a comma between two digits in place of its point.
std::optional<double> parse_decimal_comma(std::string_view text);

// Whether some number in the text has a comma that cannot group thousands, as 0,125 or 1,5 has.
bool proves_decimal_commas(std::string_view text);

}  // namespace pliant
