#pragma once

#include "algebra/term.hpp"
#include "geometry/collider.hpp"
#include "space/space.hpp"

namespace pliant {

// The unknowns of all obstacles. Each has a prescribed affine map, which Newton takes from one pose
// to the next along with the bodies, and a travel along an axis, which is free if a force pushes
// it. The root owns them, and every other rank ghosts them all.
class RigidBlock : public Block {
 public:
  static constexpr Index kEach = 15;  // a shift, the three columns of R − I, the travel, two spare
  static constexpr Index kTravel = 12;

  RigidBlock(const Comm& comm, Index obstacles);

  VectorView diagonal() { return diagonal_; }  // of the Hessian, the same on all ranks

  std::int64_t total_size() const override { return size(); }
  void complete(VectorView shares) const override;
  void spread(VectorView x) const override;
  void clear_hessian(ConstVectorView /*x*/) override { diagonal_.setZero(); }
  bool solve(ConstVectorView gradient, double tolerance, VectorView d) override;
  bool solves_again_cheaply() const override { return true; }
  bool find_negative_curvature(VectorView /*d*/) override { return false; }
  void add_hessian_times(ConstVectorView v, VectorView product) override;
  bool prepare(Renewal /*renewal*/) override { return true; }
  void precondition(ConstVectorView residual, VectorView result) override;
  std::int64_t linear_iterations() const override { return 0; }

 private:
  Vector diagonal_;
};

// Points of one obstacle, as they move with its run of those unknowns.
class RigidPoints : public Points {
 public:
  RigidPoints(const Collider& collider, const Vec3& axis);

  // All but the travel.
  Eigen::Vector<double, RigidBlock::kTravel> unknowns_of(const Eigen::Isometry3d& pose) const;
  Vec3 displacement(ConstVectorView x, const Vec3& rest) const;
  const Vec3& centre() const { return centre_; }
  // Of the forces whose completed gradient this is, about the origin.
  Vec3 moment(ConstVectorView x, ConstVectorView gradient) const;

  std::vector<Vec3> displacements(ConstVectorView x) const override;
  std::vector<Vec3> displacements(ConstVectorView x, std::span<const Index> which) const override;
  void add_forces(std::span<const Index> which, std::span<const Vec3> forces,
                  VectorView gradient) const override;
  void add_stiffness(std::span<const Coupling> /*couplings*/) const override {}

 private:
  Eigen::Vector4d functions(const Vec3& rest) const;

  std::vector<Vec3> rest_;
  Vec3 axis_, centre_;
  double size_;
};

}  // namespace pliant
