#include "solve/integrator.hpp"

namespace pliant {

TimeStep::TimeStep(Integrator integrator, const State& from, double to)
    : from_(from),
      to_(to),
      gamma_(to - from.time),
      base_x_(from.x),
      base_v_(from.v),
      pivot_(from.x) {
  if (integrator == Integrator::newmark) {  // β = 1/4 and γ = 1/2 make the trapezoidal rule
    gamma_ /= 2;
    base_x_ += gamma_ * from.v;
    base_v_ += gamma_ * from.a;
  } else if (integrator == Integrator::bdf2 && from.last_step > 0) {
    const double ratio = gamma_ / from.last_step;
    const double memory = ratio * ratio / (1 + 2 * ratio);
    gamma_ *= (1 + ratio) / (1 + 2 * ratio);
    base_x_ += memory * (from.x - from.last_x);
    base_v_ += memory * (from.v - from.last_v);
    pivot_ = (from.x + from.last_x) / 2;
  }
}

State TimeStep::finish(Vector x) const {
  State next{.time = to_,
             .x = std::move(x),
             .last_step = to_ - from_.time,
             .last_x = from_.x,
             .last_v = from_.v};
  next.v = (next.x - base_x_) / gamma_;
  next.a = (next.v - base_v_) / gamma_;
  return next;
}

}  // namespace pliant
