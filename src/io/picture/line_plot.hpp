#pragma once

#include <string>
#include <vector>

#include "io/picture/plot_frame.hpp"

namespace pliant {

// Curves over axes that span them, with a legend beside them. All text may be a user's.
struct LinePlot {
  using Curve = PlotCurve;

  std::string title, x_label, y_label;
  std::vector<Curve> curves;
  bool is_x_log = false, is_y_log = false;
};

std::string to_svg(const LinePlot& plot);

}  // namespace pliant
