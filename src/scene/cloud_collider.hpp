#pragma once

#include "scene/cloud_shape.hpp"

namespace pliant {

// Collective. The triangles that a mesh-free body collides with, the same on every rank and for any
// rank count. `points` is this rank's run of the input, and `first` the number of its first.
Surface cloud_collider(const Comm& comm, const Source& source, const CloudShape& shape,
                       std::span<const Vec3> points, std::span<const CellFinder::Found> places,
                       std::int64_t first);

}  // namespace pliant
