#pragma once

#include <array>
#include <span>

#include "base/types.hpp"

namespace pliant {

// A vertex against a vertex, a segment or a triangle, or a segment against another.
struct Pair {
  std::array<Index, 4> vertices;  // those of the first side, then the second's; spare ones repeat
  std::int8_t first, second;      // how many each side has
  bool is_plane = false;          // the second side goes on without end, and is solid behind
  bool counts_once = false;       // the vertex is weighed once, however many facets it is near
  double thickness = 0;           // by which the gap is less than the distance
  double reach = 0;               // the gap at which the barrier starts
  double area = 0;                // that it stands for, at rest

  int size() const { return first + second; }
};

using Corners = std::array<Vec3, 4>;

inline Corners corners_of(const Pair& pair, std::span<const Vec3> all) {
  const auto& [a, b, c, d] = pair.vertices;
  return {all[a], all[b], all[c], all[d]};
}

// The two closest points of a pair's sides.
struct Closest {
  // They sum to 1 on the first side, and to −1 on the second. A corner that has no part in the
  // closest feature has exactly 0.
  std::array<double, 4> weights;
  Vec3 normal;  // from the second side to the first
  double gap;
};

Closest closest(const Pair& pair, const Corners& at);

// How long the corners can go on, up to `limit`, before the gap is down to about `least`. The gap
// is above `least` all the way. `start` is closest(pair, at).
double time_to_close(const Pair& pair, const Corners& at, const Corners& motion, Closest start,
                     double least, double limit);

}  // namespace pliant
