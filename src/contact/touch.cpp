#include "contact/touch.hpp"

namespace pliant {
namespace {

// A vertex near a surface feels its facets, less the edges that two of them share, plus the
// corners that those share. Over a flat or convex part all but the nearest feature cancel.
class OnceCounter {
 public:
  OnceCounter(const ContactSurface& surface, std::span<const Vec3> positions)
      : surface_(surface), positions_(positions) {}

  void add_facet(const Touch& touch) {
    add(touch, 1);
    const auto [v, a, b, c] = touch.pair.vertices;
    const bool is_triangle = touch.pair.second == 3;
    if (is_triangle) {
      for (const auto [from, to] : {std::array{a, b}, {a, c}, {b, c}})
        add_within_reach(touch, {v, from, to, to}, 2, -0.5);
    }
    for (int k = 1; k <= touch.pair.second; ++k) {
      const Index corner = touch.pair.vertices[k];
      const double share = 1.0 / surface_.vertices()[corner].valence;
      add_within_reach(touch, {v, corner, corner, corner}, 1, is_triangle ? share : share - 1);
    }
  }

  void move_to(std::vector<Touch>& touches) {
    std::erase_if(counts_, [](const Count& count) { return std::abs(count.times) < 1e-9; });
    double net = 0;
    double pushing = 0;
    for (Count& count : counts_) {
      count.touch.scale *= count.times;
      const double force = counts_.size() > 1 ? count.touch.force() : 1;
      net += force;
      pushing += std::max(force, 0.0);
    }
    for (Count& count : counts_) {
      count.touch.carried = count.times > 0 && net > 0 ? net / pushing : 0;
      touches.push_back(count.touch);
    }
    counts_.clear();
  }

 private:
  struct Count {
    std::array<Index, 3> feature;
    double times;
    Touch touch;
  };

  void add_within_reach(Touch touch, std::array<Index, 4> vertices, std::int8_t size,
                        double times) {
    touch.pair.vertices = vertices;
    touch.pair.second = size;
    touch.at = closest(touch.pair, corners_of(touch.pair, positions_));
    if (touch.at.gap < touch.pair.reach) add(touch, times);
  }

  void add(const Touch& touch, double times) {
    std::array<Index, 3> feature{-1, -1, -1};
    for (int k = 1, size = 0; k < 4; ++k) {
      if (touch.at.weights[k] != 0) feature[size++] = touch.pair.vertices[k];
    }
    for (Count& count : counts_) {
      if (count.feature != feature || count.touch.pair.reach != touch.pair.reach) continue;
      count.times += times;
      return;
    }
    counts_.push_back({feature, times, touch});
  }

  const ContactSurface& surface_;
  std::span<const Vec3> positions_;
  std::vector<Count> counts_;
};

}  // namespace

bool find_touches(const ContactSurface& surface, std::span<const Pair> pairs,
                  std::span<const Vec3> positions, double stiffening, std::vector<Touch>& touches) {
  touches.clear();
  OnceCounter counter(surface, positions);
  std::array<Index, 2> counted{-1, -1};  // a vertex, and the part that it is near
  for (const Pair& pair : pairs) {
    const Closest at = closest(pair, corners_of(pair, positions));
    if (at.gap >= pair.reach) continue;
    // Well above round-off, in which the sides could swap unseen.
    if (!(at.gap > 1e-7 * pair.reach + 1e-13 * positions[pair.vertices[0]].norm())) return false;
    const double modulus = std::min(surface.part_of(pair.vertices[0]).modulus,
                                    surface.part_of(pair.vertices[3]).modulus);
    const Touch touch{pair, at, stiffening * modulus * pair.area};
    if (!pair.counts_once) {
      touches.push_back(touch);
      continue;
    }
    const std::array<Index, 2> run{pair.vertices[0], surface.vertices()[pair.vertices[3]].part};
    if (std::exchange(counted, run) != run) counter.move_to(touches);
    counter.add_facet(touch);
  }
  counter.move_to(touches);
  return true;
}

}  // namespace pliant
