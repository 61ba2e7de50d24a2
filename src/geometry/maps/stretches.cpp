#include "geometry/maps/stretches.hpp"

#include <Eigen/LU>

#include <cmath>

namespace pliant {
namespace {

constexpr double kDegenerateHeight = 1e-6;  // against the longest side
constexpr double kLentHeight = 1e-3;

Vec2 longest_side(const Sides& sides) {
  Vec2 longest = sides.col(1) - sides.col(0);
  for (int k = 0; k < 2; ++k) {
    if (sides.col(k).squaredNorm() > longest.squaredNorm()) longest = sides.col(k);
  }
  return longest;
}

}  // namespace

Sides sides_of(const std::array<Vec3, 3>& corners) {
  const Vec3 first = corners[1] - corners[0];
  const Vec3 second = corners[2] - corners[0];
  const double length = first.norm();
  if (length == 0) return Sides{{0, second.norm()}, {0, 0}};
  return Sides{{length, first.dot(second) / length}, {0, first.cross(second).norm() / length}};
}

Sides sides_of(const Vec2& a, const Vec2& b, const Vec2& c) {
  Sides sides;
  sides << b - a, c - a;
  return sides;
}

bool is_degenerate(const Sides& sides) {
  return !(std::abs(sides.determinant()) > kDegenerateHeight * longest_side(sides).squaredNorm());
}

// Lifts the corner that faces the longest side.
Sides with_shape(const Sides& sides) {
  if (!is_degenerate(sides)) return sides;
  const Vec2 base = longest_side(sides);
  const Vec2 lift = kLentHeight * Vec2(-base.y(), base.x());
  if (base == sides.col(0)) return sides_of(Vec2::Zero(), base, sides.col(1) + lift);
  if (base == sides.col(1)) return sides_of(Vec2::Zero(), sides.col(0) - lift, base);
  return sides_of(lift, sides.col(0), sides.col(1));
}

// F is the sum of a part that keeps angles and one that mirrors them.
Vec2 signed_stretches(const Sides& rest, const Sides& image) {
  const Eigen::Matrix2d f = image * rest.inverse();
  const double largest = (Vec2(f(0, 0) + f(1, 1), f(1, 0) - f(0, 1)).norm() +
                          Vec2(f(0, 0) - f(1, 1), f(1, 0) + f(0, 1)).norm()) /
                         2;
  return {largest, largest > 0 ? image.determinant() / rest.determinant() / largest : 0};
}

}  // namespace pliant
