#include "space/kernels/placement.hpp"

#include <Eigen/Cholesky>

#include <numeric>

#include "geometry/partition.hpp"

namespace pliant {
namespace {

constexpr double kRadius = 2.3;  // in voxels
constexpr double kWellConditioned = 1e-3;

// Works in units of the voxels, where ties are exact, so that moving a body changes no choice.
class KernelPlacer {
 public:
  KernelPlacer(const CutCells& cut, const CornerGraph& corners)
      : cut_(cut),
        corners_(corners),
        is_centre_(corners.size()),
        is_covered_(corners.size()),
        seen_by_(corners.size(), -1),
        tried_by_(cut.size(), -1),
        reach_(cut.size()) {
    for (Index corner = 0; corner < corners.size(); ++corner) {
      if (corners.places[corner].sum() % 2 == 0) add_kernel(corner);
    }
    for (Index cell = 0; cell < cut.size(); ++cell) {
      for (const Index corner : cut.cells[cell].corners) {
        if (!is_centre_[corner] && !is_well_covered(cell)) add_kernel(corner);
      }
    }
  }

  // Neighbours get close numbers, so that a run of them is a compact share for a rank.
  void fill_in(Rkpm::Definition& definition) const {
    std::vector<Vec3> places;
    for (Index k = 0; k < std::ssize(centres_); ++k) places.push_back(place(k));
    std::vector<Index> order(centres_.size());
    std::iota(order.begin(), order.end(), 0);
    sort_by_bisection(order, places, 1);
    std::vector<Index> numbers(order.size());
    for (Index k = 0; const Index old : order) {
      definition.centres.push_back(cut_.grid.corner(corners_.places[centres_[old]]));
      definition.functions.push_back({numbers[old] = k++});
    }
    const double side = cut_.grid.spacing.maxCoeff();
    definition.metric = side * cut_.grid.spacing.cwiseInverse();
    definition.radii.assign(order.size(), kRadius * side);
    definition.reach = reach_;
    for (auto& kernels : definition.reach) {
      for (Rkpm::Reach& reach : kernels) reach.kernel = numbers[reach.kernel];
      std::ranges::sort(kernels, {}, &Rkpm::Reach::kernel);
    }
  }

 private:
  Vec3 place(Index kernel) const { return corners_.places[centres_[kernel]].cast<double>(); }

  // Goes from cell to cell, and sees a corner if that takes no more steps than in a full grid.
  void add_kernel(Index centre) {
    const auto kernel = static_cast<Index>(centres_.size());
    const auto offset = [&](Index corner) -> Voxel {
      return corners_.places[corner] - corners_.places[centre];
    };
    const auto steps = [&](Index corner) { return offset(corner).abs().maxCoeff(); };
    const auto is_in_ball = [&](Index corner) {
      return offset(corner).square().sum() < kRadius * kRadius;
    };
    is_centre_[centre] = true;
    seen_by_[centre] = kernel;
    std::vector<Index> front{centres_.emplace_back(centre)};
    std::vector<Index> cells;
    for (size_t k = 0; k < front.size(); ++k) {
      const int steps_here = steps(front[k]);
      for (const Index cell : corners_.cells[front[k]]) {
        const auto& ends = cut_.cells[cell].corners;
        if (std::exchange(tried_by_[cell], kernel) == kernel) continue;
        if (std::ranges::none_of(ends, is_in_ball)) continue;
        reach_[cells.emplace_back(cell)].push_back({kernel, 0});
        for (const Index corner : ends) {
          if (seen_by_[corner] == kernel || steps(corner) <= steps_here) continue;
          seen_by_[front.emplace_back(corner)] = kernel;
        }
      }
    }
    for (const Index cell : cells) {
      int seen = 0;
      for (int c = 0; c < 8; ++c)
        seen |= (seen_by_[cut_.cells[cell].corners[c]] == kernel ? 1 : 0) << c;
      reach_[cell].back().corners = seen;
    }
  }

  // The smallest pivot of A over its first is near zero where the kernels lie in a plane.
  bool is_well_covered(Index cell) {
    return std::ranges::all_of(std::array{0, 1, 2, 3, 4, 5, 6, 7}, [&](int c) {
      const Index corner = cut_.cells[cell].corners[c];
      if (is_covered_[corner]) return true;
      Eigen::Matrix4d moments = Eigen::Matrix4d::Zero();
      for (const auto& [k, seen] : reach_[cell]) {
        const Vec3 offset = (place(k) - corners_.places[corner].cast<double>().matrix()) / kRadius;
        const double t = 1 - offset.squaredNorm();
        const Eigen::Vector4d p(1, offset.x(), offset.y(), offset.z());
        if (t > 0 && (seen >> c & 1) != 0) moments.noalias() += (t * t * t * p) * p.transpose();
      }
      is_covered_[corner] = moments(0, 0) > 0.2 &&
                            moments.ldlt().vectorD().minCoeff() > kWellConditioned * moments(0, 0);
      return static_cast<bool>(is_covered_[corner]);
    });
  }

  const CutCells& cut_;
  const CornerGraph& corners_;
  std::vector<Index> centres_;                // corners
  std::vector<bool> is_centre_, is_covered_;  // of corners
  std::vector<Index> seen_by_;                // the last kernel that saw each corner
  std::vector<Index> tried_by_;               // the last that came to each cell
  std::vector<std::vector<Rkpm::Reach>> reach_;
};

}  // namespace

// Centres sit on corners, which never lie in one plane, not even in a sheet thinner than a voxel.
Rkpm::Definition place_kernels(CutCells cut, const CornerGraph& corners) {
  Rkpm::Definition definition{std::move(cut)};
  KernelPlacer(definition.cut, corners).fill_in(definition);
  definition.fix_distances.resize(0, corners.size());
  return definition;
}

std::vector<Index> kernel_pieces(const Rkpm::Definition& definition, const CornerGraph& corners) {
  std::vector<Index> pieces(definition.centres.size());
  for (Index cell = 0; cell < definition.cut.size(); ++cell) {
    for (const Rkpm::Reach& reach : definition.reach[cell])
      pieces[reach.kernel] = corners.pieces[definition.cut.cells[cell].corners[0]];
  }
  return pieces;
}

}  // namespace pliant
