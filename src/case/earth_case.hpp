#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "material/law.hpp"

namespace pliant {

// What `pliant earth` draws. Angles are in degrees.
struct EarthCase {
  enum class Map { mercator, gall_peters, icosahedral, relaxed };
  struct Region {
    std::string name;   // may be empty
    std::string where;  // PROPERTY=VALUE, with further values after |
    std::string place;
  };

  Map map;
  std::string map_name, energy;
  Law law;
  double grid, center, max_latitude;
  double tissot;                 // the spacing of the circles, or 0
  std::filesystem::path coasts;  // may be empty
  std::vector<Region> regions;
};

// Each setting is KEY=VALUE.
EarthCase read_earth_case(const std::string& text, const std::filesystem::path& path,
                          std::span<const std::string> settings);

}  // namespace pliant
