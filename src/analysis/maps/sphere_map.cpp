#include "analysis/maps/sphere_map.hpp"

#include <Eigen/LU>

#include "analysis/maps/descent.hpp"
#include "base/error.hpp"
#include "geometry/maps/growing_map.hpp"
#include "geometry/maps/knob.hpp"
#include "material/distortion_law.hpp"
#include "material/svd.hpp"
#include "space/maps/sphere_space.hpp"

namespace pliant {
namespace {

// Around the origin, too.
Sheet with_sphere_area(Sheet sheet) {
  Bounds bounds;
  for (const Vec3& vertex : sheet.vertices) bounds.extend(vertex);
  const double scale = std::sqrt(kSphereArea / sheet.area());
  for (Vec3& vertex : sheet.vertices) vertex = scale * (vertex - bounds.center());
  return sheet;
}

// The coarse maps are small, and the same on any number of ranks, as one rank finds them.
std::vector<Vec3> sphere_start(const Sheet& sheet) {
  const MapSettings rough{.law = distortion_law("symmetric_dirichlet"),
                          .max_iterations = static_cast<int>(knob("CITER", 30))};
  GrowingMap map(sheet);
  // Counted down from the whole, so that the last is half of it.
  for (int halvings = std::ilogb(sheet.vertices.size() / 8 + 1);; --halvings) {
    if (!map.grow_to(sheet.vertices.size() >> halvings))
      throw ConvergenceError("no map without a flip was found to start from",
                             "a limb is too thin for the digits of a double; thicken or remove it");
    if (map.is_whole()) return map.points();
    const Sheet coarse = map.coarse_sheet();
    if (!(coarse.area() > 1e-6 * kSphereArea)) continue;
    if (knob("TRACE", 0) != 0)
      fprintf(stderr, "level %zu area %g\n", coarse.vertices.size(), coarse.area() / kSphereArea);
    SphereSpace space(Comm(MPI_COMM_SELF), with_sphere_area(coarse), map.coarse_points(), {},
                      knob("THICK", 1e-2));
    Vector x = Vector::Zero(space.block().size());
    Descent(rough).lower(space, x,
                         {.law = rough.law, .tolerance = knob("CTOL", 1e-3), .blends = true});
    map.set_coarse_points(space.origins());
  }
}

// The iterations for which the strict tolerance holds.
int patience_for(std::int64_t triangles) {
  return static_cast<int>(std::clamp<std::int64_t>(1'000'000 / triangles, 30, 300));
}

Svd<double, 3> svd_of_matrix(const Mat3& matrix) {
  const Mat3 change = matrix - Mat3::Identity();
  Square<double, 3> entries;
  for (int k = 0; k < 9; ++k) entries[k / 3][k % 3] = change(k / 3, k % 3);
  return signed_svd<double, 3>(entries);
}

// By the rotation that brings the points nearest to the sheet's own vertices (Kabsch).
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

// The energy is of the cones, and the extreme stretches are of the triangles.
MapScore sphere_score(const Law& law, const Zoom& zoom, const Sheet& sheet,
                      std::span<const Vec3> points) {
  std::vector<Vec3> stretches;
  std::vector<double> areas;
  MapScore of_triangles;
  for (Index t = 0; const auto& [a, b, c] : sheet.triangles) {
    const Sides given = sides_of(sheet.corners(t++)), rest = with_shape(given);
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

}  // namespace

SphereMap map_to_sphere(const Comm& comm, const Sheet& sheet, const SphereSettings& settings) {
  const Law& law = settings.law;
  Sheet scaled;
  std::vector<Vec3> start;
  Zoom zoom;
  comm.on_root([&] {
    scaled = with_sphere_area(sheet);
    start = sphere_start(scaled);
    if (law.kind.name == "conformal") zoom = Zoom::for_triangles(sheet.triangles.size());
  });
  if (knob("TRACE", 0) != 0) fprintf(stderr, "whole\n");
  // A sliver has so little weight that only the steepest of walls keeps it clear of round-off.
  const bool is_steep = law.kind.name == "symmetric_dirichlet" && !law.detail;
  SphereSpace space(comm, scaled, start, zoom, is_steep ? knob("STHICK", 0) : knob("FTHICK", 1e-2));
  Vector x = Vector::Zero(space.block().size());
  Descent descent(settings);
  const int patience = patience_for(comm.count(std::ssize(scaled.triangles)));
  const auto is_out_of_patience = [&] {
    return settings.lenient_tolerance > settings.tolerance && descent.run().iterations >= patience;
  };
  double tolerance = settings.tolerance;
  if (settings.solver != MapSolver::projected_newton) {
    descent.lower(space, x, {law, tolerance});
  } else if (descent.lower(space, x,
                           {.law = law,
                            .tolerance = tolerance,
                            .is_done = is_out_of_patience,
                            .blends = true}) &&
             is_out_of_patience()) {
    tolerance = settings.lenient_tolerance;
    descent.lower(space, x, {.law = law, .tolerance = tolerance, .blends = true});
  }
  SphereMap map{.points = space.origins(), .run = descent.run(), .tolerance = tolerance};
  if (comm.is_root()) {
    turn_like(scaled, map.points);
    map.score = sphere_score(law, zoom, scaled, map.points);
  }
  return map;
}

}  // namespace pliant
