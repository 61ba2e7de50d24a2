#include "scene/contact/apart.hpp"

#include "base/error.hpp"
#include "geometry/overlap.hpp"

namespace pliant {
namespace {

void require_above(const Body& body, const Obstacle& plane, double contact_distance) {
  struct Deepest {
    double depth = 0;
    Vec3 point = Vec3::Zero();
  } mine;
  const auto start = plane.plane_at_start();
  for (const SurfacePoint& p : points_against_plane(body, plane, contact_distance)) {
    const double depth = body.radius - start.signedDistance(p.rest);
    if (depth > mine.depth) mine = {depth, p.rest};
  }
  const auto [depth, point] =
      std::ranges::max(body.comm.concatenate(std::vector{mine}), {}, &Deepest::depth);
  if (depth <= contact_distance) return;
  throw InputError(
      plane.spec().place,
      fmt::format("body '{}' starts {:.4g} deep in '{}': they overlap at {}", body.spec.name, depth,
                  plane.spec().name, describe(point)),
      fmt::format("the body spans {}; move them apart, and let the normal point at the body",
                  describe(body.bounds)));
}

// A solid is drawn in to let it touch. A shell or a rod cannot be, and needs a little room.
std::string leeway(const Body& body) {
  return body.radius > 0
             ? fmt::format("'{}' reaches {:g} beyond its middle, and needs a gap beyond that",
                           body.spec.name, body.radius)
             : "they may touch";
}

std::optional<InputError> overlap_with(const Body& body, const Collider& core,
                                       const Obstacle& obstacle) {
  Collider posed = obstacle.collider();
  const Eigen::Isometry3d pose = obstacle.pose(0);
  for (Vec3& vertex : posed.vertices) vertex = pose * vertex;
  const auto point = find_overlap(core, posed);
  if (!point) return std::nullopt;
  return InputError(
      obstacle.spec().place,
      fmt::format("body '{}' and obstacle '{}' overlap at {}", body.spec.name, obstacle.spec().name,
                  describe(*point)),
      fmt::format("the body spans {}; move them apart: {}", describe(body.bounds), leeway(body)));
}

// With each body's collider drawn in by `depth` times its offsets.
std::optional<InputError> first_overlap(const Scene& scene, const VertexShifts& inward,
                                        double depth) {
  const auto bodies = scene.bodies();
  std::vector<Collider> cores;
  for (size_t b = 0; b < bodies.size(); ++b) {
    const Body& body = *bodies[b];
    Collider& core = cores.emplace_back(scene.colliders()[b].collider);
    if (core.radius > 0) core.radius += 1e-3 * depth;
    for (size_t k = 0; k < core.vertices.size(); ++k) core.vertices[k] += depth * inward[b][k];
    for (const Obstacle& obstacle : scene.obstacles()) {
      if (obstacle.collider().is_plane) continue;
      if (auto overlap = overlap_with(body, core, obstacle)) return overlap;
    }
    for (size_t other = 0; other < b && scene.spec().contact.bodies; ++other) {
      const auto point = find_overlap(core, cores[other]);
      if (!point) continue;
      return InputError(body.spec.place,
                        fmt::format("bodies '{}' and '{}' overlap at {}", bodies[other]->spec.name,
                                    body.spec.name, describe(*point)),
                        fmt::format("move them apart: {}. To let bodies pass through each other, "
                                    "set contact.bodies = false",
                                    leeway(body.radius > 0 ? body : *bodies[other])));
    }
  }
  return std::nullopt;
}

// Drawn in too far, the surface of a thin part comes out on its other side.
double depth_that_parts(const Scene& scene, const VertexShifts& inward) {
  for (int halvings = 0;; halvings += 3) {
    const double depth = std::ldexp(scene.contact_distance(), -halvings);
    const std::optional<InputError> overlap = first_overlap(scene, inward, depth);
    if (!overlap) return depth;
    if (halvings >= 12) throw InputError(*overlap);
  }
}

}  // namespace

VertexShifts require_apart(const Scene& scene) {
  for (const Obstacle& obstacle : scene.obstacles()) {
    for (size_t b = 0; b < scene.bodies().size() && obstacle.collider().is_plane; ++b)
      require_above(*scene.bodies()[b], obstacle, scene.contact_distance());
  }
  if (!scene.spec().needs_collider) return {};
  VertexShifts inward;
  for (const BodyCollider& body : scene.colliders())
    inward.push_back(inward_offsets(body.collider));
  const double depth = depth_that_parts(scene, inward);
  for (std::vector<Vec3>& offsets : inward) {
    for (Vec3& offset : offsets) offset *= depth;
  }
  return inward;
}

}  // namespace pliant
