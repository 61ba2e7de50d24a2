#pragma once

#include "geometry/earth/course.hpp"

namespace pliant {

// Where there is land, in cells of a quarter of a degree. A cell that a line passes through counts,
// so that small islands do, and coasts that come without polygons.
class LandMask {
 public:
  explicit LandMask(const EarthOutline& land);

  // The share of the arc between two directions that is on land, from so many samples.
  double share_of_arc(const Vec3& from, const Vec3& to, int samples) const;

 private:
  std::vector<bool> is_land_;
};

}  // namespace pliant
