#pragma once

#include "geometry/earth/land_mask.hpp"

namespace pliant {

// An icosahedron in the unit sphere, with a tree of 11 edges along which it opens.
struct CutIcosahedron {
  Sheet solid;
  std::vector<std::array<Index, 2>> cuts;  // each with the lower vertex first
  double land_share = 0;                   // of their length
};

// Searches the orientations, and takes for each the tree that crosses the least land.
CutIcosahedron cut_through_oceans(const LandMask& land);

}  // namespace pliant
