#pragma once

#include "case/earth_case.hpp"
#include "geometry/earth/earth_map.hpp"
#include "io/geojson.hpp"

namespace pliant {

// Features of a GeoJSON file, whose areas are compared with those of others.
struct EarthRegion {
  std::string name;
  std::vector<Course> rings;
  Index features = 0;

  // In squared radii.
  double area_on_globe() const;
  double area_on(const EarthMap& map) const;
};

// Properties and their values match in any case. Each region has an area, and a name of its own.
std::vector<EarthRegion> pick_regions(const EarthCase& earth, std::span<const Feature> features);

}  // namespace pliant
