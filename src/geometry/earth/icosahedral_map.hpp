#pragma once

#include "geometry/earth/earth_map.hpp"
#include "geometry/earth/icosahedron_cuts.hpp"

namespace pliant {

// Projects from the centre onto the faces, and unfolds them at the globe's own area. The sides of
// the mesh span about `spacing` degrees.
EarthMap icosahedral_map(const CutIcosahedron& icosahedron, double spacing);

}  // namespace pliant
