#pragma once

#include "algebra/bridge.hpp"
#include "contact/broad_phase.hpp"
#include "contact/friction.hpp"

namespace pliant {

struct PointForce {
  int part;
  Index point;
  Vec3 force;
};

// On the points that this rank owns.
struct ContactForces {
  std::vector<PointForce> barrier, friction;
};

// The barrier that keeps all parts apart, and the friction between them (Li et al. 2020).
// It can only be asked about states on the last step that it found safe. Calls are collective.
class Contact : public Bridge {
 public:
  Contact(const ContactSurface& surface, const ContactSettings& settings);

  // From the state x. `spins` are the rotation vectors of the round parts in this step.
  void begin_step(const Vector& x, double duration, std::vector<Vec3> spins = {});

  // Makes x, and nothing but x, a state that it can be asked about.
  void gather_candidates(const Vector& x) { safe_step(x, Vector::Zero(x.size()), 1); }

  double evaluate(const Vector& x, Vector& gradient) override;

  void add_hessian(const Vector& x, Hessian kind) override;
  void add_rest_times(const Vector& v, Vector& product) override {
    hessian_.add_rest_times(v, product);
  }
  bool prepare() override { return hessian_.prepare_junction(); }
  void before_blocks(Vector& residual) override { hessian_.junction().relieve(residual); }
  void after_blocks(Vector& result) override { hessian_.junction().dent(result); }
  bool couples() const override { return hessian_.couples(); }
  double safe_step(const Vector& x, const Vector& d, double limit) override;
  bool refresh(const Vector& x, bool others_changed) override;
  bool is_provisional() const override { return friction_.is_provisional(); }

  // The factor on the barrier, which is all that one step leaves to the next.
  double stiffening() const { return stiffening_; }
  void set_stiffening(double factor);

  ContactForces forces(const Vector& x);
  // For each part, this rank's share of the moment that friction has about a round one's core.
  std::vector<Vec3> rolling_moments(const Vector& x) { return friction_.rolling_moments(x); }
  // A place of this rank's where a body touches itself at rest, and so cannot be kept apart.
  const std::optional<Vec3>& closed_crack() const { return broad_phase_.closed_crack(); }
  // This rank's.
  std::span<const Touch> touches(const Vector& x);
  // To any plane, or else within reach; the contact distance if there is neither.
  double min_gap(const Vector& x);

 private:
  bool find_touches_at(const Vector& x);
  double add_barrier_forces(const Vector& x);
  SurfaceState state() const { return {surface_.rest(), positions_}; }

  const ContactSurface& surface_;
  ContactSettings settings_;
  BroadPhase broad_phase_;
  VertexSet on_planes_;
  Friction friction_;
  Springs hessian_;
  double stiffening_ = 1;
  std::vector<Pair> near_;  // the pairs that may be within reach on the safe step
  std::vector<Touch> touches_;
  std::optional<Vector> touched_at_;  // their state, while `near_` and the stiffening stay
  std::vector<Vec3> positions_, forces_;
};

}  // namespace pliant
