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

// A cell's corners in ascending order, each as 4 × node + the side that lacks it.
std::array<std::int64_t, 4> ranked_corners(const Mesh& mesh, Index cell) {
  static constexpr int kOpposite[2][4] = {{1, 2, 0}, {2, 3, 1, 0}};
  std::array<std::int64_t, 4> ranked{0, 0, 0, std::int64_t{1} << 33};
  for (int k = 0; const Index node : mesh.corners(cell)) {
    ranked[k] = 4L * node + kOpposite[mesh.dimension - 2][k];
    ++k;
  }
  for (const auto& [a, b] : {std::pair{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}}) {
    const std::int64_t low = std::min(ranked[a], ranked[b]);
    ranked[b] = std::max(ranked[a], ranked[b]);
    ranked[a] = low;
  }
  return ranked;
}

}  // namespace

Facets boundary_facets(const Mesh& mesh) {
  const int sides = mesh.corners_per_cell();
  // Cells are filed under the smallest nodes of their sides, so that only short lists are sorted.
  std::vector<std::array<Index, 2>> lowest(mesh.cell_count());
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    const auto ranked = ranked_corners(mesh, c);
    lowest[c] = {static_cast<Index>(ranked[0] / 4), static_cast<Index>(ranked[1] / 4)};
  }
  std::vector<std::int64_t> start(mesh.nodes.size() + 1, 0);
  for (const auto& [a, b] : lowest) ++start[a], ++start[b];
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<Index> filed(2 * lowest.size());
  for (Index c = 0; const auto& [a, b] : lowest) {
    filed[--start[a]] = c;
    filed[--start[b]] = c++;
  }

  Facets facets{static_cast<int>(side_nodes(mesh.dimension, mesh.order, 0).size())};
  std::vector<std::pair<std::int64_t, std::int64_t>> list;  // a side's other nodes, and its number
  for (size_t node = 0; node < mesh.nodes.size(); ++node) {
    list.clear();
    for (auto k = start[node]; k < start[node + 1]; ++k) {
      if (k + 16 < std::ssize(filed)) __builtin_prefetch(mesh.cell(filed[k + 16]).data());
      const auto ranked = ranked_corners(mesh, filed[k]);
      const bool is_lowest = ranked[0] / 4 == node;
      for (int lacked = is_lowest ? 1 : 0; lacked < (is_lowest ? sides : 1); ++lacked) {
        const std::int64_t second = ranked[lacked < 2 ? 2 : 1] / 4;
        const std::int64_t last = ranked[lacked == sides - 1 ? sides - 2 : sides - 1] / 4;
        list.emplace_back(second << 32 | last, std::int64_t{sides} * filed[k] + ranked[lacked] % 4);
      }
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
