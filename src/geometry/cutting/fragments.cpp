#include "geometry/cutting/fragments.hpp"

#include <algorithm>
#include <map>

#include "geometry/meshing/unions.hpp"

namespace pliant {
namespace {

// Returns the cell of each fragment.
std::vector<Index> form_cells(const Fragments& fragments, CutBody& body) {
  const auto& items = fragments.items;
  meshing::Unions joined(items.size());
  for (const auto& [a, b] : fragments.contacts) {
    if (items[a].voxel == items[b].voxel) joined.join(a, b);
  }
  std::vector<Index> roots;
  for (Index f = 0; f < std::ssize(items); ++f) {
    if (joined.find(f) == f) roots.push_back(f);
  }
  std::ranges::stable_sort(roots, {}, [&](Index f) { return items[f].voxel; });
  std::vector<Index> cell_of(items.size());
  for (const Index root : roots) {
    cell_of[root] = body.cut.size();
    body.cut.cells.push_back({items[root].voxel});
  }
  body.fillings.resize(roots.size());
  for (Index f = 0; f < std::ssize(items); ++f) {
    cell_of[f] = cell_of[joined.find(f)];
    body.fillings[cell_of[f]].add(items[f].moments);
  }
  return cell_of;
}

void join_corners(const Fragments& fragments, std::span<const Index> cell_of, CutCells& cut) {
  meshing::Unions joined(8 * cut.cells.size());
  std::vector<std::vector<Index>> met(cut.size());  // two cells touch at many fragments
  for (const auto& contact : fragments.contacts) {
    const Index a = cell_of[contact[0]];
    const Index b = cell_of[contact[1]];
    if (a == b || std::ranges::count(met[a], b) > 0) continue;
    met[a].push_back(b);
    const Voxel shift = cut.voxel(a) - cut.voxel(b);
    for (int k = 0; k < 8; ++k) {
      const Voxel in_b = shift + corner_offset(k);
      if ((in_b >= 0).all() && (in_b <= 1).all())
        joined.join(8 * a + k, 8 * b + in_b.x() + 2 * in_b.y() + 4 * in_b.z());
    }
  }
  for (Index slot = 0; const Index corner : joined.numbered()) {
    cut.cells[slot / 8].corners[slot % 8] = corner;
    ++slot;
  }
}

// One mark for all facets in an eighth of a cell that face the same way.
void place_marks(const Fragments& fragments, std::span<const Index> cell_of, CutCells& cut) {
  struct Sum {
    Vec3 offsets = Vec3::Zero(), areas = Vec3::Zero();
    double weight = 0;
  };
  std::map<std::pair<Index, int>, Sum> sums;
  for (const auto& [position, area, fragment] : fragments.facets) {
    const Index cell = cell_of[fragment];
    const Vec3 offset = position - cut.grid.centre(cut.voxel(cell));
    const Voxel eighth = (offset.array() > 1e-6 * cut.grid.spacing.array()).cast<int>();
    int axis = 0;
    area.cwiseAbs().cwiseProduct(Vec3(1.002, 1.001, 1)).maxCoeff(&axis);
    const int facing = 2 * axis + (area[axis] > 0 ? 1 : 0);
    Sum& sum = sums[{cell, 8 * facing + eighth.x() + 2 * eighth.y() + 4 * eighth.z()}];
    sum.offsets += area.norm() * offset;
    sum.areas += area;
    sum.weight += area.norm();
  }
  for (const auto& [key, sum] : sums) {
    cut.marks.push_back({cut.grid.centre(cut.voxel(key.first)) + sum.offsets / sum.weight,
                         sum.areas.normalized(), key.first});
  }
}

}  // namespace

CutBody gather_cells(const Fragments& fragments) {
  CutBody body{{fragments.grid}};
  const std::vector<Index> cell_of = form_cells(fragments, body);
  join_corners(fragments, cell_of, body.cut);
  place_marks(fragments, cell_of, body.cut);
  return body;
}

VoxelGrid grid_with_corners(const Bounds& box, double volume, Index corners,
                            const std::function<void(const VoxelGrid&, std::vector<bool>&)>& mark) {
  constexpr int kLeastAcross = 3;  // or a plate could not thin as it bends
  constexpr double kMostVoxels = 3e7;
  const auto grid_of = [&](double side) {
    const Voxel counts =
        (box.sizes().array() / side + 1e-6).round().max(kLeastAcross).min(2000).cast<int>();
    return VoxelGrid{{counts}, box.min(), box.sizes().array() / counts.cast<double>()};
  };
  const auto count_corners = [&](const VoxelGrid& grid) {
    std::vector<bool> is_reached(grid.size());
    std::vector<bool> is_corner(grid.corners().size());
    mark(grid, is_reached);
    for (Index i = 0; i < grid.size(); ++i) {
      for (int k = 0; k < 8 && is_reached[i]; ++k)
        is_corner[grid.corners().index(grid.at(i) + corner_offset(k))] = true;
    }
    return static_cast<double>(std::ranges::count(is_corner, true));
  };
  // A box with these sides would have too many corners already, so the side only ever grows.
  double side = std::cbrt(std::max(volume / corners, box.volume() / kMostVoxels));
  for (;;) {
    const VoxelGrid grid = grid_of(side);
    const double excess = count_corners(grid) / corners;
    if (excess <= 1 || grid.counts.maxCoeff() == kLeastAcross) return grid;
    side *= std::max(std::cbrt(excess), 1.01);
  }
}

}  // namespace pliant
