#include "energy/pressure.hpp"

#include "space/cross_matrix.hpp"

namespace pliant {

Pressure::Pressure(const Points& points, SurfacePatch surface, Field field)
    : points_(points),
      surface_(std::move(surface)),
      field_(std::move(field)),
      weighted_(surface_.sides.size() * surface_.rule.size()),
      rest_(surface_.rest) {
  for (Vec3& position : rest_) position -= surface_.rest[0];
  start_ = rest_;
}

void Pressure::set_time(double time) {
  auto value = weighted_.begin();
  for (Index f = 0; f < surface_.sides.size(); ++f) {
    const CellVectors corners = gather(surface_.rest, surface_.sides[f]);
    for (const auto& [weight, shape] : surface_.rule) {
      *value++ = weight * field_(corners.lazyProduct(shape.value), time);
    }
  }
  work_before_ = 0;
}

Pressure::Positions Pressure::positions(ConstVectorView x) const {
  Positions at = points_.displacements(x, surface_.nodes);
  for (size_t k = 0; k < at.size(); ++k) at[k] += rest_[k];
  return at;
}

std::vector<Vec3> Pressure::resistance(const Positions& at) const {
  std::vector<Vec3> forces(at.size(), Vec3::Zero());
  auto value = weighted_.begin();
  for (Index f = 0; f < surface_.sides.size(); ++f) {
    const CellVectors corners = gather(at, surface_.sides[f]);
    for (const QuadraturePoint& point : surface_.rule) {
      const Vec3 force = *value++ * area_vector(surface_.dimension, corners, point.shape);
      for (int a = 0; const Index node : surface_.sides[f])
        forces[node] += point.shape.value[a++] * force;
    }
  }
  forces.resize(surface_.owned);
  return forces;
}

// Along a straight step the forces are quadratic, so Simpson's rule is exact.
double Pressure::work_to(const Positions& end) const {
  Positions middle(end.size());
  for (size_t k = 0; k < end.size(); ++k) middle[k] = (start_[k] + end[k]) / 2;
  const std::array forces{resistance(start_), resistance(middle), resistance(end)};
  double work = work_before_;
  for (Index k = 0; k < surface_.owned; ++k) {
    work += (forces[0][k] + 4 * forces[1][k] + forces[2][k]).dot(end[k] - start_[k]) / 6;
  }
  return work;
}

double Pressure::evaluate(ConstVectorView x, VectorView gradient) const {
  const Positions at = positions(x);
  points_.add_forces(surface_.owned_nodes(), resistance(at), gradient);
  return work_to(at);
}

double Pressure::safe_step(ConstVectorView x, ConstVectorView /*d*/) {
  Positions at = positions(x);
  work_before_ = work_to(at);
  start_ = std::move(at);
  return 1;
}

// It is indefinite on every facet, so a projected Hessian leaves it out.
void Pressure::add_hessian(ConstVectorView x, Hessian kind) const {
  if (kind != Hessian::exact) return;
  const Positions at = positions(x);
  const int n = surface_.sides.nodes_per_facet;
  std::vector<Coupling> couplings;
  auto value = weighted_.begin();
  for (Index f = 0; f < surface_.sides.size(); ++f) {
    const auto side = surface_.sides[f];
    const CellVectors corners = gather(at, side);
    std::vector<Mat3> blocks(static_cast<size_t>(n) * n, Mat3::Zero());
    for (const auto& [weight, shape] : surface_.rule) {
      Mat3 tangents = corners.lazyProduct(shape.slope.transpose());
      if (surface_.dimension == 2) tangents.col(1) = Vec3::UnitZ();
      for (int b = 0; b < n; ++b) {
        const Mat3 turn = *value * cross_matrix(shape.slope(1, b) * tangents.col(0) -
                                                shape.slope(0, b) * tangents.col(1));
        for (int a = 0; a < n; ++a) blocks[a * n + b] += shape.value[a] * turn;
      }
      ++value;
    }
    for (int a = 0; a < n; ++a) {
      for (int b = 0; b < n && side[a] < surface_.owned; ++b) {
        couplings.push_back({surface_.nodes[side[a]], surface_.nodes[side[b]],
                             (blocks[a * n + b] + blocks[b * n + a].transpose()) / 2});
      }
    }
  }
  points_.add_stiffness(couplings);
}

}  // namespace pliant
