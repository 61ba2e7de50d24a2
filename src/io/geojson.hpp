#pragma once

#include <filesystem>
#include <string>

#include "geometry/earth/course.hpp"

namespace pliant {

struct Feature {
  std::vector<std::pair<std::string, std::string>> properties;  // with numbers and flags as text
  EarthOutline outline;
};

struct GeoJson {
  std::vector<Feature> features;  // of which at least one has a line or a polygon
  std::vector<std::string> warnings;
};

// A FeatureCollection, a Feature or a bare geometry, in longitude and latitude. Points are passed
// over.
GeoJson read_geojson(const std::filesystem::path& path);

}  // namespace pliant
