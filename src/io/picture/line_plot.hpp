#pragma once

#include <array>
#include <string>
#include <vector>

namespace pliant {

// Curves over linear axes, with a legend beside them. All text may be a user's.
struct LinePlot {
  struct Curve {
    std::string label;                          // without one it is not in the legend
    std::vector<std::array<double, 2>> points;  // one that is not finite leaves a gap
    int colour = 0;                             // its number in a palette that repeats
    bool is_dashed = false;
  };

  std::string title, x_label, y_label;
  std::vector<Curve> curves;
};

std::string to_svg(const LinePlot& plot);

}  // namespace pliant
