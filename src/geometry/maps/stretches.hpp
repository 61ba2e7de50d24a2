#pragma once

#include "geometry/maps/sheet.hpp"

namespace pliant {

// A triangle's own copy in the plane: the columns are its sides from corner 0.
using Sides = Eigen::Matrix2d;

Sides sides_of(const std::array<Vec3, 3>& corners);
Sides sides_of(const Vec2& a, const Vec2& b, const Vec2& c);

// Too thin to have a shape: its distortion is not counted, though a flip is.
bool is_degenerate(const Sides& sides);
// The same triangle, or for a degenerate one a thin one that has a shape.
Sides with_shape(const Sides& sides);

// The singular values of the map from `rest` to `image`, descending. A flip makes the second
// negative.
Vec2 signed_stretches(const Sides& rest, const Sides& image);

}  // namespace pliant
