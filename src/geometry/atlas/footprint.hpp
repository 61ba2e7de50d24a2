#pragma once

#include "geometry/atlas/outline.hpp"

namespace pliant::atlas {

// The unit cells that come within a reach of a flat chart, counted from its lower left.
struct Footprint {
  struct Run {
    int row, begin, end;
  };
  std::vector<Run> runs;  // by rows, and from the left
  int width = 0, height = 0;
  Eigen::Affine2d motion;  // from the chart's own plane to the cells

  double mean_row() const;
};

// Of the outline after it has been turned and scaled by `linear`.
Footprint footprint_of(const Outline& outline, const Eigen::Matrix2d& linear, double reach);

}  // namespace pliant::atlas
