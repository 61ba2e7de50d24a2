#pragma once

#include "geometry/maps/collapses.hpp"

namespace pliant {

// A map to the unit sphere that starts as a tetrahedron and regains the sheet's vertices, each
// where it flips nothing (Praun and Hoppe 2003; Hu, Fu and Liu 2018).
class GrowingMap {
 public:
  // The sheet is as Collapses needs it. Rest shapes are `thickened` by `thickness`, above 0.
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
  // A triangle around the vertex that moves. Its energy is a function of that vertex, p.
  struct Wedge {
    Vec3 a, b;
    Vec3 normal;               // a × b
    double pull_a, pull_b;     // the Dirichlet energy's weights on |p − a|² and |p − b|²
    double rest_of_dirichlet;  // and its part from |a − b|²
    double twice_area;         // at rest

    double dirichlet(const Vec3& p) const;
    double volume(const Vec3& p) const { return normal.dot(p - a); }
  };

  void gather_wedges(Index v);
  double energy_at(const Vec3& p) const;
  bool place(Index v);
  void relax(Index v, int steps);

  const Sheet& sheet_;
  double thickness_;
  Collapses collapses_;
  std::vector<Vec3> points_;
  double scale_ = 1;  // that gives the present sheet the sphere's area
  std::vector<Wedge> wedges_;
};

}  // namespace pliant
