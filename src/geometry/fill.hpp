#pragma once

#include <string>

#include "geometry/mesh.hpp"
#include "geometry/surface.hpp"

namespace pliant {

// Fills a surface with about `target_cells` tetrahedra, or an outline with triangles; with more
// where the shape needs them. An outline is closed loops of segments, or the rim of triangles, in a
// plane z = const. Throws an InputError at `place` if nothing is enclosed. See docs/meshing.md.
Mesh fill(const Surface& surface, Index target_cells, const std::string& place);

// Throws an InputError at `place` unless the count is positive.
void check_target_cells(Index target_cells, const std::string& place);

}  // namespace pliant
