#include "geometry/atlas/outline.hpp"

#include <numeric>

#include "geometry/maps/crossing.hpp"
#include "geometry/meshing/box_tree.hpp"

namespace pliant::atlas {
namespace {

// Andrew's monotone chain: the lower half, and then the upper.
std::vector<Vec2> hull_in_plane(std::vector<Vec2> points) {
  std::ranges::sort(points, {}, [](const Vec2& p) { return std::pair(p.x(), p.y()); });
  std::vector<Vec2> hull;
  for (int half = 0; half < 2; ++half) {
    const size_t first = hull.size();
    for (const Vec2& p : points) {
      while (hull.size() >= first + 2 &&
             cross(hull.back() - hull[hull.size() - 2], p - hull.back()) <= 0)
        hull.pop_back();
      hull.push_back(p);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

bool encloses(const Outline& outline, const Vec2& point) {
  bool is_inside = false;
  for (const auto& loop : outline) {
    for (Vec2 from = loop.back(); const Vec2& to : loop) {
      const bool rises = to.y() > point.y();
      if ((from.y() > point.y()) != rises && (cross(to - from, point - from) > 0) == rises)
        is_inside = !is_inside;
      from = to;
    }
  }
  return is_inside;
}

}  // namespace

Outline outline_of(std::span<const std::vector<Index>> loops, std::span<const Vec2> map) {
  Outline outline(loops.size());
  for (size_t k = 0; k < loops.size(); ++k) {
    for (const Index v : loops[k]) outline[k].push_back(map[v]);
  }
  return outline;
}

// It has a side along an edge of the hull. Of a round hull, some hundred edges are enough to try.
SmallestBox smallest_box(std::vector<Vec2> points) {
  const std::vector<Vec2> hull = hull_in_plane(std::move(points));
  SmallestBox best{Vec2::UnitX(), INFINITY, INFINITY};
  Vec2 last_tried = Vec2::Zero();
  for (Vec2 from = hull.back(); const Vec2& to : hull) {
    const Vec2 along = (to - std::exchange(from, to)).normalized(), across(-along.y(), along.x());
    if ((along - last_tried).norm() < 0.005) continue;
    last_tried = along;
    Eigen::AlignedBox2d box;
    for (const Vec2& p : hull) box.extend(Vec2(along.dot(p), across.dot(p)));
    const Vec2 sizes = box.sizes();
    if (box.volume() < best.length * best.width)
      best = {sizes.x() >= sizes.y() ? along : across, sizes.maxCoeff(), sizes.minCoeff()};
  }
  return best;
}

bool outlines_overlap(std::span<const Outline> outlines) {
  std::vector<Vec2> points;
  std::vector<std::vector<Index>> loops;
  std::vector<Bounds> boxes;
  for (const Outline& outline : outlines) {
    Bounds& box = boxes.emplace_back();
    for (const auto& loop : outline) {
      std::vector<Index>& numbers = loops.emplace_back(loop.size());
      std::iota(numbers.begin(), numbers.end(), static_cast<Index>(points.size()));
      points.insert(points.end(), loop.begin(), loop.end());
      for (const Vec2& p : loop) box.extend(Vec3(p.x(), p.y(), 0));
    }
  }
  bool overlap = boundary_crosses_itself(loops, points);
  const meshing::BoxTree tree(boxes);
  for (Index k = 0; k < std::ssize(outlines); ++k) {
    tree.search_box(boxes[k], [&](Index other) {
      overlap |= other != k && boxes[other].contains(boxes[k]) &&
                 encloses(outlines[other], outlines[k][0][0]);
    });
  }
  return overlap;
}

}  // namespace pliant::atlas
