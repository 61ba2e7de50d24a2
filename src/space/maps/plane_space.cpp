#include "space/maps/plane_space.hpp"

#include <Eigen/LU>

#include <numeric>

namespace pliant {
namespace {
double knob(const char* name, double value) {
  const char* s = std::getenv(name);
  return s ? std::atof(s) : value;
}

// The rest shape from which `image` is stretched along the same axes, but by `eased`.
Sides eased_rest(const Sides& rest, const Sides& image, const Vec2& eased) {
  const Eigen::Matrix2d f = image * rest.inverse();
  const Eigen::Matrix2d left = f * f.transpose();
  const double angle = std::atan2(2 * left(0, 1), left(0, 0) - left(1, 1)) / 2;
  const Eigen::Matrix2d back = Eigen::Rotation2Dd(-angle).toRotationMatrix();
  return eased.cwiseInverse().asDiagonal() * (back * image);
}

}  // namespace

PlaneSpace::PlaneSpace(const Comm& comm, const Sheet& sheet, std::span<const Vec2> origin)
    : TriangleSpace(comm, sheet),
      matrix_(sparse_block().matrix()),
      origin_(scatter(reinterpret_cast<const double*>(origin.data()), 2)),
      rests_(patches().size() * kLanes) {
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    for_each_lane(patch, [&](int lane, const Index* nodes) {
      const Sides rest = with_shape(sides_of(rest_corners(nodes)));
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

Sides PlaneSpace::image_at(ConstVectorView x, const Index* nodes) const {
  const auto at = [&](int k) -> Vec2 {
    return origin_.segment<2>(2 * nodes[k]) + x.segment<2>(2 * nodes[k]);
  };
  return sides_of(at(0), at(1), at(2));
}

bool PlaneSpace::renew(VectorView x) {
  if (!is_easing_) return false;
  const double bound = knob("BOUND", 4);
  const int mode = knob("MODE", 0);
  double worst = 1;
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    for_each_lane(patch, [&](int, const Index* nodes) {
      const Vec2 s =
          signed_stretches(with_shape(sides_of(rest_corners(nodes))), image_at(x, nodes));
      worst = std::max({worst, s[0], 1 / s[1]});
    });
  }
  worst = block().comm().max(worst);
  if (std::getenv("TRACE")) fprintf(stderr, "   worst %g\n", worst);
  is_easing_ = worst > knob("STOP", bound) &&
               !(worst > knob("GAIN", 0.9) * last_worst_ && worst < knob("CAP", 100));
  last_worst_ = worst;
  const double power = std::log(bound) / std::log(worst);
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    for_each_lane(patch, [&](int lane, const Index* nodes) {
      Sides rest = with_shape(sides_of(rest_corners(nodes)));
      const double area = rest.determinant() / 2;
      const Sides image = image_at(x, nodes);
      const Vec2 s = signed_stretches(rest, image);
      const double own = std::log(bound) / std::log(std::max({bound, s[0], 1 / s[1]}));
      const Vec2 eased = mode == 0   ? Vec2(s.array().pow(power))
                         : mode == 1 ? Vec2(s.cwiseMax(1 / bound).cwiseMin(bound))
                                     : Vec2(s.array().pow(own));
      if (is_easing_ && eased != s) rest = eased_rest(rest, image, eased);
      set_rest(patch, lane, rest);
      samples(patch).volume[lane] = area * std::pow(rest.determinant() / 2 / area, knob("W", 0));
    });
  }
  return true;
}

void PlaneSpace::stop_easing(VectorView) {
  is_easing_ = false;
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    for_each_lane(patch, [&](int lane, const Index* nodes) {
      const Sides rest = with_shape(sides_of(rest_corners(nodes)));
      set_rest(patch, lane, rest);
      samples(patch).volume[lane] = rest.determinant() / 2;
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
    Block2 blocks[3][3];
    for (int l = 0; l < 2; ++l) {
      for (int k = 0; k < 2; ++k) {
        const auto& t = tangents->at[k][l].at;
        blocks[k + 1][l + 1] << t[0][0][lane], t[0][1][lane], t[1][0][lane], t[1][1][lane];
      }
      blocks[0][l + 1] = -blocks[1][l + 1] - blocks[2][l + 1];
    }
    blocks[0][0] = -blocks[0][1] - blocks[0][2];
    add_triangle(patch, lane, nodes, [&](int a, int b) { return blocks[a][b]; });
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
