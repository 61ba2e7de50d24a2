#include "energy/indentation.hpp"

#include <numbers>

#include "geometry/boundary.hpp"

namespace pliant {

Indentation::Indentation(AxisymmetricSpace& space, const Indenter& indenter, double modulus)
    : space_(space), indenter_(indenter) {
  // Areas are those at rest, and under a deep poke the top grows tenfold.
  constexpr double kStiffnessOfCells = 300;
  const Facets edges = boundary_facets(space.section());
  double shortest = HUGE_VAL;
  for (Index e = 0; e < edges.size(); ++e) {
    const CellVectors nodes = gather(space.section().nodes, edges[e]);
    if (!nodes.row(1).isZero(0)) continue;
    add_spots(edges[e], nodes);
    shortest = std::min(shortest, std::abs(nodes(0, 1) - nodes(0, 0)));
  }
  pressure_per_overlap_ = kStiffnessOfCells * modulus / shortest;
}

// They are so close that the indenter cannot sink between two, and one is on the axis.
void Indentation::add_spots(std::span<const Index> edge, const CellVectors& nodes) {
  const double length = std::abs(nodes(0, 1) - nodes(0, 0));
  const int count = static_cast<int>(std::clamp(8 * length / indenter_.edge_radius, 6.0, 16.0));
  for (int k = 0; k <= count; ++k) {
    const Vec3 shares = shape_at(1, 2, {static_cast<double>(k) / count, 0, 0}).value;
    const double radius = nodes.row(0).dot(shares);
    const double area = 2 * std::numbers::pi * std::max(radius, length) * length / count;
    spots_.push_back({{edge[0], edge[1], edge[2]}, shares, {radius, 0}, area});
  }
}

// The indenter is all that lies within `edge_radius` of its core, a narrower cylinder.
std::vector<Indentation::Touch> Indentation::touches(ConstVectorView x, Hessian kind) const {
  const double radius = indenter_.edge_radius;
  std::vector<Touch> found;
  for (const Spot& spot : spots_) {
    // From where the flat part ends, which keeps the digits of a shallow touch.
    Vec2 at = spot.rest - Vec2(indenter_.flat_radius(), -depth_);
    for (int a = 0; a < 3; ++a) at += spot.shares[a] * x.segment<2>(2 * spot.nodes[a]);
    const Vec2 from_core(at.x(), at.y() - radius);
    const bool is_at_edge = from_core.x() > 0 && from_core.y() < 0;
    const bool is_beside = !is_at_edge && from_core.x() > -from_core.y();
    const Vec2 normal = is_at_edge ? from_core.normalized() : is_beside ? Vec2(1, 0) : Vec2(0, -1);
    const double distance = normal.dot(from_core);
    const double overlap = is_at_edge
                               ? (2 * radius * at.y() - at.squaredNorm()) / (radius + distance)
                           : is_beside ? radius - at.x()
                                       : at.y();
    if (overlap <= 0) continue;
    Mat2 stiffness = normal * normal.transpose();
    if (is_at_edge && kind == Hessian::exact)
      stiffness -= overlap / distance * (Mat2::Identity() - stiffness);
    const double spring = pressure_per_overlap_ * spot.area;
    found.push_back(
        {spot, spring * overlap * overlap / 2, -spring * overlap * normal, spring * stiffness});
  }
  return found;
}

double Indentation::evaluate(ConstVectorView x, VectorView gradient) const {
  double energy = 0;
  for (const Touch& touch : touches(x)) {
    energy += touch.energy;
    for (int a = 0; a < 3; ++a)
      gradient.segment<2>(2 * touch.spot.nodes[a]) += touch.spot.shares[a] * touch.gradient;
  }
  return energy;
}

void Indentation::add_hessian(ConstVectorView x, Hessian kind) const {
  Mat3 block = Mat3::Zero();
  for (const Touch& touch : touches(x, kind)) {
    const Spot& spot = touch.spot;
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) {
        if (spot.nodes[b] < spot.nodes[a]) continue;  // the matrix mirrors its upper blocks
        block.topLeftCorner<2, 2>() = spot.shares[a] * spot.shares[b] * touch.stiffness;
        space_.matrix().add(spot.nodes[a], spot.nodes[b], block);
      }
    }
  }
}

// To lower the indenter is to raise the spots.
double Indentation::force(ConstVectorView x) const {
  double sum = 0;
  for (const Touch& touch : touches(x)) sum += touch.gradient.y();
  return sum;
}

Vector Indentation::gradient_by_depth(ConstVectorView x) const {
  Vector change = Vector::Zero(x.size());
  for (const Touch& touch : touches(x)) {
    for (int a = 0; a < 3; ++a)
      change.segment<2>(2 * touch.spot.nodes[a]) += touch.spot.shares[a] * touch.stiffness.col(1);
  }
  return change;
}

}  // namespace pliant
