#pragma once

#include <span>

#include "geometry/surface.hpp"

namespace pliant {

// About `triangles` well-shaped triangles, drawn tightly around all the points and around the solid
// that `skin` bounds. They make a closed manifold that faces outward and does not cross itself.
Surface wrap(const Surface& skin, std::span<const Vec3> points, Index triangles);

}  // namespace pliant
