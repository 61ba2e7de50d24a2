#include <algorithm>

#include "geometry/cutting/fragments.hpp"

namespace pliant {
namespace {

using Tetrahedron = std::array<Vec3, 4>;

// In voxels. What is this near to a plane of the grid lies in it, even far from the origin.
constexpr double kOnGridPlane = 1e-8;

// Adds what is left of a tetrahedron where sign × coordinate ≤ limit.
void clip_to_half_space(Tetrahedron t, int axis, double sign, double limit,
                        std::vector<Tetrahedron>& kept) {
  const auto height = [&](const Vec3& p) { return sign * p[axis] - limit; };
  const auto inside =
      std::partition(t.begin(), t.end(), [&](const Vec3& p) { return height(p) <= 0; }) - t.begin();
  const auto crossing = [&](int in, int out) -> Vec3 {
    return t[in] + height(t[in]) / (height(t[in]) - height(t[out])) * (t[out] - t[in]);
  };
  const auto keep_prism = [&](const std::array<Vec3, 6>& p) {
    for (int k = 0; k < 3; ++k) kept.push_back({p[k], p[k + 1], p[k + 2], p[k + 3]});
  };
  if (inside == 4) kept.push_back(t);
  if (inside == 3) keep_prism({t[0], t[1], t[2], crossing(0, 3), crossing(1, 3), crossing(2, 3)});
  if (inside == 2)
    keep_prism({t[0], crossing(0, 2), crossing(0, 3), t[1], crossing(1, 2), crossing(1, 3)});
  if (inside == 1) kept.push_back({t[0], crossing(0, 1), crossing(0, 2), crossing(0, 3)});
}

class MeshCutter {
 public:
  MeshCutter(const Mesh& mesh, Index corners) : mesh_(mesh) {
    find_sides();
    fit_grid(corners);
    for (Index c = 0; c < mesh.cell_count(); ++c) cut(c);
    starts_.push_back(static_cast<Index>(fragments_.items.size()));
    for (Index c = 0; c < mesh.cell_count(); ++c) {
      connect(c, c);
      for (int side = 0; side < 4; ++side) {
        if (across_[4 * c + side] >= 0) connect(c, across_[4 * c + side]);
        if (across_[4 * c + side] < 0) cover(c, side);
      }
    }
  }

  const Fragments& fragments() const { return fragments_; }

 private:
  // The side lies opposite the corner of its number.
  const Vec3& corner(Index cell, int k) const { return mesh_.nodes[mesh_.cell(cell)[k % 4]]; }
  Vec3 outward_area(Index cell, int side) const {
    const Vec3& base = corner(cell, side + 1);
    const Vec3 area = (corner(cell, side + 2) - base).cross(corner(cell, side + 3) - base) / 2;
    return area.dot(base - corner(cell, side)) > 0 ? area : -area;
  }

  void find_sides() {
    std::vector<std::array<Index, 4>> sides;  // three nodes, ascending, and the side's number
    for (Index s = 0; s < 4 * mesh_.cell_count(); ++s) {
      const auto cell = mesh_.cell(s / 4);
      sides.push_back({cell[(s + 1) % 4], cell[(s + 2) % 4], cell[(s + 3) % 4], s});
      std::sort(sides.back().begin(), sides.back().begin() + 3);
    }
    std::ranges::sort(sides);
    across_.assign(sides.size(), -1);
    for (size_t k = 1; k < sides.size(); ++k) {
      if (!std::equal(sides[k].begin(), sides[k].begin() + 3, sides[k - 1].begin())) continue;
      across_[sides[k][3]] = sides[k - 1][3] / 4;
      across_[sides[k - 1][3]] = sides[k][3] / 4;
    }
  }

  void fit_grid(Index corners) {
    Bounds bounds;
    double volume = 0;
    for (Index c = 0; c < mesh_.cell_count(); ++c) {
      for (int k = 0; k < 4; ++k) bounds.extend(corner(c, k));
      volume += signed_volume(mesh_, c);
    }
    fragments_.grid = grid_with_corners(
        bounds, volume, corners, [&](const VoxelGrid& grid, std::vector<bool>& is_reached) {
          for (Index c = 0; c < mesh_.cell_count(); ++c)
            for_each_voxel_near(
                c, grid, [&](const Voxel& v, const auto&...) { is_reached[grid.index(v)] = true; });
        });
  }

  // Calls visit(v, low, high) for the voxels of the cell's box that no side of it rules out.
  template <class Visit>
  void for_each_voxel_near(Index cell, const VoxelGrid& grid, Visit&& visit) const {
    Bounds box;
    std::array<Vec3, 4> areas;
    for (int k = 0; k < 4; ++k) {
      box.extend(corner(cell, k));
      areas[k] = outward_area(cell, k);
    }
    const Vec3 margin = kOnGridPlane * grid.spacing;
    const Voxel low = grid.voxel_of(box.min() + margin);
    const Voxel high = grid.voxel_of(box.max() - margin).max(low);
    for_each_voxel(low, high, [&](const Voxel& v) {
      for (int k = 0; k < 4; ++k) {
        if (areas[k].dot(grid.centre(v) - corner(cell, k + 1)) >
            areas[k].cwiseAbs().dot(grid.spacing / 2 - margin))
          return;
      }
      visit(v, low, high);
    });
  }

  void cut(Index cell) {
    const VoxelGrid& grid = fragments_.grid;
    starts_.push_back(static_cast<Index>(fragments_.items.size()));
    const double crumb = 1e-9 * std::min(grid.spacing.prod(), signed_volume(mesh_, cell));
    for_each_voxel_near(cell, grid, [&](const Voxel& v, const Voxel& low, const Voxel& high) {
      const Vec3 centre = grid.centre(v);
      pieces_ = {{corner(cell, 0) - centre, corner(cell, 1) - centre, corner(cell, 2) - centre,
                  corner(cell, 3) - centre}};
      for (int axis = 0; axis < 3; ++axis) {
        if (v[axis] > low[axis]) clip(axis, -1);
        if (v[axis] < high[axis]) clip(axis, 1);
      }
      Moments moments;
      for (const Tetrahedron& piece : pieces_) moments.add_tetrahedron(piece);
      if (moments.volume > crumb) fragments_.items.push_back({grid.index(v), moments});
    });
  }

  void clip(int axis, double sign) {
    clipped_.clear();
    for (const Tetrahedron& piece : pieces_)
      clip_to_half_space(piece, axis, sign, fragments_.grid.spacing[axis] / 2, clipped_);
    pieces_.swap(clipped_);
  }

  // Or −1.
  Index fragment_of(Index cell, const Voxel& v) const {
    const auto first = fragments_.items.begin();
    const auto found =
        std::ranges::equal_range(first + starts_[cell], first + starts_[cell + 1],
                                 fragments_.grid.index(v), {}, &Fragments::Fragment::voxel);
    return found.empty() || !fragments_.grid.contains(v)
               ? -1
               : static_cast<Index>(found.begin() - first);
  }

  void connect(Index cell, Index other) {
    for (Index f = starts_[cell]; f < starts_[cell + 1]; ++f) {
      const Voxel v = fragments_.grid.at(fragments_.items[f].voxel);
      const Index beside = other == cell ? -1 : fragment_of(other, v);
      if (beside > f) fragments_.contacts.push_back({f, beside});
      for (int axis = 0; axis < 3 && beside < 0; ++axis) {
        const Index next = fragment_of(other, v + corner_offset(1 << axis));
        if (next >= 0) fragments_.contacts.push_back({f, next});
      }
    }
  }

  // Spreads facets over a side on the boundary, a few to a voxel.
  void cover(Index cell, int side) {
    const VoxelGrid& grid = fragments_.grid;
    const Vec3& base = corner(cell, side + 1);
    const Vec3 u = corner(cell, side + 2) - base;
    const Vec3 v = corner(cell, side + 3) - base;
    const double length =
        std::max(u.cwiseQuotient(grid.spacing).norm(), v.cwiseQuotient(grid.spacing).norm());
    const int steps = static_cast<int>(3.001 * length) + 1;
    const Vec3 area = outward_area(cell, side);
    const Vec3 normal = area.normalized();
    const Vec3 inward = -1e-7 * grid.spacing.minCoeff() * normal;
    // A sliver between the facets must know this side too.
    const double reach = (0.5 - kOnGridPlane) * normal.cwiseAbs().dot(grid.spacing);
    for (Index f = starts_[cell]; f < starts_[cell + 1]; ++f) {
      const auto& [voxel, moments] = fragments_.items[f];
      const Vec3 centre = grid.centre(grid.at(voxel));
      if (std::abs(normal.dot(centre - base)) >= reach) continue;
      const Vec3 centroid = centre + moments.first / moments.volume;
      fragments_.facets.push_back(
          {centroid - normal.dot(centroid - base) * normal, 1e-12 * area, f});
    }
    for (int i = 0; i < steps; ++i) {
      for (int j = 0; i + j < steps; ++j) {
        const Vec3 position = base + ((i + 0.33) * u + (j + 0.34) * v) / steps;
        const Index fragment = fragment_of(cell, grid.voxel_of(position + inward));
        if (fragment >= 0)
          fragments_.facets.push_back({position, area * 2 / (steps * (steps + 1)), fragment});
      }
    }
  }

  const Mesh& mesh_;
  std::vector<Index> across_;  // the cell behind each side, or −1
  std::vector<Index> starts_;  // of each cell's fragments, whose voxels ascend
  Fragments fragments_;
  std::vector<Tetrahedron> pieces_, clipped_;
};

}  // namespace

CutBody cut_body(const Mesh& mesh, Index corners) {
  return gather_cells(MeshCutter(mesh, corners).fragments());
}

}  // namespace pliant
