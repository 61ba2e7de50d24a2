#pragma once

#include "algebra/fronts/front_tree.hpp"

namespace pliant {

// A multifrontal Cholesky factor, on one rank. Most fronts of a triangle mesh have two columns, on
// which a library's calls to BLAS cost more than their arithmetic.
class FrontFactor {
 public:
  explicit FrontFactor(const SparsePattern& pattern);

  // The entries are in the pattern's order. False if the matrix is not positive definite.
  [[nodiscard]] bool factor(const double* entries);
  void solve(const double* load, double* answer);

 private:
  using Front = FrontTree::Front;

  // Where a front's numbers lie.
  struct Storage {
    size_t columns = 0;
    size_t remainder = 0;  // its Schur complement, on the stack of its depth's parity
    int stack = 0;
    Index last_child = -1, sibling = -1;
    size_t end_of_entries = 0;
  };

  void place_rows(const SparsePattern& pattern);
  void place_remainders();
  double* remainder(Index f) { return stacks_[storage_[f].stack].data() + storage_[f].remainder; }
  void add_children(Index f, bool to_columns);

  FrontTree tree_;
  std::vector<Storage> storage_;
  std::vector<Index> rows_in_parent_;  // of the tree's rows_below
  std::vector<std::pair<int, int>>
      entries_;     // of the matrix, and their places in a front's columns
  Vector columns_;  // each front's, whole and with the diagonal inverted
  std::array<Vector, 2> stacks_;
  Vector ordered_, in_front_;
};

}  // namespace pliant
