#pragma once

#include "energy/inertia.hpp"
#include "material/law.hpp"

namespace pliant {

// Rayleigh damping, whose force is α M v + β K v at small strains. The second part is the stress
// β C : Ė, with the moduli at rest and the rate of Green's strain, so a rigid turn meets none.
class Damping : public Term {
 public:
  Damping(Space& space, std::span<const Material> materials, double by_mass, double by_stiffness);

  // For a step from `last` by an integrator with v = rate (x − resting). The strain's rate follows
  // the same rule, with its slope at `pivot` for the way from `last` to `resting`.
  void aim(ConstVectorView last, ConstVectorView resting, ConstVectorView pivot, double rate);
  // So that the gradient at x is the force of this velocity.
  void aim_at_velocity(ConstVectorView x, ConstVectorView v) { aim(x, x - v, x, 1); }

  double evaluate(ConstVectorView x, VectorView gradient) const override;
  void add_hessian(ConstVectorView x, Hessian kind) const override;

 private:
  struct Viscous;
  template <class Visit>
  void for_each_sample(Index patch, ConstVectorView x, Visit&& visit) const;

  Space& space_;
  std::vector<Material> materials_;
  double by_mass_, by_stiffness_;
  double rate_ = 0;
  Inertia drag_;
  std::vector<std::vector<Mat3>> resting_strains_;  // of each patch's samples; none for β = 0
  mutable std::vector<Slopes> slopes_;              // room to work in
};

}  // namespace pliant
