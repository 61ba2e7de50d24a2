#pragma once

#include <span>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// Where part `part` starts, when `count` things are dealt into `parts` runs of even length.
inline Index part_start(std::int64_t count, int part, int parts) {
  return static_cast<Index>(count * part / parts);
}

// Coordinates along the longest side of a box, so coarsely that round-off decides nothing: a
// lattice is cut in the same way in any unit, and anywhere.
class LongestSide {
 public:
  static constexpr int kBytes = 3;  // of a place

  explicit LongestSide(const Bounds& bounds);
  std::uint32_t place_of(const Vec3& point) const {
    return static_cast<std::uint32_t>((point[axis_] - start_) * scale_ + 0.4);
  }

 private:
  int axis_ = 0;
  double start_ = 0, scale_ = 0;
};

// Orders `ids` by recursive coordinate bisection, so that each of `parts` even runs is compact.
// The bisection goes on inside a part, which keeps neighbours close in memory.
void sort_by_bisection(std::span<Index> ids, std::span<const Vec3> points, int parts);

}  // namespace pliant
