#include "geometry/solid/block_tets.hpp"

#include <algorithm>

namespace pliant::solids {

BlockTets block_tets(const Blocks& blocks, const Net& net, double fewest_cells) {
  // A cube's corners are numbered by bits. Neighbouring cubes are mirrored, so that their faces'
  // diagonals agree.
  constexpr std::array<meshing::Tet, 5> kCells{
      {{0, 1, 2, 4}, {3, 2, 1, 7}, {5, 1, 4, 7}, {6, 4, 2, 7}, {1, 2, 4, 7}}};
  const VoxelGrid& grid = blocks.grid;
  const auto voxels = static_cast<double>(std::ranges::count(blocks.mask, 1));
  const auto parts = static_cast<int>(std::ceil(std::cbrt(fewest_cells / 5 / voxels)));
  const Block3 fine{parts * grid.counts};

  std::vector<Index> vertex_at(grid.size(), -1), node_at(fine.size(), -1);
  for (Index v = 0; v < std::ssize(net.corners); ++v) vertex_at[net.corners[v]] = v;
  BlockTets tets;
  const auto node = [&](const Voxel& corner) {
    Index& number = node_at[fine.index(corner)];
    if (number >= 0) return number;
    number = static_cast<Index>(tets.nodes.size());
    const Voxel low = corner / parts;
    const Eigen::Array3d within = (corner - parts * low).cast<double>() / parts;
    tets.nodes.emplace_back(grid.corner(low) + grid.spacing.cwiseProduct(within.matrix()));
    Vec3& home = tets.homes.emplace_back(Vec3::Zero());
    for_each_voxel(low, low + (within > 0).cast<int>(), [&](const Voxel& near) {
      const Index vertex = vertex_at[grid.index(near)];
      home += (near == low).select(1 - within, within).prod() *
              (vertex < 0 ? grid.corner(near) : net.surface.vertices[vertex]);
    });
    return number;
  };
  const auto add_cube = [&](const Voxel& v) {
    const int mirror = v.sum() & 1;
    std::array<Index, 8> corners{};
    for (int k = 0; k < 8; ++k) corners[k] = node(v + corner_offset(k ^ mirror));
    for (meshing::Tet cell : kCells) {
      for (Index& corner : cell) corner = corners[corner];
      if (meshing::tet_volume(tets.nodes, cell) < 0) std::swap(cell[0], cell[1]);
      tets.cells.push_back(cell);
    }
  };
  for (Index i = 0; i < grid.size(); ++i) {
    if (blocks.mask[i] == 0) continue;
    for_each_voxel(parts * grid.at(i), parts * grid.at(i) + (parts - 1), add_cube);
  }
  return tets;
}

}  // namespace pliant::solids
