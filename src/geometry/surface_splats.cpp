#include "geometry/surface_splats.hpp"

#include <cmath>
#include <numbers>

#include "geometry/meshing/triangle_tree.hpp"

namespace pliant {
namespace {

constexpr double kCoveringSplats = 1e5;
constexpr double kCoveringScale = 0.7;  // in spacings

}  // namespace

Splats splats_on(const Surface& surface) {
  std::vector<meshing::Triangle> triangles;
  double area = 0;
  for (const auto& face : surface.triangles) {
    const auto triangle = meshing::Triangle::of(surface.vertices, face);
    const double own = triangle.area_vector().norm();
    if (!std::isnormal(own)) continue;
    triangles.push_back(triangle);
    area += own;
  }
  const double area_each = area / kCoveringSplats;
  const auto scale = static_cast<float>(kCoveringScale * std::sqrt(area_each));

  // A Fibonacci lattice: even steps in the area swept from a corner, and golden steps across. What
  // a triangle leaves over goes to the next, so tiny ones get their share too.
  Splats splats;
  double ahead = area_each / 2, across = 0;
  for (const meshing::Triangle& triangle : triangles) {
    const meshing::Triangle t = triangle.with_tip_first();
    const double own = t.area_vector().norm();
    Mat3 frame;
    frame.col(2) = t.normal();
    frame.col(0) = (t.b - t.a).normalized();
    frame.col(1) = frame.col(2).cross(frame.col(0));
    const Eigen::Quaternionf rotation = Eigen::Quaterniond(frame).normalized().cast<float>();
    while (ahead < own) {
      across = std::fmod(across + std::numbers::phi, 1.0);
      splats.items.push_back(
          {.centre = t.a + std::sqrt(ahead / own) * (t.b - t.a + across * (t.c - t.b)),
           .scale = {scale, scale, scale / 100},
           .rotation = rotation,
           .color = Eigen::Vector3f::Constant(0.5F),
           .opacity = 1});
      ahead += area_each;
    }
    ahead -= own;
  }
  return splats;
}

}  // namespace pliant
