#pragma once

#include "geometry/neighbours.hpp"
#include "geometry/voxels.hpp"

namespace pliant {

// A body, cut by a grid into cells. Parts of a voxel that do not touch, such as the two sides of a
// narrow gap, are cells of their own, and cells share a corner only where the body joins them.
struct CutCells {
  struct Cell {
    Index voxel;
    std::array<Index, 8> corners;  // x fastest
  };
  // A spot of the body's surface.
  struct Mark {
    Vec3 position, normal;
    Index cell;
  };

  VoxelGrid grid;
  std::vector<Cell> cells;  // in the order of their voxels
  std::vector<Mark> marks;  // in the order of their cells

  Index size() const { return static_cast<Index>(cells.size()); }
  Voxel voxel(Index cell) const { return grid.at(cells[cell].voxel); }
  Bounds box(Index cell) const { return {grid.corner(voxel(cell)), grid.corner(voxel(cell) + 1)}; }
};

// The corners of cut cells, and how they hang together.
struct CornerGraph {
  explicit CornerGraph(const CutCells& cut);

  Index size() const { return static_cast<Index>(places.size()); }

  std::vector<Voxel> places;
  std::vector<std::vector<Index>> cells, neighbours;  // of each corner
  std::vector<Index> pieces;                          // the separate piece that each is in
};

// Where a point takes its motion from: itself if it lies in a cell's voxel, else a place nearby.
struct Anchor {
  Vec3 position;
  Index cell;
};

class CellFinder {
 public:
  struct Found {
    Anchor anchor;
    double distance;  // about how far outside the body the point is
  };

  // The cells must outlive it.
  explicit CellFinder(const CutCells& cut);
  Found find(const Vec3& point) const;

 private:
  double height_over(Index cell, const Vec3& point) const;

  const CutCells& cut_;
  Neighbours marks_;
  std::vector<Index> first_marks_;  // of each cell
};

}  // namespace pliant
