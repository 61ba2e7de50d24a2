#pragma once

#include <optional>

#include "analysis/earth/regions.hpp"
#include "analysis/maps/map_settings.hpp"
#include "parallel/comm.hpp"

namespace pliant {

// A map with what it shows. All but `run` is on the root alone.
struct MappedEarth {
  EarthMap map;
  EarthOutline land;
  std::vector<EarthRegion> regions;
  std::optional<double> cuts_on_land;  // of an icosahedral map with coasts, as a share
  std::optional<MapRun> run;           // of a relaxed map
};

// Collective.
MappedEarth map_earth(const Comm& comm, const EarthCase& earth, Progress& progress);

}  // namespace pliant
