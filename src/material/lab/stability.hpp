#pragma once

#include "base/types.hpp"
#include "material/law.hpp"

namespace pliant {

// The stretches over which the laboratory tries a law.
inline constexpr double kLeastStretch = 0.1;
inline constexpr double kMostStretch = 10;

// Whether ψ is finite at these positive stretches, and its Hessian is positive on every rank-one
// direction. Where it is not, the material can form bands of any thinness, and a solution depends
// on its mesh. It includes Baker and Ericksen's condition: the larger stretch has the larger
// stress.
bool is_elliptic(const Law& law, const Vec3& stretches);

// The same on a grid over all three stretches.
bool is_elliptic_everywhere(const Law& law);

}  // namespace pliant
