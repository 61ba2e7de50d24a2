#pragma once

#include "analysis/earth/earth.hpp"
#include "analysis/summary.hpp"

namespace pliant {

// The map's distortion, and the regions' areas on the globe and on the map. For the root.
Json earth_figures(const EarthCase& earth, const MappedEarth& mapped);

// The globe's mesh, with the map as its texture points.
void write_globe(const std::filesystem::path& path, const EarthMap& map);

}  // namespace pliant
