#pragma once

#include <vector>

#include "base/types.hpp"
#include "material/law.hpp"
#include "material/psi.hpp"

namespace pliant {

// ψ and its derivatives at given stretches, in any order. Many at once cost hardly more than one.
std::vector<Psi<double, 3>> psi_at(const Law& law, std::span<const Vec3> stretches);

inline Psi<double, 3> psi_at(const Law& law, const Vec3& stretches) {
  return psi_at(law, std::span(&stretches, 1))[0];
}

}  // namespace pliant
