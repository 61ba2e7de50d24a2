#pragma once

#include "algebra/sparse_block.hpp"
#include "solve/newton.hpp"

// Directions that projected Newton is compared with. No unknown may be held.
namespace pliant {

// Down the gradient, by the length of Barzilai and Borwein.
DirectionRule gradient_descent(Problem& problem, SparseBlock& block);

// By the exact Hessian of the problem's one block, definite or not. So it may point uphill.
DirectionRule unprojected_newton(Problem& problem, SparseBlock& block);

}  // namespace pliant
