#include "solve/oscillator.hpp"

#include <cmath>

namespace pliant {

// exp(G) − I for the state (q, h q̇, h² f, h³ ḟ), by halving and squaring. Unlike the closed forms,
// this has no cases, and keeps its digits for rigid and for critically damped modes.
Oscillator::Oscillator(double stiffness, double damping, double step) : step_(step) {
  using Mat4 = Eigen::Matrix4d;
  Mat4 generator = Mat4::Zero();
  generator.diagonal<1>().setOnes();
  generator(1, 0) = -stiffness * step * step;
  generator(1, 1) = -damping * step;
  const int halvings = 12 + std::ilogb(1 + (std::sqrt(stiffness) + damping) * step);
  const Mat4 g = std::ldexp(1.0, -halvings) * generator;
  Mat4 change = Mat4::Zero();
  for (int order = 6; order > 0; --order) change = (g + g * change) / order;
  for (int k = 0; k < halvings; ++k) change = 2 * change + change * change;
  change_ = change.topRows<2>();
}

Eigen::Vector2d Oscillator::advanced(const Eigen::Vector2d& state, double first_force,
                                     double last_force) const {
  const double h = step_;
  const Eigen::Vector2d change =
      change_ * Eigen::Vector4d(state[0], h * state[1], h * h * first_force,
                                h * h * (last_force - first_force));
  return state + Eigen::Vector2d(change[0], change[1] / h);
}

}  // namespace pliant
