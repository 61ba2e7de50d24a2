#pragma once

#include "analysis/earth/earth.hpp"

namespace pliant {

// Land, regions, parallels and meridians, and Tissot's circles.
std::string earth_svg(const EarthCase& earth, const MappedEarth& mapped);

}  // namespace pliant
