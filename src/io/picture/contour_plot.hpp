#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/picture/plot_frame.hpp"

namespace pliant {

// A function's contours over a square, with a shaded region, a cloud of points and curves on top.
// Each part may be left out, and all text may be a user's.
struct ContourPlot {
  struct WeightedPoint {
    PlanePoint at;
    double weight = 1;
  };

  std::string title;
  PlotAxis x, y;
  bool is_folded = false;  // shows y ≤ x only, and mirrors the cloud's other points into it

  std::function<double(double x, double y)> function;  // no contour runs where it is not finite
  std::string function_label;                          // the legend says "label = level"
  std::vector<double> levels;                          // if none, round ones that fill the square

  std::function<bool(double x, double y)> is_shaded;
  std::string shaded_label;

  // Gathered into dots whose areas follow their weights, so the file is small for any number.
  // Points beyond the axes are left out.
  std::vector<WeightedPoint> cloud;
  std::string cloud_label;

  std::vector<PlotCurve> curves;
};

std::string to_svg(const ContourPlot& plot);

}  // namespace pliant
