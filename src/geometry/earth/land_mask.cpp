#include "geometry/earth/land_mask.hpp"

#include <algorithm>
#include <cmath>

namespace pliant {
namespace {

constexpr int kCellsPerDegree = 4;
constexpr int kMaskColumns = 360 * kCellsPerDegree, kMaskRows = 180 * kCellsPerDegree;

Vec2 in_mask_cells(const LonLat& place) { return kCellsPerDegree * (place + Vec2(0, 90)); }

// Columns wrap around, and each is stored from the south.
size_t mask_cell(double x, double y) {
  const int column = (static_cast<int>(std::floor(x)) % kMaskColumns + kMaskColumns) % kMaskColumns;
  return column * kMaskRows + std::clamp(static_cast<int>(y), 0, kMaskRows - 1);
}

// For each cell, the rings entered less those left on the way north from the centre below.
std::vector<int> rings_entered(std::span<const Course> rings) {
  std::vector<int> entered(kMaskColumns * kMaskRows);
  for (const Course& ring : rings) {
    for (Vec2 from = in_mask_cells(ring.back()); const LonLat& place : ring) {
      const Vec2 to = in_mask_cells(place);
      const double west = std::min(from.x(), to.x()), east = std::max(from.x(), to.x());
      for (auto column = std::lround(std::ceil(west - 0.5)); column < east - 0.5; ++column) {
        const double y = std::lerp(from.y(), to.y(), (column + 0.5 - from.x()) / (to - from).x());
        if (y + 0.5 < kMaskRows) entered[mask_cell(column, y + 0.5)] += to.x() > from.x() ? 1 : -1;
      }
      from = to;
    }
  }
  return entered;
}

}  // namespace

LandMask::LandMask(const EarthOutline& land) {
  for (int depth = 0; const int entered : rings_entered(land.rings)) {
    depth = (is_land_.size() % kMaskRows == 0 ? 0 : depth) + entered;
    is_land_.push_back(depth > 0);
  }
  for (const Course& line : land.lines) {
    for (const LonLat& place : in_short_steps(line, false)) {
      const Vec2 at = in_mask_cells(place);
      is_land_[mask_cell(at.x(), at.y())] = true;
    }
  }
}

double LandMask::share_of_arc(const Vec3& from, const Vec3& to, int samples) const {
  const Vec3 axis = from.cross(to);
  const Eigen::Quaterniond half_step(
      Eigen::AngleAxisd(std::atan2(axis.norm(), from.dot(to)) / (2 * samples), axis.normalized()));
  const Mat3 step = (half_step * half_step).toRotationMatrix();
  int count = 0;
  Vec3 direction = half_step * from;
  for (int k = 0; k < samples; ++k, direction = step * direction) {
    const Vec2 at = in_mask_cells(place_toward(direction));
    count += is_land_[mask_cell(at.x(), at.y())] ? 1 : 0;
  }
  return static_cast<double>(count) / samples;
}

}  // namespace pliant
