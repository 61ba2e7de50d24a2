#include "analysis/atlas/shrinkage.hpp"

#include <numbers>
#include <numeric>
#include <optional>

#include "algebra/laplacian.hpp"
#include "geometry/maps/stretches.hpp"

namespace pliant::atlas {
namespace {

using Complex = std::complex<double>;
using Corners = std::array<Complex, 3>;

double inner(Complex a, Complex b) { return a.real() * b.real() + a.imag() * b.imag(); }

// Corner 0 is at the origin, and corner 1 anywhere.
double flat_area(const Corners& z) { return (std::conj(z[1]) * z[2]).imag() / 2; }

// The gradient of the linear function that is 1 at corner k, and 0 at the others.
Complex hat_slope(const Corners& z, int k) {
  return Complex(0, 0.5 / flat_area(z)) * (z[(k + 2) % 3] - z[(k + 1) % 3]);
}

Graph graph_of_unknowns(const Sheet& sheet, std::span<const Index> unknowns) {
  const Index count = std::ranges::max(unknowns) + 1;
  std::vector<Index> own;
  return {count, count, static_cast<Index>(sheet.triangles.size()), [&](Index t) {
            own.clear();
            for (const Index v : sheet.triangles[t]) {
              if (unknowns[v] >= 0) own.push_back(unknowns[v]);
            }
            return std::span<const Index>(own);
          }};
}

// −Δ, with the cotangent weights. Vertices may share an unknown, and those with −1 are held at 0.
class Poisson {
 public:
  Poisson(const Sheet& sheet, std::span<const Corners> flat, std::vector<Index> unknowns)
      : unknowns_(std::move(unknowns)) {
    const Graph graph = graph_of_unknowns(sheet, unknowns_);
    if (graph.rows() == 0) return;
    std::vector<double> entries(graph.entries());
    for (size_t t = 0; const auto& corners : sheet.triangles) {
      const Corners& z = flat[t++];
      const Corners slopes{hat_slope(z, 0), hat_slope(z, 1), hat_slope(z, 2)};
      for (int k = 0; k < 9; ++k) {
        const Index row = unknowns_[corners[k / 3]], column = unknowns_[corners[k % 3]];
        if (row < 0 || column < 0) continue;
        entries[graph.start(row) + graph.place(row, column)] +=
            flat_area(z) * inner(slopes[k / 3], slopes[k % 3]);
      }
    }
    factor_.emplace(factor_for(graph));
    if (!factor_->factor(entries.data())) factor_.reset();
  }

  // From loads on the vertices to values at them. All zero if round-off made the matrix singular.
  Vector solve(const Vector& loads) {
    Vector values = Vector::Zero(loads.size());
    if (!factor_) return values;
    Vector summed = values, solved = values;
    for (Index v = 0; v < loads.size(); ++v) {
      if (unknowns_[v] >= 0) summed[unknowns_[v]] += loads[v];
    }
    factor_->solve(summed.data(), solved.data());
    for (Index v = 0; v < loads.size(); ++v) {
      if (unknowns_[v] >= 0) values[v] = solved[unknowns_[v]];
    }
    return values;
  }

 private:
  std::vector<Index> unknowns_;
  std::optional<FrontFactor> factor_;
};

// A hole counts as one vertex, which has all the curvature that its lid would have.
std::vector<Index> unknowns_inside_rim(const Chart& chart) {
  constexpr Index kInside = -2;
  std::vector<Index> unknowns(chart.sheet.vertices.size(), kInside);
  Index count = -1;
  for (const auto& loop : chart.loops) {
    for (const Index v : loop) unknowns[v] = count;
    ++count;
  }
  for (Index& unknown : unknowns) {
    if (unknown == kInside) unknown = count++;
  }
  return unknowns;
}

}  // namespace

Shrinkage::Shrinkage(const Chart& chart)
    : chart_(chart), areas_(Vector::Zero(std::ssize(chart.sheet.vertices))) {
  using std::numbers::pi;
  Vector curvatures = Vector::Constant(areas_.size(), 2 * pi);
  for (const auto& loop : chart.loops) {
    for (const Index v : loop) curvatures[v] = pi + 2 * pi / loop.size();
  }
  flat_.reserve(chart.triangles.size());
  for (Index t = 0; const auto& corners : chart.sheet.triangles) {
    const Sides sides = with_shape(sides_of(chart.sheet.corners(t++)));
    const Corners& z =
        flat_.emplace_back(Corners{0.0, {sides(0, 0), sides(1, 0)}, {sides(0, 1), sides(1, 1)}});
    for (int k = 0; k < 3; ++k) {
      curvatures[corners[k]] -=
          std::atan2(2 * flat_area(z), inner(z[(k + 1) % 3] - z[k], z[(k + 2) % 3] - z[k]));
      areas_[corners[k]] += flat_area(z) / 3;
    }
  }
  Poisson poisson(chart.sheet, flat_, unknowns_inside_rim(chart));
  u_ = poisson.solve(curvatures);
  reach_ = poisson.solve(areas_.cwiseProduct(u_));
}

// In a cap, a strip and a cone, the mean square strain is 1/12, 1/12 and 1/4 of the mean of u².
double Shrinkage::distortion() const {
  return std::sqrt(areas_.dot(u_.cwiseAbs2()) / areas_.sum() / 8);
}

std::vector<Peak> Shrinkage::peaks() const {
  std::vector<bool> is_topped(u_.size());
  for (Index side = 0; side < std::ssize(chart_.twins); ++side) {
    const Index a = tail_of(chart_.sheet, side), b = head_of(chart_.sheet, side);
    if ((u_[b] - u_[a]) * u_[a] > 0) is_topped[a] = true;
  }
  std::vector<Peak> found;
  for (Index v = 0; v < u_.size(); ++v) {
    if (!is_topped[v] && u_[v] != 0)
      found.push_back({v, std::abs(u_[v]) / 2, std::abs(u_[v] * reach_[v]) / 8});
  }
  return found;
}

// The angle by which a conformal map turns is the harmonic conjugate of −u. Carried from triangle
// to triangle through the middles of their sides, it closes exactly around each vertex.
std::vector<Complex> Shrinkage::turns() const {
  const auto direction_at = [&](Index side) {
    const Corners& z = flat_[side / 3];
    Complex slope = 0;
    for (int k = 0; k < 3; ++k) slope -= u_[chart_.sheet.triangles[side / 3][k]] * hat_slope(z, k);
    const Complex tail = z[side % 3], head = z[(side + 1) % 3];
    const Complex from_centre = (tail + head) / 2.0 - (z[1] + z[2]) / 3.0;
    return std::arg(head - tail) + inner(Complex(0, 1) * slope, from_centre);
  };
  std::vector<Complex> turned(flat_.size());
  turned[0] = 1;
  std::vector<Index> reached{0};
  for (size_t k = 0; k < reached.size(); ++k) {
    const Index t = reached[k];
    for (Index side = 3 * t; side < 3 * t + 3; ++side) {
      const Index twin = chart_.twins[side];
      if (twin < 0 || turned[twin / 3] != 0.0) continue;
      turned[twin / 3] = -turned[t] * std::polar(1.0, direction_at(side) - direction_at(twin));
      reached.push_back(twin / 3);
    }
  }
  return turned;
}

std::vector<Vec2> Shrinkage::guess() const {
  Vector pull_x = Vector::Zero(u_.size()), pull_y = pull_x;
  for (size_t t = 0; const Complex turn : turns()) {
    for (int k = 0; k < 3; ++k) {
      const Complex pull = flat_area(flat_[t]) * turn * hat_slope(flat_[t], k);
      pull_x[chart_.sheet.triangles[t][k]] += pull.real();
      pull_y[chart_.sheet.triangles[t][k]] += pull.imag();
    }
    ++t;
  }
  std::vector<Index> all_but_first(u_.size());
  std::iota(all_but_first.begin(), all_but_first.end(), -1);
  Poisson poisson(chart_.sheet, flat_, std::move(all_but_first));
  const Vector x = poisson.solve(pull_x), y = poisson.solve(pull_y);
  std::vector<Vec2> map;
  map.reserve(x.size());
  for (Index v = 0; v < x.size(); ++v) map.emplace_back(x[v], y[v]);
  return map;
}

}  // namespace pliant::atlas
