#pragma once

#include "geometry/earth/earth_map.hpp"

// Maps of the globe cut along one meridian, meshed by its parallels and meridians.
namespace pliant {

struct Graticule {
  double spacing = 2;  // in degrees; rounded to fit
  double centre = 0;   // the longitude that is opposite the cut
  double reach = 90;   // the highest latitude
};

EarthMap mercator_map(const Graticule& graticule);  // whose reach is short of the poles
EarthMap gall_peters_map(const Graticule& graticule);

// Keeps areas, and has each pole in one point, so it is a start from which to relax.
EarthMap sinusoidal_map(const Graticule& graticule);

// The sinusoidal map with its vertices at `points`, turned so that north is up again.
EarthMap relaxed_map(const Graticule& graticule, std::vector<Vec2> points);

}  // namespace pliant
