#include "geometry/quality.hpp"

#include <cmath>
#include <numbers>

#include "geometry/meshing/surface_edges.hpp"
#include "geometry/meshing/surface_repair.hpp"

namespace pliant {

double min_dihedral_degrees(const Mesh& mesh) {
  double smallest = std::numbers::pi;
  const auto measure = [&](const Vec3& u, const Vec3& v) {
    smallest = std::min(smallest, std::atan2(u.cross(v).norm(), u.dot(v)));
  };
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    const auto corners = mesh.corners(c);
    for (const auto& edge : cell_edges(mesh.dimension)) {
      std::array<Vec3, 2> wings;
      const Vec3& origin = mesh.nodes[corners[edge[0]]];
      const Vec3 along = mesh.nodes[corners[edge[1]]] - origin;
      for (int k = 0, found = 0; k <= mesh.dimension; ++k) {
        if (k != edge[0] && k != edge[1]) wings[found++] = mesh.nodes[corners[k]] - origin;
      }
      if (mesh.dimension == 2) {
        measure(along, wings[0]);
      } else {
        measure(along.cross(wings[0]), along.cross(wings[1]));
      }
    }
  }
  return smallest * 180 / std::numbers::pi;
}

SurfaceFacts surface_facts(const Surface& surface) {
  using namespace meshing;
  Surface clean = welded(surface);
  orient_patches(clean);
  SurfaceFacts facts{.area = area_of(clean)};

  // Each edge of a rim that joins nothing new closes a loop.
  Unions rims(clean.vertices.size());
  if (clean.triangles.empty()) {
    for (const auto& [a, b] : clean.segments) facts.boundary_loops += !rims.join(a, b);
    return facts;
  }
  const std::vector<EdgeUse> uses = edge_uses(clean.triangles);
  bool is_manifold = pinched_vertices(clean.triangles, uses).empty();
  Index euler = static_cast<Index>(clean.triangles.size());
  for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
    --euler;
    is_manifold &= edge.size() == 1 || (edge.size() == 2 && edge[0].rising != edge[1].rising);
    if (edge.size() == 1) facts.boundary_loops += !rims.join(edge[0].ends[0], edge[0].ends[1]);
  });

  if (is_manifold) {
    // χ = 2 pieces − 2 genus − loops
    std::vector<bool> is_used(clean.vertices.size());
    for (const EdgeUse& use : uses) is_used[use.ends[0]] = is_used[use.ends[1]] = true;
    Unions connected = connected_vertices(clean.vertices.size(), clean.triangles);
    int pieces = 0;
    for (Index v = 0; v < std::ssize(is_used); ++v) {
      euler += is_used[v];
      pieces += is_used[v] && connected.find(v) == v;
    }
    facts.genus = pieces - (euler + facts.boundary_loops) / 2;
  }
  if (is_watertight(clean)) {
    turn_outward(clean);
    facts.volume = enclosed_volume(clean);
  }
  return facts;
}

}  // namespace pliant
