#include "contact/barrier.hpp"

#include "space/cross_matrix.hpp"

namespace pliant {
namespace {

// The closest points of nearly parallel edges jump, so their barrier fades out: by (2 − c/ε) c/ε,
// with c = |u × v|².
struct Mollifier {
  double value = 1;
  double slope = 0, curvature = 0;  // by c
  Vec3 u = Vec3::Zero(), v = Vec3::Zero();

  Mollifier(const Pair& pair, const SurfaceState& state) {
    if (pair.first != 2) return;
    const auto [a, b, c, d] = pair.vertices;
    u = state.positions[b] - state.positions[a];
    v = state.positions[d] - state.positions[c];
    const double epsilon = 1e-3 * (state.rest[b] - state.rest[a]).squaredNorm() *
                           (state.rest[d] - state.rest[c]).squaredNorm();
    const double ratio = u.cross(v).squaredNorm() / epsilon;
    if (ratio >= 1) return;
    value = (2 - ratio) * ratio;
    slope = 2 * (1 - ratio) / epsilon;
    curvature = -2 / (epsilon * epsilon);
  }
};

void add_mollifier_hessian(const Touch& touch, const Mollifier& m, Hessian kind, Springs& hessian) {
  const Vec3 twist = m.u.cross(m.v);
  Eigen::Matrix<double, 3, 12> twisting;  // ∂(u × v)
  twisting << cross_matrix(m.v), -cross_matrix(m.v), -cross_matrix(m.u), cross_matrix(m.u);
  const double pull = 2 * touch.energy() * m.slope;
  hessian.knots.push_back({touch.pair.vertices, pull * twisting.transpose().lazyProduct(twisting)});
  if (kind != Hessian::exact) return;

  const Eigen::Vector<double, 12> by_c = 2 * twisting.transpose().lazyProduct(twist);
  Eigen::Vector<double, 12> other = touch.energy() * m.curvature / 2 * by_c;
  for (int k = 0; k < 4; ++k)
    other.segment<3>(3 * k) -= touch.force() * m.slope * touch.at.weights[k] * touch.at.normal;
  Eigen::Matrix<double, 12, 12> half = by_c.lazyProduct(other.transpose());
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j)
      half.block<3, 3>(3 * i, 6 + 3 * j) += (i == j ? -pull : pull) * cross_matrix(twist);
  }
  hessian.knots.back().stiffness += half + half.transpose();
}

// The closest points slide along their features as the corners move. With orthonormal tangents e of
// those, the distance d has the curvature (|u|² − (n · u)² − Σ (e · u)²)/d − 2 u · τ − d |τ|².
void add_turning_hessian(const Touch& touch, double force, std::span<const Vec3> positions,
                         Springs& hessian) {
  const auto& [pair, at, scale, carried] = touch;
  const Corners x = corners_of(pair, positions);
  Eigen::Matrix<double, 3, 4> slopes = Eigen::Matrix<double, 3, 4>::Zero();
  Mat3 around = Mat3::Identity() - at.normal * at.normal.transpose();
  int tangents = 0;
  for (int k = 0, base = -1; k < pair.size(); ++k) {
    if (k == pair.first) base = -1;
    if (at.weights[k] == 0 && !pair.is_plane) continue;
    if (base < 0) {
      base = k;
      continue;
    }
    const Vec3 side = x[k] - x[base];
    const Vec3 tangent = around * side;
    if (tangent.squaredNorm() <= 1e-20 * side.squaredNorm()) continue;
    Eigen::RowVector4d change = -side.transpose() * slopes;
    change[k] += 1;
    change[base] -= 1;
    slopes += tangent * change / tangent.squaredNorm();
    around -= tangent * tangent.transpose() / tangent.squaredNorm();
    ++tangents;
  }
  const double distance = at.gap + pair.thickness;
  if (tangents > 0)
    hessian.tilts.push_back(
        {pair.vertices, at.weights, at.normal, slopes, force, force * distance});
  const bool is_flat = tangents == hessian.dimension() - 1;
  if (!is_flat)
    hessian.springs.push_back({pair.vertices, at.weights, -force / distance * around, false});
}

}  // namespace

double add_barrier_gradient(const Touch& touch, const SurfaceState& state,
                            std::span<Vec3> gradient) {
  const auto& vertices = touch.pair.vertices;
  const Mollifier m(touch.pair, state);
  const double energy = touch.energy();
  const Vec3 push = m.value * touch.force() * touch.at.normal;
  for (int k = 0; k < 4; ++k) gradient[vertices[k]] -= touch.at.weights[k] * push;
  if (m.slope != 0) {
    const Vec3 twist = 2 * energy * m.slope * m.u.cross(m.v);
    gradient[vertices[0]] -= m.v.cross(twist);
    gradient[vertices[1]] += m.v.cross(twist);
    gradient[vertices[2]] -= twist.cross(m.u);
    gradient[vertices[3]] += twist.cross(m.u);
  }
  return m.value * energy;
}

void add_barrier_hessian(const Touch& touch, const SurfaceState& state, Hessian kind,
                         Springs& hessian) {
  const Mollifier m(touch.pair, state);
  const Mat3 pressing = m.value * touch.stiffness() * touch.at.normal * touch.at.normal.transpose();
  const auto add = [&](double share, bool is_firm) {
    if (share != 0)
      hessian.springs.push_back({touch.pair.vertices, touch.at.weights, share * pressing, is_firm});
  };
  add(touch.carried, true);
  if (m.slope != 0) add_mollifier_hessian(touch, m, kind, hessian);
  if (kind != Hessian::exact) return;
  add(1 - touch.carried, false);
  add_turning_hessian(touch, m.value * touch.force(), state.positions, hessian);
}

double normal_force(const Touch& touch, const SurfaceState& state) {
  return touch.carried * Mollifier(touch.pair, state).value * touch.force();
}

}  // namespace pliant
