#include "geometry/maps/growing_map.hpp"

#include <Eigen/LU>

#include <cmath>

#include "geometry/maps/cone.hpp"
#include "geometry/maps/knob.hpp"

namespace pliant {

GrowingMap::GrowingMap(const Sheet& sheet, double thickness)
    : sheet_(sheet),
      thickness_(thickness),
      collapses_(sheet),
      points_(sheet.vertices.size(), Vec3::UnitZ()) {
  const std::span<const Index> base = collapses_.ring(collapses_.vertices()[0]);
  for (int k = 0; k < 3; ++k) {
    const double angle = 2 * std::numbers::pi * k / 3;
    points_[base[k]] = Vec3(std::cos(angle), std::sin(angle), -std::sqrt(0.125)).normalized();
  }
}

bool GrowingMap::grow_to(size_t vertices) {
  const int kSweeps = knob("SWEEPS", 3), kSteps = knob("STEPS", 6);
  while (!is_whole() && collapses_.vertices().size() < vertices) {
    scale_ = std::sqrt(kSphereArea / std::max(coarse_sheet().area(), 1e-6 * sheet_.area()));
    for (const Index v : collapses_.take_round()) {
      collapses_.restore(v);
      if (!place(v)) return false;
      relax(v, kSteps);
    }
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (const Index v : collapses_.vertices()) relax(v, 1);
    }
  }
  return true;
}

std::vector<Vec3> GrowingMap::coarse_points() const {
  std::vector<Vec3> points;
  for (const Index v : collapses_.vertices()) points.push_back(points_[v]);
  return points;
}

void GrowingMap::set_coarse_points(std::span<const Vec3> points) {
  for (size_t k = 0; const Index v : collapses_.vertices()) points_[v] = points[k++];
}

double GrowingMap::Wedge::dirichlet(const Vec3& p) const {
  return pull_a * (p - a).squaredNorm() + pull_b * (p - b).squaredNorm() + rest_of_dirichlet;
}

// The weights are the cotangents of the rest shape.
void GrowingMap::gather_wedges(Index v) {
  const std::span<const Index> ring = collapses_.ring(v);
  const std::vector<Vec3>& places = sheet_.vertices;
  wedges_.clear();
  for (Index a = ring.back(); const Index b : ring) {
    const Sides rest =
        with_shape(thickened(scale_ * sides_of({places[v], places[a], places[b]}), thickness_));
    const double twice = rest.determinant(), both = rest.col(0).dot(rest.col(1));
    const Vec3 side = points_[b] - points_[a];
    wedges_.push_back({.a = points_[a],
                       .b = points_[b],
                       .normal = points_[a].cross(side),
                       .pull_a = (rest.col(1).squaredNorm() - both) / twice,
                       .pull_b = (rest.col(0).squaredNorm() - both) / twice,
                       .rest_of_dirichlet = both / twice * side.squaredNorm(),
                       .twice_area = twice});
    a = b;
  }
}

// Symmetric Dirichlet in its plane form, |F|² (1 + J⁻²), with the cone's volume for J.
double GrowingMap::energy_at(const Vec3& p) const {
  double energy = 0;
  for (const Wedge& wedge : wedges_) {
    const double shrinkage = wedge.twice_area / wedge.volume(p);
    if (!(shrinkage > 0)) return std::numeric_limits<double>::infinity();
    energy += wedge.dirichlet(p) * (1 + shrinkage * shrinkage);
  }
  return energy;
}

// On the vertex that it had been merged into, only its two new triangles have no area. So it leaves
// from there between those two, and goes part of the way to the first flip.
bool GrowingMap::place(Index v) {
  gather_wedges(v);
  const Vec3 from = wedges_[0].b;
  const Vec3 one = wedges_[0].normal.normalized(), other = wedges_[1].normal.normalized();
  const Vec3 heading = (one + other).normalized();
  double reach = 1;
  for (const Wedge& wedge : std::span(wedges_).subspan(2)) {
    reach = std::min(reach, std::max((wedge.a - from).norm(), (wedge.b - from).norm()));
    const double slope = wedge.normal.dot(heading);
    if (slope < 0) reach = std::min(reach, -wedge.volume(from) / slope);
  }
  points_[v] = (from + reach / 3 * heading).normalized();
  return std::isfinite(energy_at(points_[v]));
}

// Newton's steps in the tangent plane, by the parts of the Hessian that are always positive.
void GrowingMap::relax(Index v, int steps) {
  gather_wedges(v);
  Vec3& p = points_[v];
  double energy = energy_at(p);
  for (bool is_falling = true; is_falling && steps > 0; --steps) {
    Eigen::Matrix<double, 2, 3> tangents;
    tangents.row(0) = p.unitOrthogonal();
    tangents.row(1) = p.cross(tangents.row(0).transpose());
    Vec3 gradient = Vec3::Zero();
    Eigen::Matrix2d hessian = Eigen::Matrix2d::Zero();
    for (const Wedge& wedge : wedges_) {
      const double inverse = 1 / wedge.volume(p), wall = std::pow(wedge.twice_area * inverse, 2);
      const double pressure = 2 * wedge.dirichlet(p) * wall * inverse;
      const Vec2 across = tangents * wedge.normal;
      gradient += 2 * (1 + wall) * (wedge.pull_a * (p - wedge.a) + wedge.pull_b * (p - wedge.b)) -
                  pressure * wedge.normal;
      hessian += 3 * pressure * inverse * across * across.transpose();
      hessian.diagonal().array() += 2 * (1 + wall) * (wedge.pull_a + wedge.pull_b);
    }
    Vec3 step = -tangents.transpose() * (hessian.inverse() * (tangents * gradient));
    is_falling = false;
    for (int halvings = 0; halvings < 8 && !is_falling; ++halvings, step /= 2) {
      const Vec3 next = (p + step).normalized();
      const double there = energy_at(next);
      is_falling = there < energy;
      if (is_falling) std::tie(p, energy) = std::pair(next, there);
    }
  }
}

}  // namespace pliant
