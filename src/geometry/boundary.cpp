#include "geometry/boundary.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/meshing/unions.hpp"

namespace pliant {
namespace {

std::span<const int> side_nodes(int dimension, int order, int side) {
  static constexpr int kTriangle[3][3] = {{0, 1, 3}, {1, 2, 4}, {2, 0, 5}};
  static constexpr int kTetrahedron[4][6] = {
      {0, 2, 1, 6, 5, 4}, {0, 1, 3, 4, 8, 7}, {1, 2, 3, 5, 9, 8}, {2, 0, 3, 6, 7, 9}};
  if (dimension == 2) return {kTriangle[side], order == 1 ? 2U : 3U};
  return {kTetrahedron[side], order == 1 ? 3U : 6U};
}

}  // namespace

Facets boundary_facets(const Mesh& mesh) {
  const int sides = mesh.corners_per_cell();
  const auto sorted_corners = [&](std::int64_t side) {
    const auto cell = mesh.cell(side / sides);
    const auto local = side_nodes(mesh.dimension, 1, side % sides);
    std::array<Index, 3> key{cell[local[0]], cell[local[1]], cell[local.back()]};
    if (mesh.dimension == 2) key[2] = std::max(key[0], key[1]);
    std::ranges::sort(key);
    return key;
  };
  // Sides are filed under their smallest node, so that only short lists are sorted.
  const std::int64_t count = static_cast<std::int64_t>(sides) * mesh.cell_count();
  std::vector<std::int64_t> start(mesh.nodes.size() + 1, 0);
  for (std::int64_t s = 0; s < count; ++s) ++start[sorted_corners(s)[0]];
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<std::uint32_t> filed(count);
  for (std::int64_t s = 0; s < count; ++s) filed[--start[sorted_corners(s)[0]]] = s;

  Facets facets{static_cast<int>(side_nodes(mesh.dimension, mesh.order, 0).size())};
  std::vector<std::pair<std::int64_t, std::uint32_t>> list;
  for (size_t node = 0; node < mesh.nodes.size(); ++node) {
    list.clear();
    for (auto k = start[node]; k < start[node + 1]; ++k) {
      const auto key = sorted_corners(filed[k]);
      list.emplace_back(static_cast<std::int64_t>(key[1]) << 32 | key[2], filed[k]);
    }
    std::ranges::sort(list);
    for (size_t k = 0; k < list.size(); ++k) {
      const auto [key, side] = list[k];
      if (k > 0 && list[k - 1].first == key) continue;
      if (k + 1 < list.size() && list[k + 1].first == key) continue;
      for (const int local : side_nodes(mesh.dimension, mesh.order, side % sides)) {
        facets.connectivity.push_back(mesh.cell(side / sides)[local]);
      }
    }
  }
  return facets;
}

Vec3 area_vector(int dimension, const CellVectors& nodes, const Shape& shape) {
  const Mat3 tangents = nodes.lazyProduct(shape.slope.transpose());
  return tangents.col(0).cross(dimension == 3 ? Vec3(tangents.col(1)) : Vec3::UnitZ());
}

std::vector<Index> node_components(const Mesh& mesh) {
  meshing::Unions joined(mesh.nodes.size());
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    const auto cell = mesh.cell(c);
    for (const Index node : cell.subspan(1)) joined.join(cell[0], node);
  }
  std::vector<Index> component(mesh.nodes.size(), -1);
  Index count = 0;
  for (const Index node : mesh.connectivity) {
    Index& number = component[joined.find(node)];
    if (number < 0) number = count++;
    component[node] = number;
  }
  return component;
}

}  // namespace pliant
