#include "scene/contact/obstacle_shape.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "geometry/boundary.hpp"
#include "geometry/fill.hpp"
#include "geometry/meshing/surface_repair.hpp"
#include "geometry/primitives.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/surface/surface_file.hpp"
#include "scene/source/placing.hpp"
#include "scene/source/source.hpp"
#include "scene/straight_facets.hpp"

namespace pliant {
namespace {

InputError in_other_dimension(const ObstacleSpec& spec, int dimension, const std::string& cure) {
  return {spec.place,
          fmt::format("obstacle '{}' is in {}D, and the bodies are in {}D", spec.name,
                      dimension == 2 ? 3 : 2, dimension),
          cure};
}

// Places points that have a ball around each, and gives the bounds of the balls.
Bounds place_balls(const ObstacleSpec& spec, int dimension, std::vector<Vec3>& centres,
                   double& radius) {
  const auto bounds_after = [&](const Mat3& linear) {
    const Vec3 reach = radius * linear.col(0).norm() * Vec3(1, 1, dimension == 3 ? 1 : 0);
    Bounds bounds;
    for (const Vec3& centre : centres) bounds.extend(linear * centre);
    return Bounds(bounds.min() - reach, bounds.max() + reach);
  };
  const Eigen::Affine3d map = placing(spec.placement, bounds_after);
  if (dimension == 2 && (map.linear().col(2).normalized().z() < 1 - 1e-12 ||
                         spec.placement.center.value_or(spec.placement.translation).z() != 0)) {
    throw InputError(
        spec.place,
        fmt::format("the placement takes '{}' out of the plane of the 2D bodies", spec.name),
        "rotate it about z only, and move it in x and y");
  }
  for (Vec3& centre : centres) {
    centre = map * centre;
    if (dimension == 2) centre.z() = 0;
  }
  radius *= map.linear().col(0).norm();
  const Bounds bounds = bounds_after(Mat3::Identity());
  check_size(fmt::format("obstacle '{}'", spec.name), spec.place, bounds);
  return bounds;
}

Mesh as_triangle_mesh(const std::vector<Vec3>& nodes,
                      std::span<const std::array<Index, 3>> triangles) {
  Mesh mesh{.dimension = 2, .nodes = nodes};
  for (const auto& triangle : triangles)
    std::ranges::copy(triangle, std::back_inserter(mesh.connectivity));
  return mesh;
}

ObstacleShape plane_shape(const ObstacleSpec& spec, const Bounds& scene, int dimension) {
  if (dimension == 2 && spec.normal.z() != 0) {
    throw InputError(spec.place,
                     fmt::format("the normal of '{}' leaves the plane of a 2D body", spec.name),
                     "give it two components");
  }
  return {plane_collider(spec.point, spec.normal, scene, dimension),
          plane_triangles(spec.point, spec.normal, scene, dimension), Bounds(spec.point)};
}

ObstacleShape round_shape(const ObstacleSpec& spec) {
  ObstacleShape shape{{spec.dimension, {spec.from, spec.to}, {}, {{0, 1}}, spec.radius}};
  Collider& core = shape.collider;
  shape.bounds = place_balls(spec, core.dimension, core.vertices, core.radius);
  shape.shown = capsule_triangles(core.vertices[0], core.vertices[1], core.radius, core.dimension);
  if (core.vertices[0] == core.vertices[1]) {
    core.vertices.pop_back();
    core.segments.clear();
  }
  return shape;
}

ObstacleShape box_shape(const ObstacleSpec& spec) {
  ObstacleShape shape{box_collider({spec.from, spec.to}, spec.dimension)};
  Collider& box = shape.collider;
  shape.bounds = place_balls(spec, box.dimension, box.vertices, box.radius);
  shape.shown = as_triangle_mesh(box.vertices, box.triangles);
  if (box.dimension == 2) shape.shown.connectivity = {0, 1, 3, 0, 3, 2};
  return shape;
}

// Triangles, or in 2D perhaps segments in their place.
Surface read_obstacle_file(const ObstacleSpec& spec, int dimension) {
  const SourceKind kind = kind_of_file(spec.file);
  if (kind == SourceKind::splats) {
    throw InputError(spec.place,
                     fmt::format("the file of obstacle '{}' holds splats or points", spec.name),
                     "give a surface or a mesh; `pliant mesh` makes one from it");
  }
  const char* const cure = dimension == 2 ? "give an outline or triangles in a plane z = const"
                                          : "give a surface of triangles, or a mesh of tetrahedra";
  Surface surface;
  if (kind == SourceKind::mesh) {
    const Mesh mesh = read_mesh(spec.file);
    if (mesh.dimension != dimension) throw in_other_dimension(spec, dimension, cure);
    surface = {mesh.nodes, straight_triangles(outer_triangles(mesh))};
  } else {
    surface = read_surface(spec.file);
  }
  if (!surface.triangles.empty()) surface.segments.clear();
  std::erase_if(surface.triangles, [&](const std::array<Index, 3>& t) {
    const Vec3 u = surface.vertices[t[1]] - surface.vertices[t[0]];
    const Vec3 v = surface.vertices[t[2]] - surface.vertices[t[0]];
    return u.cross(v).norm() <= 1e-12 * std::max(u.squaredNorm(), v.squaredNorm());
  });
  surface = meshing::welded(surface);
  if (surface.triangles.empty() && surface.segments.empty())
    throw InputError(spec.file, "all its faces or segments are collapsed", "export it again");

  const Vec3 sizes = bounds_of(surface.vertices).sizes();
  if (dimension == 2 ? sizes.z() > 1e-9 * sizes.maxCoeff() : surface.triangles.empty())
    throw in_other_dimension(spec, dimension, cure);
  if (dimension == 3) return surface;
  for (Vec3& vertex : surface.vertices) vertex.z() = 0;
  return meshing::welded(surface);
}

Collider rim_of(const Mesh& triangles) {
  const Facets sides = boundary_facets(triangles);
  Surface rim{triangles.nodes};
  for (Index s = 0; s < sides.size(); ++s) rim.segments.push_back({sides[s][0], sides[s][1]});
  rim = meshing::welded(rim);
  return {2, std::move(rim.vertices), {}, std::move(rim.segments)};
}

// Loops are filled, unless the bodies may be in them. Other lines get a band on their far side.
Mesh outline_triangles(const ObstacleSpec& spec, const Collider& outline, const Bounds& scene) {
  double angle = 0;
  for (const auto& [from, to] : outline.segments) {
    const Vec3 a = outline.vertices[from] - scene.center();
    const Vec3 b = outline.vertices[to] - scene.center();
    angle += std::atan2(a.cross(b).z(), a.dot(b));
  }
  const Bounds bounds = bounds_of(outline.vertices);
  const bool surrounds_bodies = std::abs(angle) > 1 && bounds.sizes().x() >= scene.sizes().x() &&
                                bounds.sizes().y() >= scene.sizes().y();
  const auto ribbons = [&] {
    return ribbon_triangles(outline, (angle > 0 ? -0.005 : 0.005) * bounds.sizes().norm());
  };
  if (surrounds_bodies) return ribbons();
  try {
    return fill({outline.vertices, {}, outline.segments},
                static_cast<Index>(outline.segments.size()), spec.file);
  } catch (const InputError&) {  // it is open
    return ribbons();
  }
}

ObstacleShape file_shape(const ObstacleSpec& spec, const Bounds& scene, int dimension) {
  Surface file = read_obstacle_file(spec, dimension);
  ObstacleShape shape{
      {dimension, std::move(file.vertices), std::move(file.triangles), std::move(file.segments)}};
  Collider& collider = shape.collider;
  shape.bounds = place_balls(spec, dimension, collider.vertices, collider.radius);
  if (collider.triangles.empty()) {
    shape.shown = outline_triangles(spec, collider, scene);
    return shape;
  }
  shape.shown = as_triangle_mesh(collider.vertices, collider.triangles);
  if (dimension == 2) {
    orient_cells(shape.shown);
    collider = rim_of(shape.shown);
  }
  return shape;
}

}  // namespace

ObstacleShape shape_of(const ObstacleSpec& spec, const Bounds& scene, int dimension) {
  using Kind = ObstacleSpec::Shape;
  if (spec.shape == Kind::plane) return plane_shape(spec, scene, dimension);
  if (spec.shape == Kind::file) return file_shape(spec, scene, dimension);
  if (spec.dimension != dimension)
    throw in_other_dimension(spec, dimension, fmt::format("give each point {} numbers", dimension));
  return spec.shape == Kind::box ? box_shape(spec) : round_shape(spec);
}

}  // namespace pliant
