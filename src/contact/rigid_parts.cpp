#include "contact/rigid_parts.hpp"

#include "geometry/mesh.hpp"

namespace pliant {
namespace {

using AffineMap = Eigen::Matrix<double, 3, 4>;

}  // namespace

RigidBlock::RigidBlock(const Comm& comm, Index obstacles)
    : Block(comm, 3, obstacles * kEach / 3), diagonal_(Vector::Zero(size())) {
  hold(std::vector<bool>(size(), true));
}

void RigidBlock::complete(VectorView shares) const {
  comm().sum_onto_root(std::span(shares.data(), shares.size()));
  if (!comm().is_root()) shares.setZero();
}

void RigidBlock::spread(VectorView x) const {
  if (std::ranges::count(held(), false) > 0)
    comm().broadcast_numbers({x.data(), x.data() + x.size()});
}

bool RigidBlock::solve(ConstVectorView gradient, double /*tolerance*/, VectorView d) {
  Vector step(size());
  precondition(-gradient, step);
  spread(step);
  d += step;
  return true;
}

void RigidBlock::add_hessian_times(ConstVectorView v, VectorView product) {
  if (comm().is_root()) product += diagonal_.cwiseProduct(v);
}

void RigidBlock::precondition(ConstVectorView residual, VectorView result) {
  for (Index i = 0; i < size(); ++i) result[i] = held()[i] ? 0 : residual[i] / diagonal_[i];
}

RigidPoints::RigidPoints(const Collider& collider, const Vec3& axis)
    : rest_(collider.vertices), axis_(axis) {
  const Bounds bounds = bounds_of(rest_);
  centre_ = bounds.center();
  size_ = bounds.sizes().norm() + collider.radius;
}

Eigen::Vector4d RigidPoints::functions(const Vec3& rest) const {
  const Vec3 arm = (rest - centre_) / size_;
  return {1, arm.x(), arm.y(), arm.z()};
}

Eigen::Vector<double, RigidBlock::kTravel> RigidPoints::unknowns_of(
    const Eigen::Isometry3d& pose) const {
  const Mat3 turn = pose.linear() - Mat3::Identity();
  AffineMap map;
  map << turn * centre_ + pose.translation(), size_ * turn;
  return map.reshaped();
}

Vec3 RigidPoints::displacement(ConstVectorView x, const Vec3& rest) const {
  return AffineMap::Map(x.data()) * functions(rest) + x[RigidBlock::kTravel] * axis_;
}

Vec3 RigidPoints::moment(ConstVectorView x, ConstVectorView gradient) const {
  Vec3 sum = (centre_ + displacement(x, centre_)).cross(Vec3(gradient.head<3>()));
  for (int k = 0; k < 3; ++k)
    sum += Vec3(size_ * Vec3::Unit(k) + x.segment<3>(3 + 3 * k))
               .cross(Vec3(gradient.segment<3>(3 + 3 * k)));
  return sum;
}

std::vector<Vec3> RigidPoints::displacements(ConstVectorView x) const {
  std::vector<Vec3> u;
  for (const Vec3& rest : rest_) u.push_back(displacement(x, rest));
  return u;
}

std::vector<Vec3> RigidPoints::displacements(ConstVectorView x,
                                             std::span<const Index> which) const {
  std::vector<Vec3> u;
  u.reserve(which.size());
  for (const Index point : which) u.push_back(displacement(x, rest_[point]));
  return u;
}

void RigidPoints::add_forces(std::span<const Index> which, std::span<const Vec3> forces,
                             VectorView gradient) const {
  for (size_t k = 0; k < which.size(); ++k) {
    AffineMap::Map(gradient.data()) += forces[k] * functions(rest_[which[k]]).transpose();
    gradient[RigidBlock::kTravel] += axis_.dot(forces[k]);
  }
}

}  // namespace pliant
