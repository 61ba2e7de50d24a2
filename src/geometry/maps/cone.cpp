#include "geometry/maps/cone.hpp"

#include <Eigen/LU>

#include <algorithm>
#include <cmath>

namespace pliant {

// Van Oosterom and Strackee's formula.
double spherical_area(const Vec3& a, const Vec3& b, const Vec3& c) {
  return 2 * std::atan2(a.dot((b - a).cross(c - a)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
}

// Adds one amount to the squares of all three sides.
Sides thickened(const Sides& given, double share) {
  constexpr double kLeastHeight = 1e-6;  // or round-off would decide the sign of its cone
  Sides sides = with_shape(given);
  Eigen::Matrix2d gram = sides.transpose() * sides;
  const double longest = std::max({gram(0, 0), gram(1, 1), gram.trace() - 2 * gram(0, 1), 1e-100});
  const double gain = std::max(share * share * longest, kLeastHeight * kLeastHeight) -
                      std::pow(sides.determinant(), 2) / longest;
  if (!(gain > 0)) return sides;
  gram += gain * Eigen::Matrix2d{{1, 0.5}, {0.5, 1}};
  const double base = std::sqrt(gram(0, 0)), along = gram(0, 1) / base;
  return Sides{{base, along}, {0, std::sqrt(gram(1, 1) - along * along)}};
}

double thickness_for(const Sheet& sheet, double gain) {
  const double allowed = 2 * gain * sheet.area();
  for (double share = 1e-2;; share /= 2) {
    double added = 0;
    for (Index t = 0; t < std::ssize(sheet.triangles); ++t) {
      const Sides sides = sides_of(sheet.corners(t));
      added += thickened(sides, share).determinant() - sides.determinant();
    }
    if (added <= allowed || share < 1e-6) return share;
  }
}

// Möbius maps keep angles too, and on a mesh the best of them may crowd everything into one spot.
// So a trace of the scale is left to be felt, which vanishes as the triangles get smaller.
Zoom Zoom::for_triangles(size_t count) {
  Zoom zoom;
  zoom.power_ = 1 - std::min(0.5, 3 / std::sqrt(count));
  return zoom;
}

// A limb would shrink exponentially along its length, soon past the digits of a double.
Zoom::Factor Zoom::at(double mean_square) const {
  if (is_none()) return {1, 0, 0};
  constexpr double kLeastScale = 3e-4;
  const double base = mean_square + kLeastScale * kLeastScale, exponent = -power_ / 2;
  const double value = std::pow(base, exponent), first = exponent * value / base;
  return {value, first, (exponent - 1) * first / base};
}

}  // namespace pliant
