#pragma once

#include "geometry/maps/sheet.hpp"

namespace pliant::atlas {

// Side 3t + k of a sheet runs from corner k of triangle t to its next corner.
inline Index next_side(Index side) { return side % 3 == 2 ? side - 2 : side + 1; }
inline Index tail_of(const Sheet& sheet, Index side) { return sheet.triangles[side / 3][side % 3]; }
inline Index head_of(const Sheet& sheet, Index side) { return tail_of(sheet, next_side(side)); }

// Sides of a chart, along which it is to be cut.
using Cut = std::vector<Index>;

// A connected part of a surface, opened along its seams.
struct Chart {
  Sheet sheet;
  std::vector<Index> triangles;  // their numbers in the whole
  std::vector<Index> twins;      // for each side, the one that lies against it, or −1
  std::vector<double> prices;    // of a seam along each side: 0 if open, infinite in a polygon
  std::vector<std::vector<Index>> loops;  // the rim, and then the holes
  double area = 0;
  bool has_seam = false;    // else it is a whole piece of the surface
  std::vector<Vec2> map;    // at the surface's own scale; empty until it lies flat
  bool is_relaxed = false;  // whether that map is the best one, and no mere start

  Index side_in_whole(Index side) const { return 3 * triangles[side / 3] + side % 3; }
};

// A surface with seams that can be cut and sewn again.
class Pattern {
 public:
  // Triangles with the same `face_of` are one polygon, and are never parted.
  Pattern(const Sheet& whole, std::span<const Index> face_of);

  const Sheet& whole() const { return whole_; }
  Index twin(Index side) const { return twins_[side]; }  // also across a seam
  double seam_length() const;

  // These take sides of the whole.
  void cut(Index side);
  void sew(Index side);

  // The charts that these triangles form. No other triangle may hang on them.
  std::vector<Chart> charts_of(std::span<const Index> triangles);
  std::vector<Chart> pieces_after(const Chart& chart, const Cut& sides);

 private:
  void free_rings(std::span<const Index> face_of);
  Chart chart_around(Index seed);

  const Sheet& whole_;
  std::vector<Index> twins_;
  std::vector<double> prices_;
  std::vector<bool> is_cut_;
  std::vector<Index> places_;  // of the triangles in their charts, or −1 while those are formed
};

}  // namespace pliant::atlas
