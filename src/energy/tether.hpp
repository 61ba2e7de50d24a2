#pragma once

#include "algebra/term.hpp"
#include "energy/inertia.hpp"

namespace pliant {

// Holds a body that only contact supports, in a static run: a weak spring ties it to a copy of
// itself. The copy follows it between solves, so the spring ends up slack.
class Tether : public Term {
 public:
  // `stiffness` is per mass. The body has arrived once it moves less than `still`.
  Tether(Space& space, double stiffness, double still)
      : comm_(space.block().comm()), spring_(space), stiffness_(stiffness), still_(still) {}

  void tie_to(ConstVectorView x) {
    anchor_ = x;
    spring_.aim(x, stiffness_);
  }

  double evaluate(ConstVectorView x, VectorView gradient) const override {
    return spring_.evaluate(x, gradient);
  }
  void add_hessian(ConstVectorView x, Hessian kind) const override { spring_.add_hessian(x, kind); }
  bool refresh(ConstVectorView x) override {
    if (!comm_.any(((x - anchor_).array().abs() > still_).any())) return false;
    tie_to(x);
    return true;
  }

 private:
  Comm comm_;
  Inertia spring_;
  double stiffness_, still_;
  Vector anchor_;
};

}  // namespace pliant
