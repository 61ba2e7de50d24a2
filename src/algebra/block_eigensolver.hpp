#pragma once

#include "algebra/eigensolver.hpp"
#include "algebra/prepared_matrix.hpp"

namespace pliant {

// Collective. What `lowest_modes` gives, by a block Davidson method, which needs only a
// preconditioner for `shifted` = K − shift M, and never the problem's `inverse`. Each mode's
// residual falls to the tolerance of its forces, or to round-off. The known solutions must be
// orthonormal in M, and all the others may be asked for.
Eigenpairs lowest_modes_in_blocks(const EigenProblem& problem, const PreparedMatrix& shifted,
                                  int count);

// Collective. M times the owned rows of some vectors, and zero where held.
Matrix mass_times_columns(const EigenProblem& problem, const Matrix& columns);

}  // namespace pliant
