#include "geometry/quality.hpp"

#include <cmath>
#include <numbers>

#include "geometry/meshing/surface_edges.hpp"
#include "geometry/meshing/surface_repair.hpp"

namespace pliant {

double min_dihedral_degrees(const Mesh& mesh) {
  constexpr Index kAhead = 8;
  double smallest = std::numbers::pi / 2, cosine_squared = 0;  // a simplex has an acute angle
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    for (const Index node : mesh.corners(std::min(c + kAhead, mesh.cell_count() - 1)))
      __builtin_prefetch(&mesh.nodes[node]);
    const auto corners = mesh.corners(c);
    const auto edge = [&](int k) -> Vec3 {
      return mesh.nodes[corners[k]] - mesh.nodes[corners[0]];
    };
    const Vec3 u = edge(1), v = edge(2), w = mesh.dimension == 3 ? edge(3) : u.cross(v);
    std::array<Vec3, 4> inward{Vec3::Zero(), v.cross(w), w.cross(u), u.cross(v)};
    for (int k = 1; k <= mesh.dimension; ++k) inward[0] -= inward[k];
    for (const auto& [a, b] : cell_edges(mesh.dimension)) {
      const double dot = -inward[a].dot(inward[b]);
      if (dot * std::abs(dot) < cosine_squared * inward[a].squaredNorm() * inward[b].squaredNorm())
        continue;
      smallest = std::min(smallest, std::atan2(inward[a].cross(inward[b]).norm(), dot));
      cosine_squared = std::pow(std::cos(smallest), 2) - 1e-12;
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
