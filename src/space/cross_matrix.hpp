#pragma once

#include "base/types.hpp"

namespace pliant {

// The matrix that takes b to a × b.
inline Mat3 cross_matrix(const Vec3& a) {
  return Mat3{{0, -a.z(), a.y()}, {a.z(), 0, -a.x()}, {-a.y(), a.x(), 0}};
}

}  // namespace pliant
