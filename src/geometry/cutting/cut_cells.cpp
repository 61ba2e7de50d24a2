#include "geometry/cutting/cut_cells.hpp"

#include <numeric>

#include "base/sort_unique.hpp"
#include "geometry/meshing/unions.hpp"

namespace pliant {
namespace {

std::vector<Vec3> mark_positions(const CutCells& cut) {
  std::vector<Vec3> positions;
  positions.reserve(cut.marks.size());
  for (const CutCells::Mark& mark : cut.marks) positions.push_back(mark.position);
  return positions;
}

bool share_a_corner(const CutCells::Cell& a, const CutCells::Cell& b) {
  return std::ranges::find_first_of(a.corners, b.corners) != a.corners.end();
}

}  // namespace

CornerGraph::CornerGraph(const CutCells& cut) {
  Index count = 0;
  for (const auto& cell : cut.cells) count = std::max(count, std::ranges::max(cell.corners) + 1);
  places.resize(count);
  cells.resize(count);
  neighbours.resize(count);
  meshing::Unions joined(count);
  for (Index c = 0; c < cut.size(); ++c) {
    const auto& corners = cut.cells[c].corners;
    for (int k = 0; const Index corner : corners) {
      places[corner] = cut.voxel(c) + corner_offset(k++);
      cells[corner].push_back(c);
      neighbours[corner].insert(neighbours[corner].end(), corners.begin(), corners.end());
      joined.join(corner, corners[0]);
    }
  }
  for (auto& list : neighbours) sort_unique(list);
  pieces = joined.numbered();
}

CellFinder::CellFinder(const CutCells& cut)
    : cut_(cut), marks_(mark_positions(cut)), first_marks_(cut.size() + 1) {
  for (const CutCells::Mark& mark : cut.marks) ++first_marks_[mark.cell + 1];
  std::partial_sum(first_marks_.begin(), first_marks_.end(), first_marks_.begin());
}

// Over the highest plane of the cell's marks, or zero below them all.
double CellFinder::height_over(Index cell, const Vec3& point) const {
  double height = 0;
  for (Index m = first_marks_[cell]; m < first_marks_[cell + 1]; ++m)
    height = std::max(height, cut_.marks[m].normal.dot(point - cut_.marks[m].position));
  return height;
}

CellFinder::Found CellFinder::find(const Vec3& point) const {
  const VoxelGrid& grid = cut_.grid;
  const auto in_voxel = std::ranges::equal_range(cut_.cells, grid.index(grid.voxel_of(point)), {},
                                                 &CutCells::Cell::voxel);
  const auto first = static_cast<Index>(in_voxel.begin() - cut_.cells.begin());
  const auto end = first + static_cast<Index>(in_voxel.size());
  const auto anchored_in = [&](Index cell) -> Anchor {
    const Bounds box = cut_.box(cell);
    const Vec3 inside = point.cwiseMax(box.min()).cwiseMin(box.max());
    return {(inside - point).norm() < 1e-9 * grid.spacing.norm() ? point : inside, cell};
  };
  if (end == first + 1 && height_over(first, point) < 1e-9 * grid.spacing.norm()) {
    const Anchor anchor = anchored_in(first);
    return {anchor, (anchor.position - point).norm()};
  }

  // A gap may be much narrower than the marks are apart, so their planes count more than they.
  const auto& [position, normal, marked] =
      cut_.marks[std::ranges::min(marks_.nearest(point, 12), {}, [&](Index m) {
        const Index cell = cut_.marks[m].cell;
        return std::max(height_over(cell, point), cut_.box(cell).exteriorDistance(point)) +
               0.01 * (point - cut_.marks[m].position).norm();
      })];
  const double height = normal.dot(point - position);
  Index cell = marked;
  if (marked < first || marked >= end) {
    for (Index c = first; c < end; ++c) {
      if (share_a_corner(cut_.cells[c], cut_.cells[marked])) cell = c;
    }
    if (cell == marked && first < end && height < -0.25 * grid.spacing.minCoeff()) cell = first;
  }
  const Anchor anchor = anchored_in(cell);
  return {anchor, std::max(height, (anchor.position - point).norm())};
}

}  // namespace pliant
