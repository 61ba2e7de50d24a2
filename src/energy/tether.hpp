#pragma once

#include "algebra/term.hpp"
#include "energy/inertia.hpp"

namespace pliant {

// Holds a body that only contact supports, in a static run: a weak spring ties it to a copy of
// itself. The copy follows it between solves, so the spring ends up slack.
class Tether : public Term {
 public:
  // `stiffness` is per mass, and `size` is the body's.
  Tether(Space& space, double stiffness, double size)
      : comm_(space.block().comm()), spring_(space), stiffness_(stiffness), size_(size) {}

  void tie_to(ConstVectorView x) {
    share_ = 1;
    last_move_ = size_;
    follow(x);
  }

  double evaluate(ConstVectorView x, VectorView gradient) const override {
    return spring_.evaluate(x, gradient);
  }
  void add_hessian(ConstVectorView x, Hessian kind) const override { spring_.add_hessian(x, kind); }
  bool refresh(ConstVectorView x) override {
    const double move = comm_.max(x.size() > 0 ? (x - anchor_).lpNorm<Eigen::Infinity>() : 0);
    if (move <= 1e-7 * size_) return false;
    // A stiff, light body would creep to its support for hundreds of solves.
    if (move > 0.9 * last_move_ && move < 1e-2 * size_) share_ = std::max(share_ / 2, 1e-2);
    last_move_ = move;
    follow(x);
    return true;
  }

 private:
  void follow(ConstVectorView x) {
    anchor_ = x;
    spring_.aim(x, share_ * stiffness_);
  }

  Comm comm_;
  Inertia spring_;
  double stiffness_, size_;
  double share_ = 1;  // of the stiffness
  double last_move_ = 0;
  Vector anchor_;
};

}  // namespace pliant
