#pragma once

#include "geometry/maps/collapses.hpp"
#include "geometry/maps/fan.hpp"

namespace pliant {

// A map to the unit sphere that starts as a tetrahedron and regains the sheet's vertices, each
// where it flips nothing (Praun and Hoppe 2003; Hu, Fu and Liu 2018).
class GrowingMap {
 public:
  // The sheet is as Collapses needs it, and has the sphere's area. Rest shapes are `thickened` by
  // `thickness`.
  GrowingMap(const Sheet& sheet, double thickness);

  // Until there are so many vertices, or all. False if round-off leaves no room for one.
  [[nodiscard]] bool grow_to(size_t vertices);
  bool is_whole() const { return collapses_.is_whole(); }

  // The present sheet, and its map.
  Sheet coarse_sheet() const { return collapses_.coarse_sheet(); }
  std::vector<Vec3> coarse_points() const;
  void set_coarse_points(std::span<const Vec3> points);

  // For each vertex of the whole sheet.
  const std::vector<Vec3>& points() const { return points_; }

 private:
  Collapses collapses_;
  Fan::Rest rest_;
  std::vector<Vec3> points_;
};

// After a map was found with its slivers thickened by `thickness`: moves their corners, one at a
// time, toward their true shapes.
void thin_slivers(const Sheet& sheet, double thickness, std::span<Vec3> points);

}  // namespace pliant
