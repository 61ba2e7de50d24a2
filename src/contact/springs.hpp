#pragma once

#include "contact/junction.hpp"
#include "contact/vertex_set.hpp"

namespace pliant {

// Contact's Hessian C on the vertices, which acts on the unknowns as Sᵀ C S. It is never assembled,
// so a new pair changes no matrix's pattern. The bodies' own matrices take a block diagonal D that
// bounds their side of it, for their preconditioners' sake; the rest is C − D. What the junction
// takes is left out of D.
class Springs {
 public:
  explicit Springs(const ContactSurface& surface);

  std::vector<Spring> springs;
  std::vector<Tilt> tilts;
  std::vector<Knot> knots;

  int dimension() const { return surface_.dimension(); }
  void clear();  // the lists

  // Collective, once the lists are complete.
  void add_diagonal_to_bodies();
  // Collective, with D in the bodies. False if the Hessian proves not to be positive definite.
  [[nodiscard]] bool prepare_junction() { return junction_.take(joining_); }
  Junction& junction() { return junction_; }
  // Whether the rest acts between free unknowns, on any rank.
  bool couples() const { return couples_; }
  // Collective. Adds this rank's share of Sᵀ (C − D) S v.
  void add_rest_times(const Vector& v, Vector& product);

 private:
  bool joins_unknowns() const;

  const ContactSurface& surface_;
  VertexSet vertices_;
  Junction junction_;
  std::span<const Spring> joining_;  // the first springs
  std::vector<std::pair<Index, Mat3>> diagonal_;
  bool couples_ = false;
  std::vector<Vec3> motions_, forces_;  // room to work in
  std::vector<Mat3> blocks_;
};

}  // namespace pliant
