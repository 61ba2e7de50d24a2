#include "geometry/maps/growing_map.hpp"

#include <cmath>

#include "base/sort_unique.hpp"
#include "geometry/maps/cone.hpp"

namespace pliant {

GrowingMap::GrowingMap(const Sheet& sheet, double thickness)
    : collapses_(sheet),
      rest_{sheet.vertices, 1, thickness},
      points_(sheet.vertices.size(), Vec3::UnitZ()) {
  const std::span<const Index> base = collapses_.ring(collapses_.vertices()[0]);
  for (int k = 0; k < 3; ++k) {
    const double angle = 2 * std::numbers::pi * k / 3;
    points_[base[k]] = Vec3(std::cos(angle), std::sin(angle), -std::sqrt(0.125)).normalized();
  }
}

bool GrowingMap::grow_to(size_t vertices) {
  constexpr int kSweeps = 8, kSteps = 6;
  Fan fan;
  while (!is_whole() && collapses_.vertices().size() < vertices) {
    rest_.scale = std::min(std::sqrt(kSphereArea / coarse_sheet().area()), 1e3);
    for (const Index v : collapses_.take_round()) {
      collapses_.restore(v);
      fan.gather(v, collapses_.ring(v), rest_, points_);
      const std::optional<Vec3> place = fan.place_beside_first();
      if (!place) return false;
      points_[v] = fan.relaxed(*place, kSteps);
    }
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (const Index v : collapses_.vertices()) {
        fan.gather(v, collapses_.ring(v), rest_, points_);
        points_[v] = fan.relaxed(points_[v], 1);
      }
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

void thin_slivers(const Sheet& sheet, double thickness, std::span<Vec3> points) {
  constexpr int kSweeps = 20, kSteps = 4;
  std::vector<Index> corners;
  for (Index t = 0; const auto& triangle : sheet.triangles) {
    const Sides sides = sides_of(sheet.corners(t++));
    if (thickened(sides, thickness) != thickened(sides, 0))
      corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  sort_unique(corners);
  const auto rings = rings_of(sheet);
  Fan fan;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (const Index v : corners) {
      fan.gather(v, rings[v], {sheet.vertices}, points);
      points[v] = fan.relaxed(points[v], kSteps);
    }
  }
}

}  // namespace pliant
