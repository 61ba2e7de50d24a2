#include "space/maps/plane_space.hpp"

#include <Eigen/LU>

#include <numeric>

namespace pliant {
namespace {

// The rest shape from which `image` is stretched along the same axes, by its stretches to a power.
Sides eased_rest(const Sides& rest, const Sides& image, double power) {
  const Eigen::Matrix2d f = image * rest.inverse();
  const Eigen::Matrix2d left = f * f.transpose();
  const double angle = std::atan2(2 * left(0, 1), left(0, 0) - left(1, 1)) / 2;
  const Eigen::Matrix2d back = Eigen::Rotation2Dd(-angle).toRotationMatrix();
  const Vec2 shrink = signed_stretches(rest, image).array().pow(-power);
  return shrink.asDiagonal() * (back * image);
}

}  // namespace

PlaneSpace::PlaneSpace(const Comm& comm, const Sheet& sheet, std::span<const Vec2> origin)
    : TriangleSpace(comm, sheet),
      comm_(comm),
      matrix_(sparse_block().matrix()),
      origin_(scatter(reinterpret_cast<const double*>(origin.data()), 2)),
      rests_(patches().size() * kLanes) {
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    for_each_lane(patch, [&](int lane, const Index* nodes) {
      const Sides rest = true_rest(nodes);
      set_rest(patch, lane, rest);
      samples(patch).volume[lane] = rest.determinant() / 2;
    });
  }
}

Vector PlaneSpace::unknowns_of(std::span<const Vec2> map) const {
  return scatter(reinterpret_cast<const double*>(map.data()), 2) - origin_;
}

std::vector<Vec2> PlaneSpace::map_of(const Vector& x) const {
  std::vector<Vec2> map(vertices_here());
  gather(Vector(origin_ + x).data(), 2, reinterpret_cast<double*>(map.data()));
  return map;
}

void PlaneSpace::set_rest(Index patch, int lane, const Sides& rest) {
  rests_[patch * kLanes + lane] = rest;
  const Sides frame = rest.inverse();
  for (int k = 0; k < 4; ++k) samples(patch).frame[k / 2][k % 2][lane] = frame(k / 2, k % 2);
}

inline Sides PlaneSpace::image_at(const ConstVectorView& x, const Index* nodes) const {
  const auto at = [&](int k) -> Vec2 {
    return origin_.segment<2>(2 * nodes[k]) + x.segment<2>(2 * nodes[k]);
  };
  Sides sides;
  sides.col(0) = at(1) - at(0);
  sides.col(1) = at(2) - at(0);
  return sides;
}

double PlaneSpace::worst_stretch(ConstVectorView x) const {
  double worst = 1;
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    for_each_lane(patch, [&](int /*lane*/, const Index* nodes) {
      const Vec2 s = signed_stretches(true_rest(nodes), image_at(x, nodes));
      worst = std::max({worst, s[0], 1 / s[1]});
    });
  }
  return comm_.max(worst);
}

void PlaneSpace::ease(ConstVectorView x, double power) {
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    for_each_lane(patch, [&](int lane, const Index* nodes) {
      const Sides rest = true_rest(nodes);
      set_rest(patch, lane, power == 1 ? rest : eased_rest(rest, image_at(x, nodes), power));
    });
  }
}

// F − I = (image − rest) rest⁻¹
void PlaneSpace::get_slopes(Index patch, ConstVectorView x, Slopes* slopes) {
  *slopes = {};
  for_each_lane(patch, [&](int lane, const Index* nodes) {
    const Sides change = image_at(x, nodes) - rests_[patch * kLanes + lane];
    for (int k = 0; k < 4; ++k) slopes->at[k / 2][k % 2][lane] = change(k % 2, k / 2);
  });
}

void PlaneSpace::get_slope_changes(Index patch, ConstVectorView d, Slopes* slopes) {
  *slopes = {};
  for_each_lane(patch, [&](int lane, const Index* nodes) {
    for (int k = 0; k < 4; ++k)
      slopes->at[k / 2][k % 2][lane] = d[2 * nodes[k / 2 + 1] + k % 2] - d[2 * nodes[0] + k % 2];
  });
}

void PlaneSpace::add_forces(Index patch, const Forces* forces, VectorView gradient) {
  for_each_lane(patch, [&](int lane, const Index* nodes) {
    for (int k = 0; k < 2; ++k) {
      const Vec2 force(forces->at[k][0][lane], forces->at[k][1][lane]);
      gradient.segment<2>(2 * nodes[k + 1]) += force;
      gradient.segment<2>(2 * nodes[0]) -= force;
    }
  });
}

// Corners 1 and 2 act as the sides do, and corner 0 as minus their sum.
void PlaneSpace::add_tangents(Index patch, const Tangents* tangents) {
  for_each_lane(patch, [&](int lane, const Index* nodes) {
    const auto sides = [&](int k, int l) {
      const auto& at = tangents->at[k][l].at;
      Block2 block;
      block << at[0][0][lane], at[0][1][lane], at[1][0][lane], at[1][1][lane];
      return block;
    };
    std::array<Block2, 6> upper;  // row by row
    upper[3] = sides(0, 0);
    upper[4] = sides(0, 1);
    upper[5] = sides(1, 1);
    upper[1] = -upper[3] - upper[4].transpose();
    upper[2] = -upper[4] - upper[5];
    upper[0] = -upper[1] - upper[2];
    add_triangle(patch, lane, nodes, [&](int a, int b) { return upper[a * (5 - a) / 2 + b]; });
  });
}

std::vector<Vec3> PlaneSpace::displacements(ConstVectorView x) const {
  std::vector<Index> all(x.size() / 2);
  std::iota(all.begin(), all.end(), 0);
  return displacements(x, all);
}

std::vector<Vec3> PlaneSpace::displacements(ConstVectorView x, std::span<const Index> which) const {
  std::vector<Vec3> result;
  result.reserve(which.size());
  for (const Index node : which) result.emplace_back(x[2 * node], x[2 * node + 1], 0);
  return result;
}

void PlaneSpace::add_forces(std::span<const Index> which, std::span<const Vec3> forces,
                            VectorView gradient) const {
  for (size_t k = 0; k < which.size(); ++k)
    gradient.segment<2>(2 * which[k]) += forces[k].head<2>();
}

void PlaneSpace::add_stiffness(std::span<const Coupling> couplings) const {
  for (const auto& [row, column, stiffness] : couplings) matrix_.add(row, column, stiffness);
}

}  // namespace pliant
