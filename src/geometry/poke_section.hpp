#pragma once

#include "geometry/mesh.hpp"

namespace pliant {

// A cylinder that stands on a rigid base. Its top is at y = 0.
struct Puck {
  double radius, thickness;
  bool is_bonded;  // else it slides
};

// A rigid cylinder on the y axis, with a rounded edge. It is a sphere if the two radii are equal.
struct Indenter {
  double radius, edge_radius;

  double flat_radius() const { return radius - edge_radius; }
  bool operator==(const Indenter&) const = default;
};

// Half the section of a puck, in quadratic triangles. They are smallest where the rim of the
// contact passes, down to `depth`, and `refinement` divides all their sizes.
Mesh poke_section(const Puck& puck, const Indenter& indenter, double depth, double refinement);

}  // namespace pliant
