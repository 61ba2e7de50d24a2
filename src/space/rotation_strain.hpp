#pragma once

#include <memory>

#include "algebra/linear_method.hpp"
#include "space/shapes.hpp"
#include "space/space.hpp"

namespace pliant {

class SummedMatrix;

// Rotation-strain coordinates (Huang et al. 2011) read a linear displacement u as a finite one: the
// field whose gradient is closest to R S − I, for R = exp(skew ∇u) and S = I + sym ∇u. Held
// unknowns keep their values. Along an axis on which nothing holds a piece, its centre of mass
// does. Calls are collective.
class RotationStrain {
 public:
  // For a full-order space over these shapes, whose block knows what is held.
  RotationStrain(Space& space, const Shapes& shapes, LinearMethod method);
  ~RotationStrain();

  Vector corrected(ConstVectorView u) const;
  Vector corrected_rate(ConstVectorView u, ConstVectorView rate) const;  // its derivative

  // The least and the largest det F of any displacement, over the quadrature points.
  std::pair<double, double> det_f_range(ConstVectorView u) const;

 private:
  struct Axis {
    std::vector<bool> pinned;    // of each function: held, or the one that stands for a loose piece
    std::vector<bool> is_loose;  // of each piece
    std::shared_ptr<SummedMatrix> laplacian;
  };

  void tabulate();
  Axis pin(int axis, const std::vector<bool>& held) const;
  void set_up(const std::vector<bool>& held, LinearMethod method);
  // ∇u at each site of a patch.
  void gradients_at(Index patch, ConstVectorView u, std::vector<Mat3>& gradients) const;
  // The field that is zero where held, and whose gradient is closest to what `targets` gives.
  Vector fit(const std::function<void(Index patch, std::vector<Mat3>&)>& targets) const;
  Vector piece_sums(ConstVectorView values) const;

  const Shapes& shapes_;
  int dimension_;
  Index pieces_;
  Vector masses_;                    // of the owned functions
  std::vector<size_t> first_sites_;  // of each patch, and the end
  std::vector<size_t> first_slopes_;
  std::vector<double> volumes_;
  std::vector<Vec3> slopes_;  // [patch][site][function]
  std::vector<Axis> axes_;
};

}  // namespace pliant
