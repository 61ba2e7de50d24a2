#pragma once

#include "geometry/maps/sheet.hpp"

namespace pliant::atlas {

inline double cross(const Vec2& a, const Vec2& b) { return a.x() * b.y() - a.y() * b.x(); }

// Closed loops in the plane, which bound a flat chart.
using Outline = std::vector<std::vector<Vec2>>;

Outline outline_of(std::span<const std::vector<Index>> loops, std::span<const Vec2> map);

// The rectangle of least area around some points.
struct SmallestBox {
  Vec2 along;  // the direction of its longer side
  double length, width;
};
SmallestBox smallest_box(std::vector<Vec2> points);

// Whether two of the loops' edges cross, or one outline lies in another.
bool outlines_overlap(std::span<const Outline> outlines);

}  // namespace pliant::atlas
