#include "space/maps/sphere_space.hpp"

#include <Eigen/LU>

namespace pliant {
namespace {

// A cone is its corners times this.
const Mat3 kConeOfCorners{{-1, -1, 1.0 / 3}, {1, 0, 1.0 / 3}, {0, 1, 1.0 / 3}};

// Row k of a tensor is column k of its matrix.
Mat3 matrix_in_lane(const TensorLanes& tensor, int lane) {
  Mat3 matrix;
#pragma GCC unroll 9
  for (int k = 0; k < 9; ++k) matrix(k % 3, k / 3) = tensor.at[k / 3][k % 3][lane];
  return matrix;
}

void put_in_lane(const Mat3& matrix, TensorLanes& tensor, int lane) {
#pragma GCC unroll 9
  for (int k = 0; k < 9; ++k) tensor.at[k / 3][k % 3][lane] = matrix(k % 3, k / 3);
}

// The energy's derivative by the zoom.
double on_zoom(const Mat3& forces, const Mat3& cone) {
  return forces.col(0).dot(cone.col(0)) + forces.col(1).dot(cone.col(1));
}

Mat3 with_sides_times(Mat3 cone, double factor) {
  cone.leftCols<2>() *= factor;
  return cone;
}

}  // namespace

SphereSpace::SphereSpace(const Comm& comm, const Sheet& sheet, std::span<const Vec3> origins,
                         Zoom zoom, double thickness)
    : TriangleSpace(comm, sheet), zoom_(zoom), rests_(patches().size() * kLanes) {
  comm.broadcast_value(zoom_);
  comm.broadcast_value(thickness);
  const Vector local = scatter(reinterpret_cast<const double*>(origins.data()), 3);
  for (Index node = 0; 3 * node < local.size(); ++node) {
    Chart& chart = charts_.emplace_back(Chart{local.segment<3>(3 * node), Pair::Zero()});
    chart.tangents << chart.origin.unitOrthogonal(),
        chart.origin.cross(chart.origin.unitOrthogonal());
  }
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    for_each_lane(patch, [&](int lane, const Index* nodes) {
      const Sides given = sides_of(rest_corners(nodes));
      const Sides rest = thickened(given, thickness);
      has_thickened_ |= rest != thickened(given, 0);
      rests_[patch * kLanes + lane] = rest;
      Samples& batch = samples(patch);
      batch.volume[lane] = rest.determinant() / 2;
      const Sides frame = rest.inverse();
      for (int k = 0; k < 4; ++k) batch.frame[k / 2][k % 2][lane] = frame(k / 2, k % 2);
      batch.frame[2][2][lane] = 1;
    });
  }
  has_thickened_ = comm.any(has_thickened_);
}

std::vector<Vec3> SphereSpace::origins() const {
  std::vector<Vec3> local, whole(vertices_here());
  for (const Chart& chart : charts_) local.push_back(chart.origin);
  gather(reinterpret_cast<const double*>(local.data()), 3, reinterpret_cast<double*>(whole.data()));
  return whole;
}

// The tangents turn as little as they can, so that an old factor still preconditions.
bool SphereSpace::renew(VectorView x) {
  for (Index node = 0; auto& [origin, tangents] : charts_) {
    origin = (origin + tangents * x.segment<2>(2 * node++)).normalized();
    const Vec3 second = origin.cross(Vec3(tangents.col(0))).normalized();
    tangents << second.cross(origin), second;
  }
  x.setZero();
  return true;
}

[[gnu::flatten]] void SphereSpace::load(Index patch, ConstVectorView x) {
  for_each_lane(patch, [&](int lane, const Index* nodes) {
    Image& image = images_[lane];
    for (int a = 0; a < 3; ++a) {
      const auto& [origin, tangents] = charts_[nodes[a]];
      const Vec2 offset = x.segment<2>(2 * nodes[a]);
      image.nearness[a] = 1 / std::sqrt(1 + offset.squaredNorm());
      image.corners.col(a) = image.nearness[a] * (origin + tangents * offset);
    }
    image.cone = cone_of(image.corners.col(0), image.corners.col(1), image.corners.col(2));
    if (zoom_.is_none()) return;
    const Sides frame = rests_[patch * kLanes + lane].inverse();
    const Pair stretch = image.cone.leftCols<2>() * frame;
    image.m_slopes = stretch * (kConeOfCorners.leftCols<2>() * frame).transpose();
    image.zoom = zoom_.at(stretch.squaredNorm() / 2);
  });
}

// F − I = (image − rest) rest⁻¹
[[gnu::flatten]] void SphereSpace::get_slopes(Index patch, ConstVectorView x, Slopes* slopes) {
  load(patch, x);
  *slopes = {};
  for_each_lane(patch, [&](int lane, const Index* /*nodes*/) {
    Mat3 change = with_sides_times(images_[lane].cone, images_[lane].zoom.value);
    change.topLeftCorner<2, 2>() -= rests_[patch * kLanes + lane];
    change(2, 2) -= 1;
    put_in_lane(change, *slopes, lane);
  });
}

// Along straight lines, and at a fixed zoom. Neither projecting nor zooming changes the sign of
// det F, so the cubic has the true roots.
[[gnu::flatten]] void SphereSpace::get_slope_changes(Index patch, ConstVectorView d,
                                                     Slopes* slopes) {
  *slopes = {};
  for_each_lane(patch, [&](int lane, const Index* nodes) {
    const Image& image = images_[lane];
    const auto motion = [&](int a) -> Vec3 {
      return image.nearness[a] * (charts_[nodes[a]].tangents * d.segment<2>(2 * nodes[a]));
    };
    put_in_lane(with_sides_times(cone_of(motion(0), motion(1), motion(2)), image.zoom.value),
                *slopes, lane);
  });
}

Mat3 SphereSpace::corner_forces(const Image& image, const Mat3& forces) {
  Mat3 pulls = with_sides_times(forces, image.zoom.value) * kConeOfCorners.transpose();
  if (image.zoom.first != 0)
    pulls += image.zoom.first * on_zoom(forces, image.cone) * image.m_slopes;
  return pulls;
}

[[gnu::flatten]] void SphereSpace::add_forces(Index patch, const Forces* forces,
                                              VectorView gradient) {
  for_each_lane(patch, [&](int lane, const Index* nodes) {
    const Image& image = images_[lane];
    const Mat3 pulls = corner_forces(image, matrix_in_lane(*forces, lane));
    for (int a = 0; a < 3; ++a) {
      const Vec3 corner = image.corners.col(a);
      const Vec3 pull = image.nearness[a] * (pulls.col(a) - corner.dot(pulls.col(a)) * corner);
      gradient.segment<2>(2 * nodes[a]) += charts_[nodes[a]].tangents.transpose() * pull;
    }
  });
}

Eigen::Vector<double, 6> SphereSpace::along_tangents(const Mat3& at_corners,
                                                     const Index* nodes) const {
  Eigen::Vector<double, 6> along;
  for (int a = 0; a < 3; ++a)
    along.segment<2>(2 * a) = charts_[nodes[a]].tangents.transpose() * at_corners.col(a);
  return along;
}

void SphereSpace::add_matrix(Index patch, int lane, const Index* nodes,
                             const Eigen::Matrix<double, 6, 6>& matrix) {
  add_triangle(patch, lane, nodes, [&](int a, int b) { return matrix.block<2, 2>(2 * a, 2 * b); });
}

[[gnu::flatten]] void SphereSpace::add_tangents(Index patch, const Tangents* tangents) {
  for_each_lane(patch, [&](int lane, const Index* nodes) {
    const Image& image = images_[lane];
    const Mat3 weights = with_sides_times(kConeOfCorners, image.zoom.value);
    Eigen::Matrix<double, 9, 9> stiffness;
    Eigen::Matrix<double, 9, 6> jacobian;  // of the zoomed cone's columns
    for (int k = 0; k < 3; ++k) {
      for (int l = 0; l < 3; ++l) {
        stiffness.block<3, 3>(3 * k, 3 * l) = matrix_in_lane(tangents->at[k][l], lane).transpose();
        jacobian.block<3, 2>(3 * k, 2 * l) = weights(l, k) * charts_[nodes[l]].tangents;
      }
    }
    jacobian.topRows<6>() += Eigen::Vector<double, 6>::Map(image.cone.data()) *
                             (image.zoom.first * along_tangents(image.m_slopes, nodes)).transpose();
    const Eigen::Matrix<double, 9, 6> loads = stiffness.lazyProduct(jacobian);
    add_matrix(patch, lane, nodes, jacobian.transpose().lazyProduct(loads));
  });
}

// The second derivative of zoom(m) · w, where w = forces : sides is linear in the corners.
Eigen::Matrix<double, 6, 6> SphereSpace::zoom_curvature(const Image& image, const Mat3& forces,
                                                        const Sides& rest,
                                                        const Index* nodes) const {
  const Pair sides_of_corners = kConeOfCorners.leftCols<2>();
  const double w = on_zoom(forces, image.cone);
  const auto dw = along_tangents(forces.leftCols<2>() * sides_of_corners.transpose(), nodes);
  const auto dm = along_tangents(image.m_slopes, nodes);
  const Pair gradients = sides_of_corners * rest.inverse();
  const Mat3 ddm = gradients * gradients.transpose();
  Eigen::Matrix<double, 6, 6> curvature =
      image.zoom.first * (dm * dw.transpose() + dw * dm.transpose()) +
      w * image.zoom.second * dm * dm.transpose();
  for (int k = 0; k < 9; ++k) {
    const int a = k / 3, b = k % 3;
    curvature.block<2, 2>(2 * a, 2 * b) += w * image.zoom.first * ddm(a, b) *
                                           charts_[nodes[a]].tangents.transpose() *
                                           charts_[nodes[b]].tangents;
  }
  return curvature;
}

// The projection adds minus the outward part of a vertex's gradient to its diagonal. The zoom's
// part has no sign, so a projected Hessian leaves it out.
void SphereSpace::add_curvature(ConstVectorView x, std::span<const Forces> forces,
                                double clamping) {
  std::vector<double> inward(charts_.size());
  for (Index patch = 0; patch < std::ssize(patches()); ++patch) {
    load(patch, x);
    for_each_lane(patch, [&](int lane, const Index* nodes) {
      const Image& image = images_[lane];
      const Mat3 on_cone = matrix_in_lane(forces[patch], lane);
      const Mat3 pulls = corner_forces(image, on_cone);
      for (int a = 0; a < 3; ++a) inward[nodes[a]] -= pulls.col(a).dot(image.corners.col(a));
      if (clamping == 1 || zoom_.is_none()) return;
      const Sides& rest = rests_[patch * kLanes + lane];
      add_matrix(patch, lane, nodes, (1 - clamping) * zoom_curvature(image, on_cone, rest, nodes));
    });
  }
  for (Index node = 0; node < piece().owned_nodes; ++node) {
    const double stiffness = inward[node] - clamping * std::min(inward[node], 0.0);
    sparse_block().matrix().add(node, node, stiffness * Mat3::Identity());
  }
}

}  // namespace pliant
