#include "analysis/maps/tutte.hpp"

#include <Eigen/LU>

#include <numbers>

#include "algebra/laplacian.hpp"
#include "analysis/maps/map_input.hpp"
#include "geometry/maps/stretches.hpp"

namespace pliant {
namespace {

constexpr int kMostReweightings = 40;
constexpr double kOpenEnough = 1e-2;   // the smallest ratio of areas
constexpr double kWorthRepeating = 4;  // the factor by which a round raised it

// Cotangents, which keep angles, as far as they are positive and moderate.
Vec3 side_weights(const Sides& rest) {
  const Vec2 a = rest.col(0), b = rest.col(1);
  const Vec3 cotangents = Vec3(a.dot(b), a.dot(a - b), b.dot(b - a)) / rest.determinant();
  return cotangents.cwiseMax(0.05).cwiseMin(1e3);
}

}  // namespace

std::vector<Vec2> on_unit_circle(const Sheet& sheet, std::span<const Index> loop) {
  const double length = loop_length(sheet, loop);
  std::vector<double> arcs;
  double total = 0;
  for (Index from = loop.back(); const Index to : loop) {
    const double side = (sheet.vertices[to] - sheet.vertices[std::exchange(from, to)]).norm();
    arcs.push_back(total += std::max(side, 0.01 * length / loop.size()));
  }
  std::vector<Vec2> points;
  points.reserve(arcs.size());
  for (const double arc : arcs) {
    const double angle = 2 * std::numbers::pi * arc / total;
    points.emplace_back(std::cos(angle), std::sin(angle));
  }
  return points;
}

// Tutte's map shrinks a limb exponentially along its length, soon beyond what a double holds. So
// the springs are weakened where the map came out small, which lets the others pull those parts
// open.
std::vector<Vec2> tutte_map(const Sheet& sheet, std::span<const std::vector<Index>> loops) {
  // A fan keeps each hole open, and convex enough.
  Sheet disc = sheet;
  for (const auto& hole : loops.subspan(1)) cap_loop(disc, hole);
  const double radius = std::sqrt(sheet.area() / std::numbers::pi);
  Matrix positions = Matrix::Zero(std::ssize(disc.vertices), 2);
  std::vector<bool> is_held(disc.vertices.size());
  for (size_t k = 0; const Vec2& point : on_unit_circle(sheet, loops[0])) {
    positions.row(loops[0][k]) = radius * point;
    is_held[loops[0][k++]] = true;
  }
  std::vector<Sides> rests;
  std::vector<Vec3> weights;
  for (Index t = 0; t < std::ssize(disc.triangles); ++t)
    weights.push_back(side_weights(rests.emplace_back(with_shape(sides_of(disc.corners(t))))));

  Laplacian springs(disc.triangles, is_held);
  const auto at = [&](Index v) -> Vec2 { return positions.row(v); };
  std::vector<Vec2> best;
  double last_smallest = 0;
  for (int round = 0; round < kMostReweightings && springs.relax(weights, positions); ++round) {
    // Ratios of areas, over the triangles around each vertex.
    std::vector<Vec2> areas(disc.vertices.size(), Vec2::Zero());
    bool is_valid = true;
    for (size_t t = 0; const auto& [a, b, c] : disc.triangles) {
      const Sides image = sides_of(at(a), at(b), at(c));
      is_valid &= image.determinant() > 1e-14 * radius * image.norm();
      const Vec2 both(std::abs(image.determinant()), rests[t++].determinant());
      for (const Index v : {a, b, c}) areas[v] += both;
    }
    double smallest = 1;
    for (const Vec2& both : areas) smallest = std::min(smallest, both[0] / both[1]);

    if (is_valid) {
      best.resize(sheet.vertices.size());
      for (Index v = 0; v < std::ssize(best); ++v) best[v] = at(v);
      if (smallest > kOpenEnough || smallest < kWorthRepeating * last_smallest) break;
      last_smallest = smallest;
    }
    for (size_t t = 0; const auto& [a, b, c] : disc.triangles) {
      const Vec2 both = areas[a] + areas[b] + areas[c];
      weights[t++] *= std::max(both[0] / both[1], 1e-24);
    }
  }
  return best;
}

}  // namespace pliant
