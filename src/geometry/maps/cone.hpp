#pragma once

#include <numbers>

#include "geometry/maps/stretches.hpp"

// A triangle on the sphere is judged by its cone to the centre. At rest the apex lies one unit
// under the centroid. So det F has the sign of det(a, b, c).
namespace pliant {

inline constexpr double kSphereArea = 4 * std::numbers::pi;

// The columns are the sides from corner a, and the way from the apex to the centroid.
inline Mat3 cone_of(const Vec3& a, const Vec3& b, const Vec3& c) {
  Mat3 cone;
  cone.col(0) = b - a;
  cone.col(1) = c - a;
  cone.col(2) = (a + b + c) * (1.0 / 3);
  return cone;
}

// Of the spherical triangle between three points of the unit sphere. Negative if it is flipped.
double spherical_area(const Vec3& a, const Vec3& b, const Vec3& c);

// A surface that is wound inward is stored as its map's mirror image, in which no face is flipped.
inline Vec3 mirrored_longitude(const Vec3& point) { return {point.x(), -point.y(), point.z()}; }

// The rest shape of a triangle of a sheet that has the sphere's area: the same, or if it is thinner
// than this share of its longest side, about that thick. Even for a share of 0 it has an area.
Sides thickened(const Sides& given, double share);
// The largest such share, up to a hundredth, that adds at most `gain` times its area to the sheet.
double thickness_for(const Sheet& sheet, double gain);

// A cone's depth is 1 however small its triangle gets, so even a law that ignores scale would feel
// the triangle shrink. For such a law, each triangle is zoomed back to nearly its size at rest.
class Zoom {
 public:
  struct Factor {
    double value, first, second;  // and its derivatives
  };

  Zoom() = default;  // none
  static Zoom for_triangles(size_t count);

  bool is_none() const { return power_ == 0; }

  // `mean_square` is (σ1² + σ2²)/2 of the triangle.
  Factor at(double mean_square) const;

 private:
  double power_ = 0;
};

}  // namespace pliant
