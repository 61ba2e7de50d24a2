#pragma once

#include "io/picture/render.hpp"

namespace pliant {

// The surface from two sides, and its map beside them, in a texture that is looked up by the
// surface's `directions`. The map's +z is the surface's `up`.
Image picture_of_sphere_map(const TexturedSurface& surface, const Vec3& up);

// Takes `up`, which is an axis, to +z. What a picture shows as the front stays the front.
Mat3 turn_to_north(const Vec3& up);

}  // namespace pliant
