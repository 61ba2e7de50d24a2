#pragma once

#include <limits>
#include <optional>

#include "geometry/meshing/box_tree.hpp"
#include "geometry/meshing/surface_edges.hpp"

namespace pliant::meshing {

Vec3 nearest_on_segment(const Vec3& point, const Vec3& a, const Vec3& b);

struct Triangle {
  Vec3 a, b, c;

  static Triangle of(std::span<const Vec3> points, const Face& face) {
    return {points[face[0]], points[face[1]], points[face[2]]};
  }
  Vec3 area_vector() const { return (b - a).cross(c - a) / 2; }
  Vec3 normal() const { return area_vector().normalized(); }
  Vec3 centroid() const { return a + (b - a + (c - a)) / 3; }
  Vec3 nearest(const Vec3& point) const;
  // Renamed in turn until bc is the shortest side.
  Triangle with_tip_first() const;
};

// Answers questions about a soup of triangles in logarithmic time.
class TriangleTree {
 public:
  struct Hit {
    Vec3 point;
    double distance;
    Index triangle;
  };

  TriangleTree(std::span<const Vec3> points, std::span<const Face> faces);

  const std::vector<Triangle>& triangles() const { return triangles_; }

  std::optional<Hit> nearest_within(const Vec3& point, double reach) const;
  Hit nearest(const Vec3& point) const {
    return nearest_within(point, std::numeric_limits<double>::infinity()).value();
  }
  // The first triangle that a ray of unit direction meets from behind.
  std::optional<Hit> first_exit(const Vec3& origin, const Vec3& direction, double reach) const;

  // The solid angle that the triangles fill, in whole spheres: 1 inside a surface that faces
  // outward, 0 outside, and in between near a hole. It is most accurate near the halves.
  double winding_number(const Vec3& point) const;
  // Lumps only the triangles that are this many of their radii away.
  double winding_number(const Vec3& point, double radii_to_afar) const;
  // The same for triangles without holes or cracks, and quicker: the ways out along a ray, less the
  // ways in. Nothing if the ray grazes an edge.
  std::optional<int> net_exits(const Vec3& point) const;

 private:
  // How a node's triangles look from afar (Barill et al. 2018).
  struct Dipole {
    Vec3 centre, area_vector;
    double radius_squared;
  };
  // Visits the places where a ray pierces a triangle; `visit` may shorten `reach`.
  template <class Visit>
  void cast(const Vec3& origin, const Vec3& direction, const double& reach, Visit visit) const;

  std::vector<Triangle> triangles_;
  BoxTree tree_;
  std::vector<Dipole> dipoles_;
};

}  // namespace pliant::meshing
