#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/types.hpp"

namespace pliant {

using Vec2 = Eigen::Vector2d;

// What maps are made of: an oriented manifold of triangles, with no unused vertex. Two vertices may
// lie in one place, as along a cut.
struct Sheet {
  std::vector<Vec3> vertices;
  std::vector<std::array<Index, 3>> triangles;

  std::array<Vec3, 3> corners(Index triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {vertices[a], vertices[b], vertices[c]};
  }
  double area() const;
};

// For each triangle, the one across its side from corner k to corner k + 1, or −1.
std::vector<std::array<Index, 3>> neighbours_of(const Sheet& sheet);

// Each has the sheet on its left. The longest comes first.
std::vector<std::vector<Index>> boundary_loops(const Sheet& sheet);
double loop_length(const Sheet& sheet, std::span<const Index> loop);

// Of a connected sheet with so many boundary loops.
int genus_of(const Sheet& sheet, std::span<const std::vector<Index>> loops);

struct SheetPiece {
  Sheet sheet;
  std::vector<Index> vertices, triangles;  // their numbers in the whole
};

// The connected parts, in the order of their first vertices.
std::vector<SheetPiece> pieces_of(const Sheet& whole);

}  // namespace pliant
