#pragma once

#include <vector>

#include "algebra/graph.hpp"
#include "algebra/handles.hpp"
#include "parallel/layout.hpp"

namespace pliant {

// A symmetric, distributed AIJ matrix of d × d blocks, on arrays that assembly writes to directly:
// MatSetValues would cost more than the element.
class NodeMatrix {
 public:
  // Collective. The graph has the rows of the owned nodes.
  NodeMatrix(const Layout& layout, int dimension, const Graph& graph);

  // Entry (i, j) of a block is upper_values()[offset + i * stride + j]. Ghost rows go to a scrap
  // block. Only blocks with row ≤ column are written to; the others are mirrored from them.
  std::uint32_t offset(Index row, Index column) const;
  Index stride(Index row, Index column) const { return strides_[column >= owned_ ? 1 : 0][row]; }
  double* upper_values() { return values_.data(); }

  void set_zero();
  void add(Index row, Index column, const Mat3& block);
  // Adds scalars[e] times the identity to the block of the graph's entry e.
  void add_identities(std::span<const double> scalars, double factor);
  // The blocks of a row, in the order of the graph.
  void get_row(Index row, std::vector<Mat3>& blocks);
  // Leaves only the diagonal in the rows and columns of held unknowns.
  void isolate(const std::vector<bool>& held);

  // For the owned rows. `x` has its ghosts, so nothing is sent.
  void add_times(const double* x, double* product);
  // Of the owned nodes' own blocks. False if one is not positive definite.
  bool invert_diagonal(std::vector<Mat3>& inverses) const;

  // Collective. Tells PETSc that the values have changed.
  Mat assembled();

 private:
  double* values() { return values_.data(); }
  void mirror();
  template <int D>
  void add_times(const double* x, double* product);
  template <class Visit>
  void for_each_block(Index row, Visit&& visit);

  const Graph& graph_;
  int dimension_;
  Index owned_;
  // PETSc keeps the owned columns, and the others, as two matrices.
  std::array<std::vector<PetscInt>, 2> row_starts_, columns_;
  std::array<std::vector<Index>, 2> strides_;
  std::vector<double> values_;
  bool is_mirrored_ = true;
  OwnedMat mat_;
};

}  // namespace pliant
