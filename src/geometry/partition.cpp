#include "geometry/partition.hpp"

#include <algorithm>

namespace pliant {
namespace {

void split_longest_axis(std::span<Index> ids, size_t middle, std::span<const Vec3> points) {
  Bounds bounds;
  for (const Index id : ids) bounds.extend(points[id]);
  const LongestSide side(bounds);
  std::ranges::nth_element(ids, ids.begin() + middle, {},
                           [&](Index id) { return std::pair(side.place_of(points[id]), id); });
}

void bisect_within_part(std::span<Index> ids, std::span<const Vec3> points) {
  if (ids.size() <= 16) {
    std::ranges::sort(ids);
    return;
  }
  const size_t middle = ids.size() / 2;
  split_longest_axis(ids, middle, points);
  bisect_within_part(ids.first(middle), points);
  bisect_within_part(ids.subspan(middle), points);
}

void bisect_parts(std::span<Index> all, std::span<const Vec3> points, int first, int last,
                  int parts) {
  const Index begin = part_start(std::ssize(all), first, parts);
  const auto ids = all.subspan(begin, part_start(std::ssize(all), last, parts) - begin);
  if (last - first == 1 || ids.empty()) return bisect_within_part(ids, points);
  const int middle = (first + last) / 2;
  split_longest_axis(ids, part_start(std::ssize(all), middle, parts) - begin, points);
  bisect_parts(all, points, first, middle, parts);
  bisect_parts(all, points, middle, last, parts);
}

}  // namespace

LongestSide::LongestSide(const Bounds& bounds) {
  const Vec3 sizes = bounds.sizes();
  while (axis_ < 2 && sizes[axis_] < (1 - 1e-6) * sizes.maxCoeff()) ++axis_;
  start_ = bounds.min()[axis_];
  if (sizes[axis_] > 1e-300) scale_ = (1 << (8 * kBytes - 1)) / sizes[axis_];
}

void sort_by_bisection(std::span<Index> ids, std::span<const Vec3> points, int parts) {
  bisect_parts(ids, points, 0, parts, parts);
}

}  // namespace pliant
