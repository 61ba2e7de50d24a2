#pragma once

#include "geometry/maps/sheet.hpp"

namespace pliant {

// Whether two boundary edges of a flat map meet, other than at a vertex that they share. A
// connected map with no flip overlaps itself exactly if they do.
bool boundary_crosses_itself(std::span<const std::vector<Index>> loops, std::span<const Vec2> map);

// The pairs that do or nearly do, within `slack`: each edge by the vertex at which it starts. It
// stops soon after `enough`.
std::vector<std::array<Index, 2>> boundary_crossings(std::span<const std::vector<Index>> loops,
                                                     std::span<const Vec2> map, size_t enough,
                                                     double slack);

}  // namespace pliant
