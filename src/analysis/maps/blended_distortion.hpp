#pragma once

#include "energy/elastic.hpp"
#include "solve/newton.hpp"
#include "space/maps/triangle_space.hpp"

namespace pliant {

// The elastic term of a map, whose projected Hessian may be blended with the exact one. On long
// limbs the exact Hessian is indefinite almost to the end, and the clamped one so much too stiff
// that its steps creep. So a little clamping serves as a trust region does.
class BlendedDistortion : public Elastic {
 public:
  // `clamping` is the share of the projected Hessian at first.
  BlendedDistortion(TriangleSpace& space, const Law& law, double clamping = 1);

  void add_hessian(ConstVectorView x, Hessian kind) const override;

  // Collective. The Newton step of a problem that has this term, clamped no more than need be.
  std::optional<Vector> direction(Problem& problem, const Vector& x, const Vector& gradient);
  // A step that was cut short asks for more clamping, and a whole one for less.
  void learn_from(const NewtonStep& step);

 private:
  TriangleSpace& map_;
  Law law_;
  double clamping_;
  bool was_indefinite_ = false;
};

}  // namespace pliant
