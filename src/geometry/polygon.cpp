#include "geometry/polygon.hpp"

#include <algorithm>
#include <set>

namespace pliant {
namespace {

// A polygon whose ears are cut off one by one, as a fan would cover its notches.
class ShrinkingPolygon {
 public:
  ShrinkingPolygon(std::span<const Index> loop, Surface& surface)
      : loop_(loop), surface_(surface), size_(std::ssize(loop)), links_(size_) {
    Bounds bounds;
    for (Index k = 0; k < size_; ++k) {
      links_[k] = {(k + size_ - 1) % size_, (k + 1) % size_};
      normal_ += (at(k) - at(0)).cross(at(links_[k].next) - at(0));
      bounds.extend(at(k));
    }
    bounds.sizes().maxCoeff(&axis_);
    for (Index k = 0; k < size_; ++k) {
      if (!is_convex(k)) notches_.push_back(k);
    }
    std::ranges::sort(notches_, {}, [&](Index k) { return at(k)[axis_]; });
  }

  void triangulate() {
    std::set<Index> untried;
    for (Index k = 0; k < size_; ++k) untried.insert(untried.end(), k);
    for (Index tip = 0; size_ > 3 && !untried.empty();) {
      const auto after = untried.upper_bound(tip);
      tip = untried.extract(after != untried.end() ? after : untried.begin()).value();
      if (!is_ear(tip)) continue;
      // Only its neighbours can have become ears.
      untried.insert({links_[tip].previous, links_[tip].next});
      cut_off(tip);
    }
    // One triangle is left, unless the polygon crosses itself or has no area.
    Index first = 0;
    while (is_cut(first)) ++first;
    while (size_ >= 3) cut_off(links_[first].next);
  }

 private:
  struct Links {
    Index previous, next;  // -1 once it is cut off
  };

  const Vec3& at(Index corner) const { return surface_.vertices[loop_[corner]]; }
  bool is_cut(Index corner) const { return links_[corner].next < 0; }
  double turn(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return normal_.dot((b - a).cross(c - a));
  }
  bool is_convex(Index k) const {
    return turn(at(links_[k].previous), at(k), at(links_[k].next)) > 0;
  }

  // If any corner lies in the triangle, a notch does.
  bool is_ear(Index tip) const {
    if (!is_convex(tip)) return false;
    const Vec3 &a = at(links_[tip].previous), &b = at(tip), &c = at(links_[tip].next);
    const auto along = [&](Index k) { return at(k)[axis_]; };
    const auto [low, high] = std::minmax({a[axis_], b[axis_], c[axis_]});
    return std::none_of(std::ranges::lower_bound(notches_, low, {}, along),
                        std::ranges::upper_bound(notches_, high, {}, along), [&](Index notch) {
                          const Vec3& p = at(notch);
                          return !is_cut(notch) && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 &&
                                 turn(b, c, p) >= 0 && p != a && p != b && p != c;
                        });
  }

  void cut_off(Index tip) {
    const auto [previous, next] = links_[tip];
    surface_.triangles.push_back({loop_[previous], loop_[tip], loop_[next]});
    links_[previous].next = next;
    links_[next].previous = previous;
    links_[tip] = {-1, -1};
    --size_;
  }

  std::span<const Index> loop_;
  Surface& surface_;
  Index size_;
  std::vector<Links> links_;
  Vec3 normal_ = Vec3::Zero();
  int axis_ = 0;                // the longest
  std::vector<Index> notches_;  // the corners that were not convex at first, along that axis
};

}  // namespace

void triangulate_polygon(std::span<const Index> loop, Surface& surface) {
  if (loop.size() == 3) return surface.triangles.push_back({loop[0], loop[1], loop[2]});
  if (loop.size() > 3) ShrinkingPolygon(loop, surface).triangulate();
}

}  // namespace pliant
