#include "space/axisymmetric.hpp"

#include <Eigen/LU>

#include <numbers>
#include <numeric>

namespace pliant {
namespace {

constexpr int kRingNodes = 6;
constexpr int kRingUnknowns = 2 * kRingNodes;

using RingLanes = Eigen::Array<double, kLanes, 1>;
Eigen::Map<RingLanes> ring_lanes(Lanes& lanes) { return Eigen::Map<RingLanes>(lanes); }
Eigen::Map<const RingLanes> ring_lanes(const Lanes& lanes) {
  return Eigen::Map<const RingLanes>(lanes);
}

}  // namespace

// With three samples a cell has fewer volumes to keep than unknowns to keep them with, so a nearly
// incompressible body does not lock.
AxisymmetricSpace::AxisymmetricSpace(Mesh section)
    : section_(std::move(section)),
      node_numbers_(section_.nodes.size()),
      layout_(Comm(MPI_COMM_SELF), static_cast<Index>(section_.nodes.size()), {}),
      graph_(layout_.size(), layout_.size(), section_.cell_count(),
             [&](Index c) { return section_.cell(c); }),
      block_({layout_, graph_, section_.nodes, node_numbers_}, 2, LinearMethod::direct),
      rule_(quadrature(2, 2, 2)) {
  std::iota(node_numbers_.begin(), node_numbers_.end(), 0);
  for (int q = 0; q < std::ssize(rule_); ++q) {
    const Shape& shape = rule_[q].shape;
    for (int u = 0; u < kRingUnknowns; ++u) {
      for (const int k : {0, 1}) links_.push_back({q, k, u % 2, u, shape.slope(k, u / 2)});
      if (u % 2 == 0) links_.push_back({q, 2, 2, u, shape.value[u / 2]});
    }
  }
  form_samples();
}

// The third coordinate ξ is the angle, along which the hoop's displacement has the slope r − R.
void AxisymmetricSpace::form_samples() {
  const Index patches = (section_.cell_count() + kLanes - 1) / kLanes;
  samples_.resize(patches * rule_.size());
  for (Index p = 0; p < patches; ++p) {
    const auto samples = std::span(samples_).subspan(p * rule_.size(), rule_.size());
    patches_.push_back({0, true, samples});
    for (int lane = 0; lane < cells_in(p); ++lane) {
      for (size_t q = 0; q < rule_.size(); ++q) {
        Mat3 j = jacobian(section_, p * kLanes + lane, rule_[q].shape);
        j(2, 2) = gather(section_.nodes, section_.cell(p * kLanes + lane))
                      .row(0)
                      .dot(rule_[q].shape.value);
        const Mat3 frame = j.inverse();
        samples[q].volume[lane] = 2 * std::numbers::pi * rule_[q].weight * j.determinant();
        for (int k = 0; k < 9; ++k) samples[q].frame[k / 3][k % 3][lane] = frame(k / 3, k % 3);
      }
    }
  }
}

int AxisymmetricSpace::cells_in(Index patch) const {
  return std::min(kLanes, section_.cell_count() - patch * kLanes);
}

Index AxisymmetricSpace::unknown_of(Index patch, int lane, int unknown) const {
  return 2 * section_.connectivity[(patch * kLanes + lane) * kRingNodes + unknown / 2] +
         unknown % 2;
}

void AxisymmetricSpace::get_slopes(Index patch, ConstVectorView x, Slopes* slopes) {
  Lanes local[kRingUnknowns]{};
  for (int lane = 0; lane < cells_in(patch); ++lane) {
    for (int u = 0; u < kRingUnknowns; ++u) local[u][lane] = x[unknown_of(patch, lane, u)];
  }
  std::fill_n(slopes, rule_.size(), Slopes{});
  for (const auto& [q, k, i, u, factor] : links_)
    ring_lanes(slopes[q].at[k][i]) += factor * ring_lanes(local[u]);
}

void AxisymmetricSpace::add_forces(Index patch, const Forces* forces, VectorView gradient) {
  Lanes local[kRingUnknowns]{};
  for (const auto& [q, k, i, u, factor] : links_)
    ring_lanes(local[u]) += factor * ring_lanes(forces[q].at[k][i]);
  for (int lane = 0; lane < cells_in(patch); ++lane) {
    for (int u = 0; u < kRingUnknowns; ++u) gradient[unknown_of(patch, lane, u)] += local[u][lane];
  }
}

void AxisymmetricSpace::add_tangents(Index patch, const Tangents* tangents) {
  Lanes local[kRingUnknowns][kRingUnknowns]{};
  const size_t per_sample = links_.size() / rule_.size();
  for (const Link& a : links_) {
    for (const Link& b : std::span(links_).subspan(a.sample * per_sample, per_sample)) {
      if (b.unknown < a.unknown) continue;
      ring_lanes(local[a.unknown][b.unknown]) +=
          a.factor * b.factor * ring_lanes(tangents[a.sample].at[a.k][b.k].at[a.i][b.i]);
    }
  }
  Mat3 block = Mat3::Zero();
  for (int lane = 0; lane < cells_in(patch); ++lane) {
    const auto nodes = section_.cell(patch * kLanes + lane);
    for (int a = 0; a < kRingNodes; ++a) {
      for (int b = 0; b < kRingNodes; ++b) {
        if (nodes[b] < nodes[a]) continue;  // the matrix mirrors its upper blocks
        for (int e = 0; e < 4; ++e) {
          const int row = 2 * a + e / 2;
          const int column = 2 * b + e % 2;
          block(e / 2, e % 2) = local[std::min(row, column)][std::max(row, column)][lane];
        }
        matrix().add(nodes[a], nodes[b], block);
      }
    }
  }
}

}  // namespace pliant
