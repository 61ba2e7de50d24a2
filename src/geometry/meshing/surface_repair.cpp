#include "geometry/meshing/surface_repair.hpp"

#include <cmath>
#include <map>
#include <set>

#include "geometry/mesh.hpp"
#include "geometry/meshing/triangle_tree.hpp"

namespace pliant::meshing {
namespace {

void turn_over(Face& face) { std::swap(face[1], face[2]); }

double cone_volume(const Triangle& base, const Vec3& apex) {
  return base.area_vector().dot(base.a - apex) / 3;
}

// The connected sets of edges that the triangles leave unmatched, directed as a cap needs them.
std::vector<std::vector<Edge>> open_rims(const Surface& surface) {
  std::vector<Edge> open;
  Unions loops(surface.vertices.size());
  for_each_edge(edge_uses(surface.triangles), [&](std::span<const EdgeUse> uses) {
    const auto [low, high] = uses[0].ends;
    int excess = 0;
    for (const EdgeUse& use : uses) excess += use.rising ? 1 : -1;
    open.insert(open.end(), std::abs(excess), excess > 0 ? Edge{high, low} : Edge{low, high});
    if (excess != 0) loops.join(low, high);
  });
  std::map<Index, std::vector<Edge>> by_loop;
  for (const Edge& edge : open) by_loop[loops.find(edge[0])].push_back(edge);
  std::vector<std::vector<Edge>> rims;
  rims.reserve(by_loop.size());
  for (auto& [loop, rim] : by_loop) rims.push_back(std::move(rim));
  return rims;
}

// Across a hole the winding number is near a half. A rim along a crack spans no such place.
bool spans_hole(std::span<const Edge> rim, const Vec3& hub, const Surface& surface,
                const TriangleTree& tree) {
  double vote = 0;
  for (size_t k = 0; k < rim.size(); k += 1 + rim.size() / 16) {
    const Triangle blade{surface.vertices[rim[k][0]], surface.vertices[rim[k][1]], hub};
    const double winding =
        tree.winding_number(blade.centroid() + 1e-3 * (blade.a - hub).norm() * blade.normal());
    vote += blade.area_vector().norm() * (std::abs(winding - std::round(winding)) - 0.15);
  }
  return vote > 0;
}

}  // namespace

Surface welded(const Surface& surface) {
  Surface result;
  std::map<std::array<double, 3>, Index> at_position;
  std::vector<Index> renumbered(surface.vertices.size(), -1);
  const auto weld = [&](auto corners) {
    for (Index& v : corners) {
      if (renumbered[v] < 0) {
        const Vec3& p = surface.vertices[v];
        const auto [entry, is_new] =
            at_position.try_emplace({p.x(), p.y(), p.z()}, result.vertices.size());
        if (is_new) result.vertices.push_back(p);
        renumbered[v] = entry->second;
      }
      v = renumbered[v];
    }
    return corners;
  };
  std::set<Face> seen;
  for (const Face& triangle : surface.triangles) {
    const Face face = weld(triangle);
    Face key = face;
    std::ranges::sort(key);
    if (key[0] != key[1] && key[1] != key[2] && seen.insert(key).second) {
      result.triangles.push_back(face);
    }
  }
  for (const Edge& segment : surface.segments) {
    if (const Edge edge = weld(segment); edge[0] != edge[1]) result.segments.push_back(edge);
  }
  return result;
}

void orient_patches(Surface& surface) {
  TriangleSides sides(surface.triangles.size());
  for_each_edge(edge_uses(surface.triangles), [&](std::span<const EdgeUse> uses) {
    if (uses.size() == 2) sides.join(uses[0], uses[1]);
  });
  std::vector<double> front_area(2 * surface.triangles.size());
  for (Index t = 0; t < std::ssize(surface.triangles); ++t) {
    front_area[sides.front(t)] +=
        Triangle::of(surface.vertices, surface.triangles[t]).area_vector().norm();
  }
  for (Index t = 0; t < std::ssize(surface.triangles); ++t) {
    const Index front = sides.front(t), back = sides.back(t);
    if (std::pair(front_area[front], front) < std::pair(front_area[back], back)) {
      turn_over(surface.triangles[t]);
    }
  }
}

void cap_holes(Surface& surface) {
  const auto rims = open_rims(surface);
  if (rims.empty()) return;
  const TriangleTree tree(surface.vertices, surface.triangles);
  for (const std::vector<Edge>& rim : rims) {
    const Vec3 origin = surface.vertices[rim[0][0]];
    Vec3 hub = origin;
    for (const Edge& edge : rim) hub += (surface.vertices[edge[0]] - origin) / rim.size();
    if (!spans_hole(rim, hub, surface, tree)) continue;
    const auto hub_index = static_cast<Index>(surface.vertices.size());
    surface.vertices.push_back(hub);
    for (const auto& [from, to] : rim) surface.triangles.push_back({from, to, hub_index});
  }
}

void turn_outward(Surface& surface) {
  if (enclosed_volume(surface) < 0) std::ranges::for_each(surface.triangles, turn_over);

  Unions connected = connected_vertices(surface.vertices.size(), surface.triangles);
  std::map<Index, std::vector<Index>> pieces;
  for (Index t = 0; t < std::ssize(surface.triangles); ++t) {
    pieces[connected.find(surface.triangles[t][0])].push_back(t);
  }
  if (pieces.size() < 2) return;

  // In front of a cavity's wall the winding number is 0; in front of a piece turned inward, −1.
  const TriangleTree tree(surface.vertices, surface.triangles);
  for (const auto& [first_vertex, piece] : pieces) {
    double volume = 0;
    for (const Index t : piece) {
      volume += cone_volume(tree.triangles()[t], surface.vertices[first_vertex]);
    }
    bool is_inward = false;
    for (size_t k = 0; volume < 0 && k < piece.size(); k += 1 + piece.size() / 32) {
      const Triangle& triangle = tree.triangles()[piece[k]];
      const double step = 1e-3 * std::sqrt(triangle.area_vector().norm());
      is_inward |=
          step > 0 && tree.winding_number(triangle.centroid() + step * triangle.normal()) < -0.75;
    }
    if (!is_inward) continue;
    for (const Index t : piece) turn_over(surface.triangles[t]);
  }
}

bool is_watertight(const Surface& surface) { return open_rims(surface).empty(); }

double area_of(const Surface& surface) {
  double area = 0;
  for (const Face& face : surface.triangles) {
    area += Triangle::of(surface.vertices, face).area_vector().norm();
  }
  return area;
}

double enclosed_volume(const Surface& surface) {
  const Vec3 centre = bounds_of(surface.vertices).center();
  double volume = 0;
  for (const Face& face : surface.triangles) {
    volume += cone_volume(Triangle::of(surface.vertices, face), centre);
  }
  return volume;
}

}  // namespace pliant::meshing
