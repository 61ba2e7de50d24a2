#pragma once

#include "algebra/graph.hpp"
#include "algebra/handles.hpp"

namespace pliant {

// Keeps a multigrid hierarchy useful under large rotation. A body's stiffness mostly turns with it,
// K ≈ R K₀ Rᵀ with a rotation at each node. So R P prolongs from the old coarse levels about as
// well as P did, and costs nothing to set up.
class TurnedProlongation {
 public:
  // Collective. Wraps the finest prolongation of `pc`, which was made for nodes at `positions`.
  TurnedProlongation(PC pc, int dimension, std::vector<Vec3> positions, Index owned);
  TurnedProlongation(const TurnedProlongation&) = delete;
  TurnedProlongation& operator=(const TurnedProlongation&) = delete;

  // Fits each owned node's rotation to how its neighbours have moved.
  void follow(const Graph& graph, std::span<const Vec3> positions);
  Mat plain() const { return plain_.get(); }

 private:
  static PetscErrorCode prolong(Mat shell, Vec coarse, Vec fine);
  static PetscErrorCode restrict_to(Mat shell, Vec fine, Vec coarse);
  PetscErrorCode turn(Vec from, Vec to, bool back) const;

  int dimension_;
  std::vector<Vec3> start_;
  std::vector<Mat3> rotations_;
  OwnedMat plain_;
  OwnedVec scratch_;
};

}  // namespace pliant
