#pragma once

#include "geometry/maps/stretches.hpp"

namespace pliant {

// Any map of triangles, as found in files: it need not be a manifold. Vertices are split at seams.
struct TriangleMap {
  enum class Target { plane, sphere, surface };  // z = 0; about the origin; anything else

  Target target = Target::plane;
  std::vector<Vec3> vertices, images;
  std::vector<std::array<Index, 3>> triangles;
  std::vector<Index> face_of, chart_of;  // for each triangle
  Index charts = 0, mirrored_charts = 0;

  Sides rest(Index triangle) const;
  // With a negative determinant for a flip, which a map onto a surface cannot have.
  Sides image(Index triangle) const;
};

// Finds the charts, in which triangles share edges both on the surface and in the map. Then turns
// the triangles so that they agree within a chart, and most of it is not flipped. So neither a
// mirrored chart nor a face that points inward is a flip, but a fold is.
void orient_charts(TriangleMap& map);

// How often a map covers the sphere: its triangles' signed solid angles, over 4π.
double sphere_coverage(const TriangleMap& map);

}  // namespace pliant
