#pragma once

#include "geometry/splats.hpp"
#include "geometry/surface.hpp"

namespace pliant {

// Opaque flat splats that cover the triangles evenly, so that an open or hollow surface can be made
// a solid as a scan is.
Splats splats_on(const Surface& surface);

}  // namespace pliant
