#pragma once

#include <span>

#include "geometry/surface.hpp"

namespace pliant {

// Adds the triangles of a loop of its vertices to the surface. The loop need not be convex; one
// that is becomes the fan about its first corner.
void triangulate_polygon(std::span<const Index> loop, Surface& surface);

}  // namespace pliant
