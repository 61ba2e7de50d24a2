#include "scene/source/placing.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace pliant {

Eigen::Affine3d placing(const Placement& placement,
                        const std::function<Bounds(const Mat3&)>& bounds_after) {
  Mat3 linear = Mat3::Identity();
  const Vec3 sizes = bounds_after(linear).sizes();
  // Of sides that are equal but for round-off, the wanted one counts as longest, or else the first.
  const auto is_longest = [&](int axis) { return sizes[axis] >= (1 - 1e-9) * sizes.maxCoeff(); };
  if (placement.longest_axis && !is_longest(*placement.longest_axis)) {
    int longest = 0;
    while (longest < 2 && !is_longest(longest)) ++longest;
    // A quarter turn, which leaves the third axis alone.
    const int wanted = *placement.longest_axis;
    linear.col(longest) = Vec3::Unit(wanted);
    linear.col(wanted) = -Vec3::Unit(longest);
  }
  linear = placement.rotation * linear *
           (placement.size ? *placement.size / sizes.norm() : placement.scale);
  Eigen::Affine3d map(linear);
  map.translation() =
      placement.center ? *placement.center - bounds_after(linear).center() : placement.translation;
  return map;
}

void check_size(const std::string& what, const std::string& place, const Bounds& bounds) {
  const double size = bounds.sizes().norm();
  if (size > 1e-20 && size < 1e20 && size > 1e-9 * bounds.center().norm()) return;
  throw InputError(
      place,
      fmt::format("{} spans {}, which leaves no digits to compute with", what, describe(bounds)),
      "its size must lie from 1e-20 to 1e20, and above 1e-9 of its distance from the origin");
}

void check_size(const BodySpec& body, const Bounds& bounds) {
  check_size(fmt::format("body '{}'", body.name), body.place, bounds);
}

}  // namespace pliant
