#include "analysis/maps/sphere_score.hpp"

#include <Eigen/LU>

#include "material/svd.hpp"

namespace pliant {
namespace {

Svd<double, 3> svd_of_matrix(const Mat3& matrix) {
  const Mat3 change = matrix - Mat3::Identity();
  Square<double, 3> entries;
  for (int k = 0; k < 9; ++k) entries[k / 3][k % 3] = change(k / 3, k % 3);
  return signed_svd<double, 3>(entries);
}

}  // namespace

MapScore sphere_score(const Law& law, const Zoom& zoom, const Sheet& sheet,
                      std::span<const Vec3> points) {
  std::vector<Vec3> stretches;
  std::vector<double> areas;
  MapScore of_triangles;
  for (Index t = 0; const auto& [a, b, c] : sheet.triangles) {
    const Sides given = sides_of(sheet.corners(t++)),
                rest = is_degenerate(given) ? thickened(given, 0) : given;
    Mat3 f = cone_of(points[a], points[b], points[c]);
    f.leftCols<2>() *= rest.inverse();
    f.leftCols<2>() *= zoom.at(f.leftCols<2>().squaredNorm() / 2).value;
    stretches.emplace_back(svd_of_matrix(f).stretches.sigma.data());
    areas.push_back(is_degenerate(given) ? 0 : given.determinant() / 2);
    const Vec2 both = signed_stretches(rest, sides_of({points[a], points[b], points[c]}));
    if (areas.back() > 0)
      of_triangles += {.largest_stretch = both[0],
                       .smallest_stretch = std::copysign(both[1], stretches.back()[2])};
  }
  MapScore score = score_of(law, 3, stretches, areas);
  score.largest_stretch = of_triangles.largest_stretch;
  score.smallest_stretch = of_triangles.smallest_stretch;
  return score;
}

// Kabsch's method.
void turn_like(const Sheet& sheet, std::vector<Vec3>& points) {
  Mat3 moment = Mat3::Zero();
  Vec3 mean_vertex = Vec3::Zero(), mean_point = Vec3::Zero();
  for (Index t = 0; const auto& triangle : sheet.triangles) {
    const double share = sides_of(sheet.corners(t++)).determinant() / (6 * kSphereArea);
    for (const Index v : triangle) {
      moment += share * sheet.vertices[v] * points[v].transpose();
      mean_vertex += share * sheet.vertices[v];
      mean_point += share * points[v];
    }
  }
  const Svd<double, 3> svd = svd_of_matrix(moment - mean_vertex * mean_point.transpose());
  Mat3 turn;
  for (int k = 0; k < 9; ++k) turn(k / 3, k % 3) = dot(svd.u[k / 3], svd.v[k % 3]);
  for (Vec3& point : points) point = (turn * point).normalized();
}

}  // namespace pliant
