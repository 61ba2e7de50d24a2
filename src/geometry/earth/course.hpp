#pragma once

#include <numbers>

#include "geometry/maps/sheet.hpp"

namespace pliant {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// Longitude and latitude, in degrees.
using LonLat = Vec2;

// Places joined by edges that are straight in longitude and latitude. It may run on past ±180°.
// As a ring it closes by itself, and has its inside on the left.
using Course = std::vector<LonLat>;

// On the unit sphere, with the north pole on +z and longitude 0 on +x.
Vec3 direction_of(const LonLat& place);
LonLat place_toward(const Vec3& direction);

// The area in a ring on the unit sphere; negative for a hole.
double globe_area(const Course& ring);

// With further places, so that no edge spans more than a quarter of a degree.
Course in_short_steps(const Course& course, bool is_ring);

// A step of longitude from this size on is a jump across 180°, and goes the short way round.
inline constexpr double kLeastJump = 270;

// Something on the Earth: the rings that hold its area, and the lines that are drawn of it.
struct EarthOutline {
  std::vector<Course> rings, lines;

  // These take places as files have them: with jumps at 180°, and rings in either winding, closed
  // or not, perhaps around a pole. A polygon's first ring is the outer one.
  void add_line(Course line);
  void add_polygon(std::vector<Course> polygon);
};

}  // namespace pliant
