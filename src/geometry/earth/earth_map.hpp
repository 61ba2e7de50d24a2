#pragma once

#include <functional>

#include "geometry/earth/course.hpp"

namespace pliant {

// A part of the globe that a map shows in one piece.
struct MapPanel {
  Eigen::AlignedBox2d window;  // of places
  std::vector<Vec3> walls;     // inward normals of great circles, for a window within a hemisphere
  std::function<Vec2(const LonLat&)> project;
};

// A flat map of the unit sphere, as a mesh and as a function.
struct EarthMap {
  using Path = std::vector<Vec2>;

  Sheet globe;               // cut open where the map is
  std::vector<Vec2> points;  // for each vertex
  std::vector<MapPanel> panels;

  // Cut at the edges of the panels. A ring's pieces may have spurs of no area along those.
  std::vector<Path> image_of_ring(const Course& ring) const;
  std::vector<Path> image_of_line(const Course& line) const;

  double area_of(const Course& ring) const;
};

}  // namespace pliant
