#pragma once

#include <string>
#include <vector>

#include "io/picture/svg.hpp"

namespace pliant {

struct PlotCurve {
  std::string label;               // without one it is not in the legend
  std::vector<PlanePoint> points;  // one that has no place on the axes leaves a gap
  int colour = 0;                  // its number in a palette that repeats
  bool is_dashed = false;
  bool is_scattered = false;  // a dot at each point, and no line
};

// Needs low < high, and on a logarithmic axis 0 < low.
struct PlotAxis {
  std::string label;
  double low = 0, high = 1;
  bool is_log = false;

  double fraction(double value) const;  // 0 at `low`, 1 at `high`; not finite where it has no place
  double value(double fraction) const;
  std::vector<double> ticks() const;
  PlotAxis widened_to_ticks() const;  // allows low == high
};

// What all plots share: a title, two axes with their grid, and a legend beside them.
class PlotFrame {
 public:
  PlotFrame(std::string title, PlotAxis x, PlotAxis y, int width, int height);

  PlanePoint pixel(const PlanePoint& point) const;
  std::string steps(std::vector<PlanePoint> points) const;

  // Each draws above what came before, cut off at the frame.
  void draw(const std::string& elements) { drawn_ += elements; }
  void draw(const PlotCurve& curve);
  void draw_grid();

  // The style is that of a short stroke beside the label.
  void add_to_legend(const std::string& label, const std::string& style);

  std::string svg() const;

 private:
  std::string title_;
  PlotAxis x_, y_;
  int right_, bottom_;
  std::string drawn_, legend_;
  int legend_entries_ = 0;
  int legend_left_ = 0, legend_right_ = 0;  // of its last column, from the frame
};

}  // namespace pliant
