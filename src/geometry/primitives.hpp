#pragma once

#include "geometry/collider.hpp"
#include "geometry/mesh.hpp"

// Simple shapes: to collide with, and as triangles to look at. In 2D these fill the shape.
namespace pliant {

Collider box_collider(const Bounds& box, int dimension);

// About as large as the scene, and below its middle. The normal has length 1.
Collider plane_collider(const Vec3& point, const Vec3& normal, const Bounds& scene, int dimension);

// A square of the plane below the scene, or in 2D a strip behind the line.
Mesh plane_triangles(const Vec3& point, const Vec3& normal, const Bounds& scene, int dimension);

// Inscribed, and facing outward. With equal ends it is a sphere.
Mesh capsule_triangles(const Vec3& from, const Vec3& to, double radius, int dimension);

// A band along the left of each segment, or along the right if `width` is negative.
Mesh ribbon_triangles(const Collider& outline, double width);

}  // namespace pliant
