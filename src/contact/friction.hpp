#pragma once

#include "contact/barrier.hpp"

namespace pliant {

// Lagged, smooth Coulomb friction. Each touch's normal force N and tangent plane are frozen, and a
// slip of length y in this step costs μ N f(y): f = y²/e − y³/(3e²) + e/3 below e, and y above.
// Calls are collective.
class Friction {
 public:
  Friction(const ContactSurface& surface, double coefficient);

  bool is_on() const { return is_on_; }

  // Slip is measured from `origin`; below `stuck` it is elastic.
  // `spins` turn the surfaces of round parts about their cores.
  void begin_step(const Vector& origin, double stuck, std::vector<Vec3> spins,
                  std::span<const Touch> touches, const SurfaceState& state);
  // Freezes the touches at x for another round, and returns true, unless the forces have settled
  // or the step's rounds are used up.
  bool refresh(const Vector& x, std::span<const Touch> touches, const SurfaceState& state,
               bool others_changed);
  bool is_provisional() const { return rounds_.left > 0 && !rounds_.is_settled; }

  bool has_begun() const { return origin_.size() > 0; }
  const VertexSet& vertices() const { return vertices_; }
  // By vertex. Returns the energy.
  double add_gradient(const Vector& x, std::span<Vec3> gradient);
  std::vector<Vec3> rolling_moments(const Vector& x);
  void add_hessian(const Vector& x, Springs& hessian);
  // Learns from the Newton direction of the last Hessian.
  void expect(const Vector& d);

 private:
  struct Grip {
    std::array<Index, 4> vertices;
    std::array<double, 4> weights;
    Vec3 normal;
    double limit;    // μ N
    int round_part;  // or any, if there is none
    Vec3 rolling;    // what its spin adds to the slip
    Vec3 pull;       // the force over its limit, as the last Newton step foresaw it
    Vec3 slip;       // at the last Hessian
    Mat3 slope;      // of the pull, there
  };

  // Of one step. Each ends with a change of the forces, which is at most 1.
  struct Rounds {
    int left = 0;
    bool is_settled = false;
    double least_change = 2;
  };

  // Returns by how much that changes the forces at x, against the largest that they could be.
  double freeze(std::span<const Touch> touches, const SurfaceState& state, const Vector& x);
  double coefficient(const Pair& pair) const;
  Vec3 sliding_of(const Grip& grip) const;  // by `motions_`
  Vec3 slip_of(const Grip& grip) const { return sliding_of(grip) + grip.rolling; }
  double secant(double slip) const {
    return slip < stuck_ ? (2 - slip / stuck_) / stuck_ : 1 / slip;
  }

  const ContactSurface& surface_;
  double coefficient_;
  bool is_on_;
  Vector origin_;
  std::vector<Vec3> spins_;
  double stuck_ = 0;
  Rounds rounds_;
  std::vector<Grip> grips_;
  VertexSet vertices_;
  bool has_hessian_ = false;
  std::vector<Vec3> motions_, forces_;  // room to work in
};

}  // namespace pliant
