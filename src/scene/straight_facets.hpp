#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/boundary.hpp"

namespace pliant {

// The corners of the straight facets over a facet's nodes, which face as it does. A quadratic
// triangle makes four, and a quadratic segment two.
inline std::vector<Index> straight_facets(std::span<const Index> n, int dimension) {
  if (std::ssize(n) == dimension) return {n.begin(), n.end()};
  if (dimension == 2) return {n[0], n[2], n[2], n[1]};
  return {n[0], n[3], n[5], n[3], n[1], n[4], n[5], n[4], n[2], n[3], n[4], n[5]};
}

// The same for all of some triangles.
inline std::vector<std::array<Index, 3>> straight_triangles(const Facets& facets) {
  std::vector<std::array<Index, 3>> triangles;
  for (Index f = 0; f < facets.size(); ++f) {
    const std::vector<Index> corners = straight_facets(facets[f], 3);
    for (size_t k = 0; k < corners.size(); k += 3)
      triangles.push_back({corners[k], corners[k + 1], corners[k + 2]});
  }
  return triangles;
}

// The boundary of a mesh of tetrahedra, or the cells of one of triangles.
inline Facets outer_triangles(const Mesh& mesh) {
  if (mesh.dimension == 3 && !mesh.connectivity.empty()) return boundary_facets(mesh);
  return {mesh.nodes_per_cell(), mesh.connectivity};
}

}  // namespace pliant
