#include "contact/push.hpp"

namespace pliant {

Push::Push(RigidBlock& block, Index unknown, std::function<double(double)> force,
           double usual_force, const Travel& travel)
    : block_(block),
      unknown_(unknown),
      force_at_(std::move(force)),
      travel_(travel),
      stiffness_(usual_force / travel.stride) {
  std::vector<bool> held = block.held();
  held[unknown] = false;
  block.hold(std::move(held));
}

void Push::set_time(double time) {
  force_ = force_at_(time);
  if (force_ != 0) stiffness_ = std::abs(force_) / travel_.stride;
}

double Push::goal_from(double travelled) const {
  return std::clamp(travelled, travel_.least, travel_.most) + force_ / stiffness_;
}

void Push::begin_step(ConstVectorView x) {
  goal_ = goal_from(x[unknown_]);
  moves_left_ = kMostMoves;
}

double Push::evaluate(ConstVectorView x, VectorView gradient) const {
  if (!block_.comm().is_root()) return 0;
  const double lag = x[unknown_] - goal_;
  const double beyond = x[unknown_] - std::clamp(x[unknown_], travel_.least, travel_.most);
  gradient[unknown_] += stiffness_ * (lag + kStop * beyond);
  return stiffness_ * (lag * lag + kStop * beyond * beyond) / 2;
}

void Push::add_hessian(ConstVectorView x, Hessian /*kind*/) const {
  const bool is_stopped = x[unknown_] < travel_.least || x[unknown_] > travel_.most;
  block_.diagonal()[unknown_] += stiffness_ * (is_stopped ? 1 + kStop : 1);
}

// Newton does not see a stop before it is on it.
double Push::safe_step(ConstVectorView x, ConstVectorView d) {
  const double give = travel_.stride / (1 + kStop);
  const double reached =
      std::clamp(x[unknown_] + d[unknown_], travel_.least - give, travel_.most + give);
  const bool is_inside = x[unknown_] >= travel_.least && x[unknown_] <= travel_.most;
  return is_inside && reached != x[unknown_] + d[unknown_] ? (reached - x[unknown_]) / d[unknown_]
                                                           : 1;
}

bool Push::refresh(ConstVectorView x) {
  const double goal = goal_from(x[unknown_]);
  if (std::abs(goal - goal_) <= 1e-6 * travel_.stride || moves_left_ == 0) return false;
  --moves_left_;
  goal_ = goal;
  return true;
}

}  // namespace pliant
