#include "scene/cloud_outline.hpp"

#include <numeric>

#include "base/hash.hpp"
#include "base/sort_unique.hpp"

namespace pliant {

std::vector<Index> outline_points(const Comm& comm, const CutCells& cut, const CloudInput& input) {
  constexpr std::int64_t kSmallCloud = 12'000;
  constexpr int kFloaterSlot = 13;  // among the 27 directions, that of length zero
  const auto& [points, first, places] = input;
  std::vector<Index> chosen;
  if (comm.count(std::ssize(points)) <= kSmallCloud) {
    chosen.resize(points.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    return chosen;
  }
  Eigen::Matrix<double, 27, 3> directions;
  for (int k = 0; k < 27; ++k)
    directions.row(k) = (Block3{Voxel::Constant(3)}.at(k) - 1).cast<double>().matrix().normalized();
  std::vector<std::uint32_t> outward(cut.size(), 1U << kFloaterSlot);
  for (const auto& [position, normal, cell] : cut.marks) {
    for (int k = 0; k < 27; ++k)
      outward[cell] |= directions.row(k).dot(normal) > 0.52 ? 1U << k : 0;
  }

  std::vector<double> heights(27 * cut.cells.size(), -std::numeric_limits<double>::infinity());
  std::vector<Index> holders(heights.size(), -1);
  for (Index p = 0; p < std::ssize(points); ++p) {
    const auto& [anchor, distance] = places[p];
    const double tie_break = 1e-6 * cut.grid.spacing.minCoeff() * uniform_from(first + p);
    Eigen::Vector<double, 27> along = directions * (points[p] - cut.grid.origin);
    along[kFloaterSlot] = distance;
    const std::uint32_t slots =
        distance > floater_distance(cut) ? 1U << kFloaterSlot : outward[anchor.cell];
    for (int k = 0; k < 27; ++k) {
      const size_t slot = 27UL * anchor.cell + k;
      if ((slots >> k & 1) == 0 || along[k] + tie_break <= heights[slot]) continue;
      heights[slot] = along[k] + tie_break;
      holders[slot] = p;
    }
  }
  std::vector<double> highest = heights;
  comm.reduce(highest, MPI_MAX);
  for (size_t slot = 0; slot < heights.size(); ++slot) {
    if (holders[slot] >= 0 && heights[slot] == highest[slot]) chosen.push_back(holders[slot]);
  }
  sort_unique(chosen);
  return chosen;
}

}  // namespace pliant
