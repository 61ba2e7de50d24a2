#include <Eigen/LU>

#include <cmath>

#include "analysis/distortion/distortion_views.hpp"
#include "geometry/mesh.hpp"

namespace pliant {
namespace {

constexpr int kCheckerPanel = 720;
constexpr double kCheckersAcross = 2;  // a square of the whole area holds so many, of 16 by 16

// By the two axes that each triangle is most nearly along, which for a flat map are u and v.
std::vector<std::array<Vec2, 3>> checker_corners(const TriangleMap& map,
                                                 std::span<const Vec3> points) {
  const auto normal_of = [&](const std::array<Index, 3>& t) -> Vec3 {
    return (points[t[1]] - points[t[0]]).cross(points[t[2]] - points[t[0]]);
  };
  double area = 0;
  for (const auto& triangle : map.triangles) area += normal_of(triangle).norm() / 2;
  const double size = std::sqrt(area) / kCheckersAcross;
  const Vec3 origin = bounds_of(points).min();
  std::vector<std::array<Vec2, 3>> corners(map.triangles.size());
  for (size_t t = 0; t < corners.size(); ++t) {
    const Vec3 normal = normal_of(map.triangles[t]).cwiseAbs();
    const int u = normal.x() > normal.tail<2>().maxCoeff() ? 1 : 0;
    const int v = normal.z() < normal.maxCoeff() ? 2 : 1;
    for (int k = 0; k < 3; ++k) {
      const Vec3 at = (points[map.triangles[t][k]] - origin) / size;
      corners[t][k] = {at[u], at[v]};
    }
  }
  return corners;
}

}  // namespace

View view_onto(std::span<const Vec3> points, View view, bool is_back) {
  view.bounds = bounds_of(points);
  view.flat = view.bounds.sizes().z() == 0;
  if (is_back) {
    view.azimuth_degrees += 180;
    view.elevation_degrees *= -1;
  }
  return view;
}

Image checker_picture(const TriangleMap& map, const View& view) {
  using enum TriangleMap::Target;
  const Texture checker(kChecker, map.target == sphere ? Wrapping::spherical : Wrapping::flat);
  Drawing drawing{.textured = {{checker, map.vertices, map.triangles}}};
  TexturedSurface& shown = drawing.textured[0];
  if (map.target == sphere) {
    shown.directions = map.images;
  } else {
    shown.corners = checker_corners(map, map.target == plane ? map.images : map.vertices);
  }
  View front = view;
  front.width = front.height = kCheckerPanel;
  front = view_onto(map.vertices, front, false);
  Image left = render(drawing, front);
  if (map.target != surface && front.flat) return left;
  if (map.target == surface) shown.points = map.images;
  return side_by_side(left, render(drawing, view_onto(shown.points, front, map.target != surface)));
}

}  // namespace pliant
