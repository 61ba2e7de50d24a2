#pragma once

#include "geometry/cutting/cut_cells.hpp"

namespace pliant {

// Reproducing kernels on cut cells: φk(X) = e1ᵀ A(X)⁻¹ p(Xk − X) wk(X), with wk = (1 − d²/rk²)³.
// Kernels do not interpolate. So one that reaches a fix is split into φk R and φk (1 − R), with a
// ramp R that vanishes on the fix, and the fix holds the second. Sums stay as they were.
class Rkpm {
 public:
  // What a function has of one fix. Results store these numbers.
  enum class Role : std::uint8_t {
    apart = 0,   // it does not reach the fix
    beside = 1,  // it has the factor R
    on = 2,      // it has the factor 1 − R, and is held
    within = 3,  // it is held whole
  };
  static bool is_held(Role role) { return role == Role::on || role == Role::within; }
  struct Function {
    Index kernel;
    std::vector<Role> roles;  // one for each fix
  };

  // A kernel in a cell. Its window is multiplied by the trilinear blend of a bit for each corner,
  // which is 0 where the body does not lead straight from the centre to that corner.
  struct Reach {
    Index kernel;
    std::uint8_t corners = kAllCorners;
  };
  static constexpr std::uint8_t kAllCorners = 255;

  // All that defines the functions. A result stores it.
  struct Definition {
    CutCells cut;
    // Offsets are multiplied by it, so that kernels are as flat as voxels.
    Vec3 metric = Vec3::Ones();
    std::vector<Vec3> centres;
    std::vector<double> radii;
    std::vector<std::vector<Reach>> reach;  // of each cell, ascending
    // A row a fix, a column a corner: 0 or less on the fix, and 1 where its ramp ends.
    Matrix fix_distances;
    // Of each fix that lies in a plane, ℓ(X) = column · (X, 1); else zeros.
    Eigen::Matrix4Xd fix_planes;
    std::vector<Function> functions;  // in the order of their kernels
  };

  // A function at a point.
  struct Value {
    Index function;
    Eigen::Vector4d jet;  // its value and its gradient
  };

  explicit Rkpm(Definition definition);
  Rkpm(const Rkpm&) = delete;
  Rkpm& operator=(const Rkpm&) = delete;

  const Definition& definition() const { return definition_; }
  const CellFinder& finder() const { return finder_; }
  Index function_count() const { return static_cast<Index>(definition_.functions.size()); }
  void list_functions(Index cell, std::vector<Index>& functions) const;  // appends

  // The functions that are not zero there, ascending. They are valid until the next call.
  std::span<const Value> evaluate(const Anchor& anchor) const;

 private:
  struct Window {
    Index kernel;
    Eigen::Vector4d p, jet;
  };

  Eigen::Matrix4d find_windows(const Anchor& anchor,
                               const Eigen::Matrix<double, 4, 8>& blend) const;
  void correct_windows(Eigen::Matrix4d a) const;
  void find_ramps(const Anchor& anchor, const Eigen::Matrix<double, 4, 8>& weights) const;
  Eigen::Vector4d times_ramps(Eigen::Vector4d jet, const Function& function, size_t except) const;
  void free_slope_across(size_t fix) const;

  Definition definition_;
  CellFinder finder_;
  std::vector<Index> first_functions_;  // of each kernel
  mutable std::vector<Window> windows_;
  mutable std::vector<Eigen::Vector4d> ramps_;
  mutable std::vector<Value> values_;
  mutable std::vector<const Window*> sources_;  // of each value
};

// Below this distance a point is on a fix.
inline constexpr double kOnFix = 1e-10;

inline double ramp(double distance) {
  const double s = std::clamp(distance, 0.0, 1.0);
  return s < kOnFix ? 0 : s * (2 - s);
}

// The trilinear weights of a cell's corners in the first row, and their gradients below.
Eigen::Matrix<double, 4, 8> corner_weights(const CutCells& cut, const Anchor& anchor);

// One for each fix.
Vector fix_distances_at(const Rkpm::Definition& definition, const Anchor& anchor);

}  // namespace pliant
