#pragma once

#include "case/case.hpp"
#include "geometry/collider.hpp"
#include "geometry/mesh.hpp"

namespace pliant {

// An obstacle where it is placed, before it moves.
struct ObstacleShape {
  Collider collider;
  Mesh shown{.dimension = 2};
  Bounds bounds;  // of a plane, its point
};

// Reads its file, if it has one. `scene` and `dimension` are those of the bodies.
ObstacleShape shape_of(const ObstacleSpec& spec, const Bounds& scene, int dimension);

}  // namespace pliant
