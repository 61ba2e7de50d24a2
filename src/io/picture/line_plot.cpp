#include "io/picture/line_plot.hpp"

#include <algorithm>
#include <cmath>

namespace pliant {
namespace {

PlotAxis axis_spanning_curves(const LinePlot& plot, int coordinate) {
  PlotAxis axis{coordinate == 0 ? plot.x_label : plot.y_label, HUGE_VAL, -HUGE_VAL,
                coordinate == 0 ? plot.is_x_log : plot.is_y_log};
  for (const PlotCurve& curve : plot.curves) {
    for (const PlanePoint& point : curve.points) {
      const auto [x, y] = point;
      if (!std::isfinite(x + y) || (plot.is_x_log && x <= 0) || (plot.is_y_log && y <= 0)) continue;
      axis.low = std::min(axis.low, point[coordinate]);
      axis.high = std::max(axis.high, point[coordinate]);
    }
  }
  if (axis.low > axis.high) axis.low = axis.high = axis.is_log ? 1 : 0;
  return axis.widened_to_ticks();
}

}  // namespace

std::string to_svg(const LinePlot& plot) {
  PlotFrame frame(plot.title, axis_spanning_curves(plot, 0), axis_spanning_curves(plot, 1), 520,
                  340);
  frame.draw_grid();
  for (const PlotCurve& curve : plot.curves) frame.draw(curve);
  return frame.svg();
}

}  // namespace pliant
