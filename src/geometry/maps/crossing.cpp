#include "geometry/maps/crossing.hpp"

#include "geometry/meshing/box_tree.hpp"

namespace pliant {
namespace {

// Whether c and d do not both lie on one side of the line through a and b, beyond the slack.
bool straddles_line(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d, double slack) {
  const Vec2 normal(a.y() - b.y(), b.x() - a.x());
  const double one = normal.dot(c - a), other = normal.dot(d - a), limit = slack * normal.norm();
  return std::min(one, other) <= limit && std::max(one, other) >= -limit;
}

}  // namespace

std::vector<std::array<Index, 2>> boundary_crossings(std::span<const std::vector<Index>> loops,
                                                     std::span<const Vec2> map, size_t enough,
                                                     double slack) {
  std::vector<std::array<Index, 2>> edges;
  std::vector<Bounds> boxes;
  for (const auto& loop : loops) {
    for (Index from = loop.back(); const Index to : loop) {
      edges.push_back({from, to});
      boxes.push_back(meshing::box_around({map[from].x(), map[from].y(), 0}, slack));
      boxes.back().extend(meshing::box_around({map[to].x(), map[to].y(), 0}, slack));
      from = to;
    }
  }
  const meshing::BoxTree tree(boxes);
  std::vector<std::array<Index, 2>> crossings;
  for (size_t e = 0; e < edges.size() && crossings.size() < enough; ++e) {
    tree.search_box(boxes[e], [&](Index other) {
      const auto [a, b] = edges[e];
      const auto [c, d] = edges[other];
      if (a >= c || a == d || b == c || !boxes[e].intersects(boxes[other])) return;
      if (straddles_line(map[a], map[b], map[c], map[d], slack) &&
          straddles_line(map[c], map[d], map[a], map[b], slack))
        crossings.push_back({a, c});
    });
  }
  return crossings;
}

bool boundary_crosses_itself(std::span<const std::vector<Index>> loops, std::span<const Vec2> map) {
  return !boundary_crossings(loops, map, 1, 0).empty();
}

}  // namespace pliant
