#pragma once

#include <span>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// The corners of the straight facets over a facet's nodes, which face as it does. A quadratic
// triangle makes four, and a quadratic segment two.
inline std::vector<Index> straight_facets(std::span<const Index> n, int dimension) {
  if (std::ssize(n) == dimension) return {n.begin(), n.end()};
  if (dimension == 2) return {n[0], n[2], n[2], n[1]};
  return {n[0], n[3], n[5], n[3], n[1], n[4], n[5], n[4], n[2], n[3], n[4], n[5]};
}

}  // namespace pliant
