#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// The affine functions 1, X, Y, Z, centred and scaled to a body.
struct AffineFrame {
  Vec3 centre = Vec3::Zero();
  double size = 1;

  static AffineFrame around(const Bounds& box) { return {box.center(), box.sizes().norm() / 4}; }

  Eigen::Vector4d operator()(const Vec3& position) const {
    Eigen::Vector4d functions;
    functions << 1, (position - centre) / size;
    return functions;
  }
};

// Linear blend skinning at some points: u(X) = Σj Wj(X) Zj (1, X).
// `handles` are the matrices Zj, 3 × 4 each, side by side.
class Skin {
 public:
  // A column of `weights`, and three of their `gradients`, for each anchor. A point that lies off
  // its anchor is carried by the deformation gradient there. Without gradients none may.
  Skin(const AffineFrame& frame, std::span<const Vec3> points, std::vector<Vec3> anchors,
       Matrix weights, Matrix gradients = {});

  // The first `count` of the points that it was made for, on a body that a similarity has moved
  // from there. The two share their tables.
  Skin moved(const Eigen::Affine3d& similarity, Index count) const;

  Index size() const { return size_; }
  const Matrix& weights() const { return tables_->weights; }

  std::vector<Vec3> displacements(const Matrix& handles) const;
  std::vector<Vec3> displacements(const Matrix& handles, std::span<const Index> which) const;
  std::vector<Mat3> displacement_gradients(const Matrix& handles) const;
  // The scalar functions Wj (1, X) that the handles' columns multiply, a column for each point.
  Matrix functions(std::span<const Index> which) const;

 private:
  struct Tables {
    std::vector<Vec3> anchors, offsets;
    Matrix weights, gradients;
  };

  AffineFrame frame_;
  std::shared_ptr<const Tables> tables_;
  Index size_;
  Mat3 to_tables_ = Mat3::Identity();  // turns an offset on the body into theirs
};

}  // namespace pliant
