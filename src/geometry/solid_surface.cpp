#include "geometry/solid_surface.hpp"

#include <utility>

#include "base/error.hpp"
#include "geometry/fill.hpp"
#include "geometry/meshing/improve.hpp"
#include "geometry/meshing/restore_volume.hpp"
#include "geometry/solid/block_tets.hpp"
#include "geometry/solid/decimate.hpp"

namespace pliant {

Surface surface_of(const Solid& solid) { return solids::Net(solids::Blocks(solid)).surface; }

// A scan's surface is too rough and too thin in places to be carved. Starting from the voxels
// keeps every leaf on its stem.
Mesh fill(const Solid& solid, Index target_cells, const std::string& place) {
  if (solid.voxels.empty()) {
    throw InputError(place, "has no volume to fill", "give a body that is not empty");
  }
  check_target_cells(target_cells, place);
  // In voxels, where no digits are lost to the body's size or place.
  solids::Blocks blocks(solid);
  const Vec3 origin = std::exchange(blocks.grid.origin, Vec3::Zero());
  const double unit = blocks.grid.spacing.mean();
  blocks.grid.spacing /= unit;
  blocks.volume /= unit * unit * unit;
  const solids::Net net(blocks);
  const meshing::Shape shape(net.surface);

  solids::BlockTets start = solids::block_tets(blocks, net, 3.0 * target_cells);
  meshing::TetMesh tets(std::move(start.nodes), std::exchange(start.cells, {}), {});
  solids::decimate(tets, start.homes, shape, target_cells);
  improve(tets, shape, 1, target_cells);
  solids::straddle_skin(tets, shape);
  restore_volume(tets, shape);

  Mesh mesh;
  std::vector<Index> numbers(tets.node_count(), -1);
  for (Index node = 0; node < tets.node_count(); ++node) {
    if (tets.star(node).empty()) continue;
    numbers[node] = static_cast<Index>(mesh.nodes.size());
    mesh.nodes.emplace_back(origin + unit * tets.points()[node]);
  }
  for (const Index c : tets.all_cells()) {
    for (const Index node : tets.cell(c)) mesh.connectivity.push_back(numbers[node]);
  }
  return mesh;
}

}  // namespace pliant
