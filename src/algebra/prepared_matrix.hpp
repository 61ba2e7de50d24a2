#pragma once

#include "algebra/handles.hpp"
#include "parallel/comm.hpp"

namespace pliant {

// A definite matrix and its preconditioner, neither of which it owns, for many vectors at once: a
// column each, with the rows of this rank. Calls are collective.
class PreparedMatrix {
 public:
  PreparedMatrix(const Comm& comm, Mat matrix, PC pc) : comm_(comm), matrix_(matrix), pc_(pc) {}

  bool is_factored() const;
  Vector diagonal() const;
  Matrix times(const Matrix& columns) const;
  Matrix precondition(const Matrix& columns) const;  // solves, if it is factored

 private:
  OwnedMat dense(const Matrix& columns) const;

  Comm comm_;
  Mat matrix_;
  PC pc_;
};

}  // namespace pliant
