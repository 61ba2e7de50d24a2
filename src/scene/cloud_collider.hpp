#pragma once

#include "scene/cloud_outline.hpp"
#include "scene/cloud_shape.hpp"

namespace pliant {

// Collective. The triangles that a mesh-free body collides with, the same on every rank and for any
// rank count.
Surface cloud_collider(const Comm& comm, const Source& source, const CloudShape& shape,
                       const CloudInput& input);

}  // namespace pliant
