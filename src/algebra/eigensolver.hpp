#pragma once

#include "algebra/dense.hpp"
#include "base/error.hpp"
#include "parallel/layout.hpp"

namespace pliant {

// While a search goes on, eigenvalues that differ by less than this share may be copies of one.
inline constexpr double kNearEigenvalue = 1e-3;

// K w = λ M w for symmetric K and M, with `width` unknowns for each of a layout's things. Vectors
// list the owned unknowns, then ghosts.
struct EigenProblem {
  // Collective. Its argument is zero where held and on ghosts; only owned entries of its result are
  // read.
  using Operator = std::function<Vector(Vector)>;

  const Layout& layout;
  int width;
  std::span<const Index> keys;  // name the things in a way that does not depend on the rank count
  std::vector<bool> held;       // the solutions are zero there
  Operator mass;
  Operator inverse;  // of K − shift M, on the free unknowns
  double shift;      // negative, and at most about as large as the first eigenvalue
  double tolerance;
  Matrix known;  // solutions to pass over, a column each
  int max_iterations = 500;
};

struct TooFewModes : ConvergenceError {
  explicit TooFewModes(Index count);
  Index found;  // with the known ones
};

// Collective. At least the `count` lowest solutions, with wᵀ M w = 1: none is missed, and a
// repeated eigenvalue comes with all its copies. The vectors do not depend on the rank count, not
// even those of a repeated eigenvalue. Throws TooFewModes.
Eigenpairs lowest_modes(const EigenProblem& problem, int count);

// Collective. How many modes may be asked for.
Index room_for_modes(const EigenProblem& problem);

// The owned entries of a random vector that is zero where held, and the same on any number of
// ranks.
Vector seeded_vector(const EigenProblem& problem, std::uint64_t draw);

// Collective. From ascending solutions, of which only owned entries are read, the first `count` and
// all copies of the last, with ghosts. The vectors of each eigenvalue are turned so that they
// follow seeded ones, which settles signs too.
Eigenpairs settled(const EigenProblem& problem, Eigenpairs pairs, int count);

}  // namespace pliant
