#include "geometry/meshing/outline.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "geometry/mesh.hpp"
#include "geometry/meshing/surface_repair.hpp"
#include "geometry/meshing/triangle_tree.hpp"

namespace pliant::meshing {
namespace {

double left_of(const Vec3& a, const Vec3& b, const Vec3& point) {
  return (b - a).cross(point - a).z();
}

BoxTree tree_of_segments(const Surface& loops) {
  return BoxTree::over(loops.segments, [&](const Edge& edge) {
    return Bounds(loops.vertices[edge[0]]).extend(loops.vertices[edge[1]]);
  });
}

// By the even-odd rule, a segment given twice bounds nothing.
void cancel_pairs(std::vector<Edge>& segments) {
  std::set<Edge> odd;
  for (const auto& [a, b] : segments) {
    if (a != b && !odd.insert(sorted_edge(a, b)).second) odd.erase(sorted_edge(a, b));
  }
  segments.assign(odd.begin(), odd.end());
}

void add_crossings(Surface& loops) {
  const BoxTree tree = tree_of_segments(loops);
  for (Index s = 0; s < std::ssize(loops.segments); ++s) {
    const Vec3 a = loops.vertices[loops.segments[s][0]], b = loops.vertices[loops.segments[s][1]];
    tree.search_box(Bounds(a).extend(b), [&](Index t) {
      const Vec3 c = loops.vertices[loops.segments[t][0]], d = loops.vertices[loops.segments[t][1]];
      const double from_a = left_of(c, d, a), from_b = left_of(c, d, b);
      if (t > s && from_a * from_b < 0 && left_of(a, b, c) * left_of(a, b, d) < 0) {
        loops.vertices.emplace_back(a + from_a / (from_a - from_b) * (b - a));
      }
    });
  }
}

// Joins vertices within `tolerance`, and cuts each segment at the vertices that lie on it.
void cut_at_vertices(Surface& loops, double tolerance) {
  const std::vector<Vec3>& points = loops.vertices;
  const BoxTree tree =
      BoxTree::over(points, [&](const Vec3& p) { return box_around(p, tolerance); });
  Unions same(points.size());
  for (Index v = 0; v < std::ssize(points); ++v) {
    tree.search_box(Bounds(points[v]), [&](Index w) {
      if ((points[w] - points[v]).norm() < tolerance) same.join(v, w);
    });
  }
  for (const Edge& segment : std::exchange(loops.segments, {})) {
    const Vec3 &a = points[segment[0]], &b = points[segment[1]];
    std::vector<std::pair<double, Index>> stops;
    tree.search_box(Bounds(a).extend(b), [&](Index v) {
      if ((nearest_on_segment(points[v], a, b) - points[v]).norm() < tolerance) {
        stops.emplace_back((points[v] - a).dot(b - a), same.find(v));
      }
    });
    std::ranges::sort(stops);
    for (size_t k = 1; k < stops.size(); ++k) {
      loops.segments.push_back({stops[k - 1].second, stops[k].second});
    }
  }
}

// Checks that the loops are closed, and drops the vertices at which they run straight on.
void keep_corners(Surface& loops, const std::string& place) {
  const std::vector<Vec3>& points = loops.vertices;
  std::vector<std::vector<Index>> neighbours(points.size());
  for (const auto& [a, b] : std::exchange(loops.segments, {})) {
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  for (Index v = 0; v < std::ssize(points); ++v) {
    if (neighbours[v].size() % 2 == 1) {
      throw InputError(place, "the outline has a loose end at " + describe(points[v]),
                       "close each loop by ending it at its first point");
    }
    if (neighbours[v].size() != 2) continue;
    const Index a = neighbours[v][0], b = neighbours[v][1];
    const double sine =
        left_of(points[a], points[b], points[v]) / (points[b] - points[a]).squaredNorm();
    if (!(std::abs(sine) < 1e-12)) continue;
    std::ranges::replace(neighbours[a], v, b);
    std::ranges::replace(neighbours[b], v, a);
    neighbours[v].clear();
  }
  for (Index v = 0; v < std::ssize(points); ++v) {
    for (const Index w : neighbours[v]) {
      if (v < w) loops.segments.push_back({v, w});
    }
  }
}

Surface simple_loops(const Surface& flat, const std::string& place) {
  Surface loops{.vertices = flat.vertices, .segments = flat.segments};
  for (Vec3& vertex : loops.vertices) vertex.z() = 0;
  for (const EdgeUse& use : edge_uses(flat.triangles)) loops.segments.push_back(use.ends);
  cancel_pairs(loops.segments);
  add_crossings(loops);
  cut_at_vertices(loops, 1e-7 * bounds_of(loops.vertices).sizes().maxCoeff());
  cancel_pairs(loops.segments);
  keep_corners(loops, place);
  return welded(loops);
}

}  // namespace

Outline::Outline(const Surface& flat, const std::string& place)
    : loops_(simple_loops(flat, place)), tree_(tree_of_segments(loops_)) {}

bool Outline::contains(const Vec3& point) const {
  bool is_odd = false;
  tree_.search_box({point, Vec3(INFINITY, point.y(), 0)}, [&](Index s) {
    const Vec3 &a = corners()[sides()[s][0]], &b = corners()[sides()[s][1]];
    const bool rises = b.y() > point.y();
    if (rises != (a.y() > point.y()) && rises == (left_of(a, b, point) > 0)) is_odd = !is_odd;
  });
  return is_odd;
}

}  // namespace pliant::meshing
