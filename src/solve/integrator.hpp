#pragma once

#include "base/types.hpp"

namespace pliant {

enum class Integrator { backward_euler, bdf2, newmark };

// All history. Retrying a step copies it.
struct State {
  double time = 0;
  Vector x, v, a;
  double last_step = 0;  // zero at the start
  Vector last_x, last_v;
};

// Each integrator is v = (x − x̂)/γ and a = (v − v̂)/γ, with x̂, v̂ and γ from the past.
class TimeStep {
 public:
  TimeStep(Integrator integrator, const State& from, double to);

  // a = stiffness() (x − coasting())
  Vector coasting() const { return base_x_ + gamma_ * base_v_; }
  double stiffness() const { return 1 / (gamma_ * gamma_); }

  // v = rate() (x − resting())
  const Vector& resting() const { return base_x_; }
  double rate() const { return 1 / gamma_; }
  // Where the slope of a quadratic in x tells how its own x̂ differs from its last value.
  const Vector& pivot() const { return pivot_; }

  State finish(Vector x) const;

 private:
  const State& from_;
  double to_;
  double gamma_;
  Vector base_x_, base_v_, pivot_;
};

}  // namespace pliant
