#pragma once

#include "geometry/cutting/cut_cells.hpp"
#include "parallel/comm.hpp"

namespace pliant {

// This rank's run of a mesh-free body's input points.
struct CloudInput {
  std::vector<Vec3> points;
  std::int64_t first = 0;  // the number of its first among all
  std::vector<CellFinder::Found> places;
};

// Farther from the body than this, a point is a floater: it moves with the body, but neither
// touches obstacles nor pins what is near it.
inline double floater_distance(const CutCells& cut) { return 2 * cut.grid.spacing.maxCoeff(); }

// Collective. Which of this rank's points stand for all in a step, so that its cost does not grow
// with their number: those that stick out most from each cell, and its farthest floater. Within a
// cell the motion is nearly affine, so these stay the outermost. A small cloud is taken whole.
std::vector<Index> outline_points(const Comm& comm, const CutCells& cut, const CloudInput& input);

}  // namespace pliant
