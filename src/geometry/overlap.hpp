#pragma once

#include <optional>
#include <vector>

#include "geometry/collider.hpp"

namespace pliant {

// A point where they cross or touch, or where one lies inside the other. Only a surface that is
// closed and faces outward has an inside. `body` has no radius, and neither is a plane.
std::optional<Vec3> find_overlap(const Collider& body, const Collider& other);

// For each vertex, a shift that takes every facet at it inward by about 1. It is at most 3 long.
std::vector<Vec3> inward_offsets(const Collider& collider);

}  // namespace pliant
