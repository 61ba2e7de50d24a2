#pragma once

#include <span>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// The compressed rows of a symmetric matrix, with both triangles, in full blocks of `block`
// unknowns.
struct SparsePattern {
  std::span<const int> starts, columns;
  int block = 1;
};

// The shape of its Cholesky factor, in an order that keeps it sparse. Unknowns that are eliminated
// together form a front. Children come before their parent.
struct FrontTree {
  struct Front {
    Index first = 0, pivots = 0;  // its own unknowns
    Index parent = -1;
    Index below = 0;         // how many later unknowns its columns reach
    size_t first_below = 0;  // in `rows_below`

    Index height() const { return pivots + below; }
  };

  explicit FrontTree(const SparsePattern& pattern);

  std::vector<Index> order;  // the matrix's unknown at each place
  std::vector<Front> fronts;
  std::vector<Index> rows_below;  // ascending for each front
};

}  // namespace pliant
