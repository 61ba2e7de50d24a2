#pragma once

#include <functional>
#include <string>

#include "analysis/maps/map_settings.hpp"

namespace pliant {

// Finds one map with each solver, and returns an SVG of their energies against time. The rivals
// get some times as long as projected Newton took.
std::string race_solvers(MapSettings settings, const std::string& title,
                         const std::function<MapRun(const MapSettings&)>& find_map);

}  // namespace pliant
