#pragma once

#include "contact/vertex_set.hpp"

namespace pliant {

// A share of contact's Hessian, as the energy ½ uᵀ K u of a motion v, with u = Σ weights[i] v[i].
struct Spring {
  std::array<Index, 4> vertices;
  std::array<double, 4> weights;
  Mat3 stiffness;
  bool is_firm = true;  // K is positive, and u the motion of one point against another
};

// What the turning of a pair's normal adds: cross u · τ + ½ bend τ · τ, with τ = Σ slopes.col(i)
// (direction · v[i]).
struct Tilt {
  std::array<Index, 4> vertices;
  std::array<double, 4> weights;
  Vec3 direction;
  Eigen::Matrix<double, 3, 4> slopes;
  double cross, bend;
};

// Any other share, of four vertices.
struct Knot {
  std::array<Index, 4> vertices;
  Eigen::Matrix<double, 12, 12> stiffness;
};

// Contact's Hessian C on the vertices, which acts on the unknowns as Sᵀ C S. It is never assembled,
// so a new pair changes no matrix's pattern. The bodies' own matrices take a block diagonal D that
// bounds their side of it, for their preconditioners' sake; the rest is C − D.
class Springs {
 public:
  explicit Springs(const ContactSurface& surface);

  std::vector<Spring> springs;
  std::vector<Tilt> tilts;
  std::vector<Knot> knots;

  int dimension() const { return surface_.dimension(); }

  // Collective, once the lists are complete.
  void add_diagonal_to_bodies();
  // Whether the rest acts between free unknowns, on any rank.
  bool couples() const { return couples_; }
  // Collective. Adds this rank's share of Sᵀ (C − D) S v.
  void add_rest_times(const Vector& v, Vector& product);

 private:
  bool joins_unknowns() const;

  const ContactSurface& surface_;
  VertexSet vertices_;
  std::vector<std::pair<Index, Mat3>> diagonal_;
  bool couples_ = false;
  std::vector<Vec3> motions_, forces_;  // room to work in
  std::vector<Mat3> blocks_;
};

}  // namespace pliant
