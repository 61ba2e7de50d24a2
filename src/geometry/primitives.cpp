#include "geometry/primitives.hpp"

#include <numbers>

#include "geometry/overlap.hpp"

namespace pliant {
namespace {

constexpr int kStepsPerQuarter = 12;  // a chord then falls short by 0.2% of the radius
constexpr double kRoundStep = std::numbers::pi / 2 / kStepsPerQuarter;

// A square of a plane, or in 2D a piece of a line, with u × v along the normal.
struct PlanePatch {
  Vec3 middle, u, v;
};

PlanePatch patch_below(const Vec3& point, const Vec3& normal, const Bounds& scene, int dimension) {
  const Vec3 along = dimension == 3 ? normal.unitOrthogonal() : Vec3::UnitZ().cross(normal);
  const Vec3 u = scene.sizes().norm() * along;
  return {scene.center() - normal.dot(scene.center() - point) * normal, u, normal.cross(u)};
}

Mesh flat_capsule(const Vec3& from, const Vec3& to, double radius, const Vec3& axis) {
  const Vec3 left = Vec3::UnitZ().cross(axis);
  Mesh mesh{.dimension = 2, .nodes = {(from + to) / 2}};
  for (const auto& [end, sign] : {std::pair(to, 1.0), std::pair(from, -1.0)}) {
    for (int k = 0; k < 2 * kStepsPerQuarter + (from == to ? 0 : 1); ++k) {
      const Vec3 outward = std::sin(k * kRoundStep) * axis - std::cos(k * kRoundStep) * left;
      mesh.nodes.emplace_back(end + sign * radius * outward);
    }
  }
  const auto rim = static_cast<Index>(mesh.nodes.size() - 1);
  for (Index k = 1; k <= rim; ++k)
    mesh.connectivity.insert(mesh.connectivity.end(), {0, k, k % rim + 1});
  return mesh;
}

}  // namespace

Collider box_collider(const Bounds& box, int dimension) {
  Collider collider{dimension};
  for (int k = 0; k < 1 << dimension; ++k)
    collider.vertices.push_back(box.corner(static_cast<Bounds::CornerType>(k)));
  if (dimension == 2) {
    collider.segments = {{0, 1}, {1, 3}, {3, 2}, {2, 0}};
    return collider;
  }
  constexpr Index kSides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                  {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  for (const auto& [a, b, c, d] : kSides)
    collider.triangles.insert(collider.triangles.end(), {{a, b, c}, {a, c, d}});
  return collider;
}

Collider plane_collider(const Vec3& point, const Vec3& normal, const Bounds& scene, int dimension) {
  const auto [middle, u, v] = patch_below(point, normal, scene, dimension);
  Collider plane{.dimension = dimension, .is_plane = true};
  if (dimension == 2) {
    plane.vertices = {middle - u, middle + u};
    plane.segments = {{0, 1}};
  } else {
    plane.vertices = {middle - u - v / 2, middle + u - v / 2, middle + v};
    plane.triangles = {{0, 1, 2}};
  }
  return plane;
}

Mesh plane_triangles(const Vec3& point, const Vec3& normal, const Bounds& scene, int dimension) {
  if (dimension == 2)
    return ribbon_triangles(plane_collider(point, normal, scene, 2), 0.02 * scene.sizes().norm());
  const auto [middle, u, v] = patch_below(point, normal, scene, 3);
  return {.dimension = 2,
          .nodes = {middle - u - v, middle + u - v, middle + u + v, middle - u + v},
          .connectivity = {0, 1, 2, 0, 2, 3}};
}

Mesh capsule_triangles(const Vec3& from, const Vec3& to, double radius, int dimension) {
  const Vec3 axis = from == to ? Vec3::Unit(dimension - 1) : (to - from).stableNormalized();
  if (dimension == 2) return flat_capsule(from, to, radius, axis);

  constexpr Index kRing = 4 * kStepsPerQuarter;
  const Vec3 u = axis.unitOrthogonal(), v = axis.cross(u);
  Mesh mesh{.dimension = 2, .nodes = {from - radius * axis}};
  const auto add_ring = [&](const Vec3& end, double latitude) {
    for (Index k = 0; k < kRing; ++k) {
      const Vec3 across = std::cos(k * kRoundStep) * u + std::sin(k * kRoundStep) * v;
      mesh.nodes.emplace_back(end +
                              radius * (std::cos(latitude) * across + std::sin(latitude) * axis));
    }
  };
  for (int k = 1 - kStepsPerQuarter; k <= 0; ++k) add_ring(from, k * kRoundStep);
  for (int k = from == to ? 1 : 0; k < kStepsPerQuarter; ++k) add_ring(to, k * kRoundStep);
  const auto top = static_cast<Index>(mesh.nodes.size());
  mesh.nodes.emplace_back(to + radius * axis);

  std::vector<Index>& corners = mesh.connectivity;
  for (Index a = 1; a < top; ++a) {
    const Index b = a % kRing == 0 ? a + 1 - kRing : a + 1;
    if (a <= kRing) corners.insert(corners.end(), {0, b, a});
    if (a + kRing < top) {
      corners.insert(corners.end(), {a, b, b + kRing, a, b + kRing, a + kRing});
    } else {
      corners.insert(corners.end(), {a, b, top});
    }
  }
  return mesh;
}

Mesh ribbon_triangles(const Collider& outline, double width) {
  const std::vector<Vec3> inward = inward_offsets(outline);
  const auto count = static_cast<Index>(outline.vertices.size());
  Mesh mesh{.dimension = 2, .nodes = outline.vertices};
  for (Index k = 0; k < count; ++k)
    mesh.nodes.emplace_back(outline.vertices[k] + width * inward[k]);
  for (const auto& [a, b] : outline.segments)
    mesh.connectivity.insert(mesh.connectivity.end(), {a, b, b + count, a, b + count, a + count});
  orient_cells(mesh);
  return mesh;
}

}  // namespace pliant
