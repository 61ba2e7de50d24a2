#pragma once

#include <memory>

#include "algebra/linear_method.hpp"
#include "space/dense_patch.hpp"
#include "space/kernels/kernel_skin.hpp"
#include "space/kernels/kernels.hpp"
#include "space/nodal_mass.hpp"

namespace pliant {

class SparseBlock;

// Full-order RKPM: the unknowns are a vector for each function.
class KernelSpace : public Space {
 public:
  // Collective. `gradients` replace those of the kernels' patches, unless there are none.
  KernelSpace(const Kernels& kernels, std::vector<Matrix> gradients,
              std::span<const Material> materials, MassKind mass, LinearMethod linear);
  ~KernelSpace() override;

  const Kernels& kernels() const { return kernels_; }
  // A column for each function, in the order of Rkpm.
  Eigen::Matrix3Xd coefficients(ConstVectorView x) const;
  // To a row of this rank's, in the upper triangle. What the patches do not couple is left out.
  void add_to_hessian(Index row, Index column, const Mat3& block);

  Block& block() override;
  std::span<const Patch> patches() const override { return patches_; }
  void get_slopes(Index patch, ConstVectorView x, Slopes* slopes) override;
  void add_forces(Index patch, const Forces* forces, VectorView gradient) override;
  void add_tangents(Index patch, const Tangents* tangents) override;
  Vector mass_times(ConstVectorView x) const override;
  void add_mass_to_hessian(double factor) override;
  Vector weigh(const VectorField& acceleration) const override;
  Vector interpolate(const VectorField& field) const override;

 private:
  const Matrix& gradients(Index patch) const {
    return gradients_.empty() ? kernels_.table(patch).gradients : gradients_[patch];
  }

  const Kernels& kernels_;
  std::vector<Matrix> gradients_;
  std::vector<Material> materials_;
  Graph graph_;
  std::unique_ptr<SparseBlock> block_;
  std::vector<double> mass_;
  std::vector<Patch> patches_;
  std::vector<std::vector<Samples>> samples_;
  DensePatch dense_;
  Matrix local_, stacked_;  // room to work in
};

// Points that move with a body of kernels. Any rank's may act on any function, so add_stiffness is
// collective.
class KernelPoints : public Points {
 public:
  // The points lie where the kernels' `rkpm` has the body.
  KernelPoints(KernelSpace& space, std::span<const Vec3> points)
      : space_(space), points_(points), skin_(space.kernels().rkpm(), points) {}

  std::vector<Vec3> displacements(ConstVectorView x) const override;
  std::vector<Vec3> displacements(ConstVectorView x, std::span<const Index> which) const override;
  std::vector<Mat3> displacement_gradients(ConstVectorView x) const override;
  void add_forces(std::span<const Index> which, std::span<const Vec3> forces,
                  VectorView gradient) const override;
  void add_stiffness(std::span<const Coupling> couplings) const override;

 private:
  KernelSpace& space_;
  std::span<const Vec3> points_;
  KernelSkin skin_;
};

}  // namespace pliant
