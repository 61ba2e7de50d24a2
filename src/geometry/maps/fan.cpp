#include "geometry/maps/fan.hpp"

#include <Eigen/LU>

#include <cmath>

#include "geometry/maps/cone.hpp"

namespace pliant {

// The weights are the cotangents of the rest shape.
void Fan::gather(Index v, std::span<const Index> ring, const Rest& rest,
                 std::span<const Vec3> points) {
  wedges_.clear();
  for (Index a = ring.back(); const Index b : ring) {
    const Sides given =
        rest.scale * sides_of({rest.vertices[v], rest.vertices[a], rest.vertices[b]});
    const Sides shape = thickened(given, rest.thickness);
    const double twice = shape.determinant(), both = shape.col(0).dot(shape.col(1));
    const Vec3 side = points[b] - points[a];
    wedges_.push_back({.a = points[a],
                       .b = points[b],
                       .normal = points[a].cross(side),
                       .pull_a = (shape.col(1).squaredNorm() - both) / twice,
                       .pull_b = (shape.col(0).squaredNorm() - both) / twice,
                       .rest_of_dirichlet = both / twice * side.squaredNorm(),
                       .twice_area = twice});
    a = b;
  }
}

double Fan::energy_at(const Vec3& p) const {
  double energy = 0;
  for (const Wedge& wedge : wedges_) {
    const double shrinkage = wedge.twice_area / wedge.volume(p);
    if (!(shrinkage > 0)) return std::numeric_limits<double>::infinity();
    energy += wedge.dirichlet(p) * (1 + shrinkage * shrinkage);
  }
  return energy;
}

// Opens both empty triangles alike, and goes part of the way to the first flip.
std::optional<Vec3> Fan::place_beside_first() const {
  const Vec3 from = wedges_[0].b;
  const Vec3 heading =
      (wedges_[0].normal.normalized() + wedges_[1].normal.normalized()).normalized();
  double reach = 1;
  for (const Wedge& wedge : std::span(wedges_).subspan(2)) {
    reach = std::min(reach, std::max((wedge.a - from).norm(), (wedge.b - from).norm()));
    const double slope = wedge.normal.dot(heading);
    if (slope < 0) reach = std::min(reach, -wedge.volume(from) / slope);
  }
  const Vec3 place = (from + reach / 3 * heading).normalized();
  return std::isfinite(energy_at(place)) ? std::optional(place) : std::nullopt;
}

// In the tangent plane, by the parts of the Hessian that are always positive.
Vec3 Fan::newton_step(const Vec3& p) const {
  Eigen::Matrix<double, 3, 2> tangents;
  tangents.col(0) = p.unitOrthogonal();
  tangents.col(1) = p.cross(tangents.col(0));
  Vec3 gradient = Vec3::Zero();
  Eigen::Matrix2d hessian = Eigen::Matrix2d::Zero();
  for (const Wedge& wedge : wedges_) {
    const double inverse = 1 / wedge.volume(p), wall = std::pow(wedge.twice_area * inverse, 2);
    const double pressure = 2 * wedge.dirichlet(p) * wall * inverse;
    const Vec2 across = tangents.transpose() * wedge.normal;
    gradient += 2 * (1 + wall) * (wedge.pull_a * (p - wedge.a) + wedge.pull_b * (p - wedge.b)) -
                pressure * wedge.normal;
    hessian += 3 * pressure * inverse * across * across.transpose();
    hessian.diagonal().array() += 2 * (1 + wall) * (wedge.pull_a + wedge.pull_b);
  }
  return -tangents * (hessian.inverse() * (tangents.transpose() * gradient));
}

Vec3 Fan::relaxed(Vec3 p, int steps) const {
  double energy = energy_at(p);
  for (bool has_fallen = true; has_fallen && steps > 0; --steps) {
    Vec3 step = newton_step(p);
    has_fallen = false;
    for (int halvings = 0; halvings < 8 && !has_fallen; ++halvings, step /= 2) {
      const Vec3 next = (p + step).normalized();
      const double there = energy_at(next);
      has_fallen = there < energy;
      if (has_fallen) std::tie(p, energy) = std::pair(next, there);
    }
  }
  return p;
}

}  // namespace pliant
