#pragma once

#include "base/types.hpp"

namespace pliant {

// A step of q̈ + c q̇ + k q = f that is exact for a force which is linear in time.
class Oscillator {
 public:
  Oscillator(double stiffness, double damping, double step);

  // (q, q̇) after the step, from the forces at its start and its end.
  Eigen::Vector2d advanced(const Eigen::Vector2d& state, double first_force,
                           double last_force) const;

 private:
  double step_;
  Eigen::Matrix<double, 2, 4> change_;
};

}  // namespace pliant
