#pragma once

#include <array>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// What a body or an obstacle touches others with: all points within `radius` of some vertices,
// segments and triangles. A sphere is one vertex, and a capsule one segment. The triangles of a
// solid face outward; in 2D it lies to the left of its segments.
struct Collider {
  int dimension = 3;
  std::vector<Vec3> vertices;
  std::vector<std::array<Index, 3>> triangles;
  std::vector<std::array<Index, 2>> segments;  // that are no sides of triangles
  double radius = 0;
  bool is_plane = false;  // its one triangle, or segment in 2D, goes on without end
};

}  // namespace pliant
