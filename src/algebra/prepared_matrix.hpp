#pragma once

#include <vector>

#include "algebra/bundle.hpp"
#include "parallel/comm.hpp"

namespace pliant {

// A definite matrix and its preconditioner, neither of which it owns, for many vectors at once: a
// column each, with the rows of this rank. One vector at a time would only wait for memory. Calls
// are collective.
class PreparedMatrix {
 public:
  // If multigrid hides its finest prolongation in a shell, that is given too.
  PreparedMatrix(const Comm& comm, Mat matrix, PC pc, Mat finest_prolongation);

  bool is_factored() const;
  Vector diagonal() const { return diagonal_of(matrix_); }
  Matrix times(const Matrix& columns) const;
  Matrix precondition(const Matrix& columns) const;  // solves, if it is factored

 private:
  // Of multigrid, which PETSc has set up but would cycle through for each vector.
  struct Level {
    BundleMatrix matrix, prolongation;
    Vector inverse_diagonal;               // scaled so that the top eigenvalue is under 1
    mutable Bundle work, step, load, low;  // the last two are of the level below
  };

  Vector diagonal_of(Mat matrix) const;
  void add_levels(PC multigrid, Mat finest_prolongation);
  void smooth(const Level& level, const Bundle& load, bool starts_at_zero, Bundle& x) const;
  void cycle(size_t depth, const Bundle& load, Bundle& x) const;
  Matrix solve_coarsest(const Matrix& columns) const;

  Comm comm_;
  Mat matrix_;
  BundleMatrix bundled_;
  std::vector<Level> levels_;  // the finest first; none for another preconditioner
  PC coarsest_;
};

}  // namespace pliant
